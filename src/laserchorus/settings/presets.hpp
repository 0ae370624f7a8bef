#pragma once

#include <span>
#include <string_view>

#include "laserchorus/settings/settings.hpp"

namespace laserchorus {

/// A commented TOML file that is built into the library.
struct Preset {
  std::string_view name;
  std::string_view toml;

  /// The file's opening comment line.
  std::string_view summary() const { return toml.substr(2, toml.find('\n') - 2); }
};

std::span<const Preset> presets();

/// Throws an InputError that lists the presets if there is none of that name.
const Preset& find_preset(std::string_view name);

Settings preset_settings(std::string_view name);

}  // namespace laserchorus
