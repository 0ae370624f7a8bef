#pragma once

#include <limits>
#include <span>
#include <string>
#include <string_view>

namespace laserchorus {

enum class SettingKind {
  flag,       ///< true or false
  integer,    ///< a whole number
  number,     ///< a real number
  choice,     ///< one word of `choices`
  list,       ///< any count of numbers
  per_laser,  ///< one number, or one for each laser
  per_link,   ///< one number, or a matrix
  matrix,     ///< rows of numbers
};

/// All that there is to know about one setting. TOML, `--set`, sweeps, Python and the docs follow
/// from it.
struct Declaration {
  std::string_view key;
  SettingKind kind;
  std::string_view default_toml;
  std::string_view help;
  double lowest = -std::numeric_limits<double>::max();
  double highest = std::numeric_limits<double>::max();
  std::string_view choices;  ///< Separated by ", ".
};

inline constexpr std::size_t kMostLasers = 100'000;

std::span<const Declaration> declarations();

/// Throws an InputError that suggests the nearest key if `key` is unknown.
const Declaration& declaration_of(std::string_view key);

/// Throws an InputError unless `value` is in the setting's range.
void check_range(const Declaration& setting, double value);

/// Every setting as a Markdown table, for the manual.
std::string describe_settings();

}  // namespace laserchorus
