// Finds, checks and describes the declared settings.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "laserchorus/error.hpp"
#include "laserchorus/settings/declarations.hpp"

namespace laserchorus {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

std::string_view without_table(std::string_view key) {
  return key.substr(key.find('.') + 1);
}

/// A name in the wrong table, or without its unit, is nearer than its letters alone suggest.
std::string_view nearest_key(std::string_view key) {
  const std::string_view name = without_table(key);
  const auto distance = [&](const Declaration& setting) {
    const std::string_view other = without_table(setting.key);
    const std::size_t between_names = other.starts_with(name) ? 0 : edit_distance(name, other);
    return 4 * between_names + edit_distance(key, setting.key);
  };
  return std::ranges::min(declarations(), {}, distance).key;
}

/// Says what to type if the value makes sense in SI units.
std::string unit_hint(const Declaration& setting, double value) {
  struct Unit {
    std::string_view suffix, name, si_name;
    double per_si;
  };
  constexpr Unit kUnits[] = {{"_per_ns", "1/ns", "1/s", 1e-9},
                             {"_ns", "ns", "seconds", 1e9},
                             {"_ps", "ps", "seconds", 1e12},
                             {"_ghz", "GHz", "Hz", 1e-9}};
  for (const Unit& unit : kUnits) {
    if (!setting.key.ends_with(unit.suffix)) continue;
    const double converted = value * unit.per_si;
    if (converted < setting.lowest || converted > setting.highest) break;
    return fmt::format(". Its unit is {}: if you meant {}, write {:g}", unit.name, unit.si_name,
                       converted);
  }
  return {};
}

std::string allowed_values(const Declaration& setting) {
  if (setting.kind == SettingKind::flag) return "true, false";
  if (setting.kind == SettingKind::choice) return std::string(setting.choices);
  return fmt::format("{:g} to {:g}", setting.lowest, setting.highest);
}

}  // namespace

const Declaration& declaration_of(std::string_view key) {
  const auto all = declarations();
  const auto found = std::ranges::find(all, key, &Declaration::key);
  if (found != all.end()) return *found;
  const std::string_view shown = key.substr(0, 80);
  throw InputError(fmt::format("unknown key {:?}; did you mean {}?", shown, nearest_key(shown)));
}

void check_range(const Declaration& setting, double value) {
  if (const bool in_range = value >= setting.lowest && value <= setting.highest; !in_range) {
    throw InputError(fmt::format("{} = {:g} is out of range; give a number from {}{}", setting.key,
                                 value, allowed_values(setting),
                                 std::isfinite(value) ? unit_hint(setting, value) : ""));
  }
  // Times are rounded to 1 fs, which would silently turn one typed in seconds into zero.
  const bool in_ns = setting.key.ends_with("_ns") && !setting.key.ends_with("_per_ns");
  const double femtosecond = in_ns ? 1e-6 : setting.key.ends_with("_ps") ? 1e-3 : 0;
  if (value > 0 && value < femtosecond) {
    throw InputError(fmt::format("{} = {:g} is under 1 fs, the shortest time there is{}",
                                 setting.key, value, unit_hint(setting, value)));
  }
  if (setting.kind == SettingKind::integer && value != std::floor(value)) {
    throw InputError(
        fmt::format("{} = {} has a fraction; give a whole number", setting.key, value));
  }
}

std::string describe_settings() {
  std::string table = "| Key | Default | Values | Meaning |\n|---|---|---|---|\n";
  for (const Declaration& setting : declarations()) {
    table += fmt::format("| `{}` | `{}` | {} | {} |\n", setting.key, setting.default_toml,
                         allowed_values(setting), setting.help);
  }
  return table;
}

}  // namespace laserchorus
