#include "laserchorus/settings/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "laserchorus/error.hpp"
#include "laserchorus/settings/declarations.hpp"
#include "laserchorus/settings/toml.hpp"

namespace laserchorus {
namespace {

using Numbers = std::vector<double>;

InputError from_origin(std::string_view origin, std::string_view message) {
  return InputError{fmt::format("{}{}{}", origin, origin.empty() ? "" : ": ", message)};
}

std::string expected_form(const Declaration& setting) {
  switch (setting.kind) {
    case SettingKind::flag:
      return "true or false";
    case SettingKind::integer:
      return "one whole number, without quotes";
    case SettingKind::number:
      return "one number, without quotes";
    case SettingKind::choice:
      return fmt::format("one of {}", setting.choices);
    case SettingKind::list:
      return "a list of numbers, such as [1, 2]";
    case SettingKind::per_laser:
      return "one number, or a list with one for each laser";
    case SettingKind::per_link:
      return "one number, or a matrix with a row for each laser";
    case SettingKind::matrix:
      break;
  }
  return "rows of numbers, such as [[0, 1], [1, 0]]";
}

bool has_form(const Declaration& setting, const SettingValue& value) {
  using enum SettingKind;
  const SettingKind kind = setting.kind;
  if (const auto* word = std::get_if<std::string>(&value)) {
    return kind == choice && word->find(',') == std::string::npos &&
           fmt::format(", {},", setting.choices).find(", " + *word + ",") != std::string::npos;
  }
  if (std::holds_alternative<bool>(value)) return kind == flag;
  if (std::holds_alternative<Numbers>(value)) return kind == list || kind == per_laser;
  if (std::holds_alternative<NumberRows>(value)) return kind == matrix || kind == per_link;
  return kind == integer || kind == number || kind == per_laser || kind == per_link;
}

SettingValue checked(const Declaration& setting, SettingValue value) {
  if (setting.kind == SettingKind::list && std::holds_alternative<double>(value)) {
    value = Numbers{std::get<double>(value)};
  }
  if (setting.kind == SettingKind::matrix && value == SettingValue{Numbers{}}) value = NumberRows{};
  if (!has_form(setting, value)) {
    throw InputError(fmt::format("{} cannot be {:.60}; give {}", setting.key, to_toml_value(value),
                                 expected_form(setting)));
  }
  const auto check_all = [&](const Numbers& numbers) {
    for (const double number : numbers) check_range(setting, number);
  };
  if (const auto* number = std::get_if<double>(&value)) check_range(setting, *number);
  if (const auto* numbers = std::get_if<Numbers>(&value)) check_all(*numbers);
  if (const auto* rows = std::get_if<NumberRows>(&value)) std::ranges::for_each(*rows, check_all);
  return value;
}

const SettingValue& default_of(std::string_view key) {
  static const auto defaults = [] {
    std::vector<SettingValue> values;
    for (const Declaration& setting : declarations()) {
      values.push_back(checked(setting, parse_toml_value(setting.default_toml)));
    }
    return values;
  }();
  return defaults[&declaration_of(key) - declarations().data()];
}

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

}  // namespace

void Settings::apply_toml(std::string_view text, std::string_view origin) {
  std::vector<std::pair<std::string, SettingValue>> values;
  try {
    values = parse_toml(text);
  } catch (const InputError& error) {
    throw from_origin(origin, error.what());
  }
  for (auto& [key, value] : values) set(key, std::move(value), origin);
}

void Settings::apply_assignment(std::string_view assignment, std::string_view origin) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string_view::npos) {
    throw from_origin(origin, fmt::format("{:?} has no value; write table.key=value", assignment));
  }
  set(trimmed(assignment.substr(0, equals)),
      parse_toml_value(trimmed(assignment.substr(equals + 1))), origin);
}

void Settings::set(std::string_view key, SettingValue value, std::string_view origin) {
  if (key.ends_with(']') && key.find('[') != std::string_view::npos) {
    set_one_laser(key, value, origin);
    return;
  }
  try {
    Entry entry{checked(declaration_of(key), std::move(value)), std::string(origin)};
    entries_.insert_or_assign(std::string(key), std::move(entry));
  } catch (const InputError& error) {
    throw from_origin(origin, error.what());
  }
}

