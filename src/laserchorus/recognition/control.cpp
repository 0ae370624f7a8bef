#include "laserchorus/recognition/control.hpp"

#include <array>

#include "laserchorus/recognition/encoder.hpp"

namespace laserchorus {

std::string_view name_of(Control control) {
  constexpr std::array kNames = {"lasers", "row sums", "pixels", "linear", "rectifier"};
  return kNames.at(static_cast<std::size_t>(control));
}

std::vector<Control> controls_for(const Settings& settings) {
  using enum Control;
  if (encodes_patches(settings)) return {pixels, rectifier, linear};
  if (settings.flag("encoder.multiplexed")) return {pixels, rectifier, row_sums};
  return {pixels, row_sums};
}

}  // namespace laserchorus
