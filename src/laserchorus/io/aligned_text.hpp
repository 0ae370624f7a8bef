#pragma once

#include <string>

#include "laserchorus/io/table.hpp"

namespace laserchorus {

/// A table for a terminal. A column whose numbers were rounded to three decimals or fewer shows
/// that many in every row; other numbers get six significant digits.
std::string to_aligned_text(const Table& table);

}  // namespace laserchorus
