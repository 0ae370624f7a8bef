#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace laserchorus {

using NumberRows = std::vector<std::vector<double>>;
using SettingValue = std::variant<bool, double, std::string, std::vector<double>, NumberRows>;

/// A value for every declared setting. Each call that changes it is a layer over those before,
/// and throws an InputError for an unknown key or a value of the wrong form or range.
class Settings {
 public:
  /// Applies a TOML document. `origin` names it in messages.
  void apply_toml(std::string_view text, std::string_view origin);

  /// Applies `table.key=value`, where the value is TOML or a bare word.
  void apply_assignment(std::string_view assignment, std::string_view origin = "--set");

  /// `key` may pick one laser's value, counting from 1: `laser.detuning_ghz[3]`.
  void set(std::string_view key, SettingValue value, std::string_view origin = {});

  const SettingValue& value(std::string_view key) const;
  bool is_set(std::string_view key) const;
  bool flag(std::string_view key) const;
  double number(std::string_view key) const;
  std::size_t integer(std::string_view key) const;
  const std::string& word(std::string_view key) const;
  const std::vector<double>& list(std::string_view key) const;
  const NumberRows& rows(std::string_view key) const;

  std::size_t laser_count() const;
  /// One value for each laser.
  std::vector<double> per_laser(std::string_view key) const;
  /// A list of laser numbers, as indices from 0.
  std::vector<std::size_t> laser_indices(std::string_view key) const;

  /// Every setting, defaults included, so that the text keeps its meaning if a default changes.
  std::string to_toml() const;

  /// Throws an InputError of the form "origin: key problem".
  [[noreturn]] void refuse(std::string_view key, std::string_view problem) const;

 private:
  struct Entry {
    SettingValue value;
    std::string origin;
  };
  void set_one_laser(std::string_view indexed_key, const SettingValue& value,
                     std::string_view origin);

  std::map<std::string, Entry, std::less<>> entries_;
};

}  // namespace laserchorus