void Settings::set_one_laser(std::string_view indexed_key, const SettingValue& value,
                             std::string_view origin) {
  const std::string_view key = indexed_key.substr(0, indexed_key.find('['));
  std::size_t laser = 0;
  const char* end = std::from_chars(&indexed_key[key.size() + 1], &indexed_key.back(), laser).ptr;
  if (declaration_of(key).kind != SettingKind::per_laser || end != &indexed_key.back() ||
      laser < 1 || laser > laser_count() || !std::holds_alternative<double>(value)) {
    throw from_origin(origin, fmt::format("cannot set {:?}; give one number to a [laser] setting, "
                                          "with a laser from 1 to {} in the brackets",
                                          indexed_key, laser_count()));
  }
  Numbers values = per_laser(key);
  values[laser - 1] = std::get<double>(value);
  set(key, std::move(values), origin);
}

const SettingValue& Settings::value(std::string_view key) const {
  const auto found = entries_.find(key);
  return found == entries_.end() ? default_of(key) : found->second.value;
}

bool Settings::is_set(std::string_view key) const {
  return entries_.contains(key);
}

bool Settings::flag(std::string_view key) const {
  return std::get<bool>(value(key));
}

double Settings::number(std::string_view key) const {
  return std::get<double>(value(key));
}

std::size_t Settings::integer(std::string_view key) const {
  return static_cast<std::size_t>(number(key));
}

const std::string& Settings::word(std::string_view key) const {
  return std::get<std::string>(value(key));
}

const Numbers& Settings::list(std::string_view key) const {
  return std::get<Numbers>(value(key));
}

const NumberRows& Settings::rows(std::string_view key) const {
  return std::get<NumberRows>(value(key));
}

std::size_t Settings::laser_count() const {
  if (const std::size_t stated = integer("network.lasers")) return stated;
  if (const std::size_t size = rows("network.adjacency").size()) return size;
  double count = 1;
  for (const Numbers& link : rows("network.links")) {
    if (link.size() >= 2) count = std::max({count, link[0], link[1]});
  }
  for (const auto& [key, entry] : entries_) {
    const auto* numbers = std::get_if<Numbers>(&entry.value);
    if (numbers != nullptr && declaration_of(key).kind == SettingKind::per_laser) {
      count = std::max(count, static_cast<double>(numbers->size()));
    }
  }
  return std::min(static_cast<std::size_t>(count), kMostLasers);
}

Numbers Settings::per_laser(std::string_view key) const {
  const std::size_t lasers = laser_count();
  if (const auto* shared = std::get_if<double>(&value(key))) return Numbers(lasers, *shared);
  if (list(key).size() != lasers) {
    refuse(key, fmt::format("has {} values for {} lasers; give one number, or one for each laser",
                            list(key).size(), lasers));
  }
  return list(key);
}

std::vector<std::size_t> Settings::laser_indices(std::string_view key) const {
  const std::size_t lasers = laser_count();
  std::vector<std::size_t> indices;
  std::vector<bool> listed(lasers);
  for (const double number : list(key)) {
    const std::size_t index = static_cast<std::size_t>(number) - 1;
    if (number != std::floor(number) || index >= lasers || listed[index]) {
      refuse(key, fmt::format("holds {}; list lasers from 1 to {}, each once", number, lasers));
    }
    listed[index] = true;
    indices.push_back(index);
  }
  return indices;
}

std::string Settings::to_toml() const {
  std::map<std::string_view, std::string> tables;
  for (const Declaration& setting : declarations()) {
    const std::size_t dot = setting.key.find('.');
    tables[setting.key.substr(0, dot)] +=
        fmt::format("{} = {}\n", setting.key.substr(dot + 1), to_toml_value(value(setting.key)));
  }
  std::string text;
  for (const auto& [table, lines] : tables) {
    text += fmt::format("{}[{}]\n{}", text.empty() ? "" : "\n", table, lines);
  }
  return text;
}

void Settings::refuse(std::string_view key, std::string_view problem) const {
  const auto found = entries_.find(key);
  throw from_origin(found == entries_.end() ? "" : found->second.origin,
                    fmt::format("{} {}", key, problem));
}

}  // namespace laserchorus
