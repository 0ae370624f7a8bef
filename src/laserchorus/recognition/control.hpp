#pragma once

#include <string_view>
#include <vector>

#include "laserchorus/settings/settings.hpp"

namespace laserchorus {

/// What stands in for the lasers in a no-laser control. The decision rule stays the same.
enum class Control {
  none,
  row_sums,   ///< The sum of each row of drives.
  pixels,     ///< The pixels themselves: no encoder and no lasers.
  linear,     ///< Each reading follows the field that the laser would receive.
  rectifier,  ///< The same, cut off below zero.
};

std::string_view name_of(Control control);

/// The controls that show what these settings' lasers add.
std::vector<Control> controls_for(const Settings& settings);

}  // namespace laserchorus
