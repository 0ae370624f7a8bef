#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "laserchorus/settings/settings.hpp"

namespace laserchorus {

/// The document's values under their dotted keys.
std::vector<std::pair<std::string, SettingValue>> parse_toml(std::string_view text);

/// Text that is no TOML value is taken as a bare word.
SettingValue parse_toml_value(std::string_view text);

std::string to_toml_value(const SettingValue& value);

}  // namespace laserchorus
