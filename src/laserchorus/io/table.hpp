#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace laserchorus {

using Cell = std::variant<double, std::int64_t, std::string>;

/// A result in tidy form: named columns, with units in their names, and one row an observation.
struct Table {
  std::vector<std::string> columns;
  std::vector<std::vector<Cell>> rows;
};

}  // namespace laserchorus
