#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "laserchorus/io/table.hpp"

namespace laserchorus {

inline constexpr std::size_t kMostSweepPoints = 4'000'000;

/// A setting and the values that a sweep gives it: numbers, or words.
struct SweepAxis {
  std::string key;
  std::vector<Cell> values;
  bool logarithmic = false;
};

/// Reads KEY=FROM:TO:COUNT, the same with `:log` after it, or KEY=A,B,C. Numbers in a range are
/// rounded to 12 digits, so that the value in a table is the one that was used.
SweepAxis parse_sweep_axis(std::string_view text);

}  // namespace laserchorus
