#pragma once

#include <string_view>

namespace laserchorus {

/// The release, as "major.minor.patch".
std::string_view version();

}  // namespace laserchorus
