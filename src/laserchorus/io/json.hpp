#pragma once

#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "laserchorus/io/table.hpp"

namespace laserchorus {

/// A table becomes a list with an object for each row.
using JsonValue = std::variant<Cell, std::vector<Cell>, Table>;
using JsonObject = std::vector<std::pair<std::string, JsonValue>>;

/// One line of JSON, with the keys in the given order. A number that is not finite becomes null.
std::string to_json(const JsonObject& object);

}  // namespace laserchorus
