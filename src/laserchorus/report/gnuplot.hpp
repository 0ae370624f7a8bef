#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace laserchorus {

/// What gnuplot prints when it runs `script`, or nothing if it is not installed.
std::optional<std::string> run_gnuplot(std::string_view script);

}  // namespace laserchorus
