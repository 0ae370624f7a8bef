#include "laserchorus/settings/presets.hpp"

#include <fmt/core.h>

#include "laserchorus/error.hpp"

namespace laserchorus {

std::span<const Preset> presets() {
  static constexpr Preset kPresets[] = {
#include "preset_files.inc"
  };
  return kPresets;
}

const Preset& find_preset(std::string_view name) {
  std::string names;
  for (const Preset& preset : presets()) {
    if (preset.name == name) return preset;
    names += fmt::format("{}{}", names.empty() ? "" : ", ", preset.name);
  }
  throw InputError(fmt::format("there is no preset {:?}; choose one of {}", name, names));
}

Settings preset_settings(std::string_view name) {
  Settings settings;
  settings.apply_toml(find_preset(name).toml, fmt::format("preset {}", name));
  return settings;
}

}  // namespace laserchorus
