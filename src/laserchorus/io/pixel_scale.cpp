#include "laserchorus/io/pixel_scale.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "laserchorus/io/input_file.hpp"

namespace laserchorus {
namespace {

/// In full scales. Gaussian noise of four full scales stays within it.
constexpr float kFarthestNoise = 30;

/// From 0 outwards. Floats order as their bits do, and on bits the loop vectorises and keeps NaN.
std::pair<float, float> pixel_range(std::span<const float> pixels) {
  std::int32_t highest = 0;
  auto lowest = std::bit_cast<std::uint32_t>(-0.0F);
  for (const float pixel : pixels) {
    highest = std::max(highest, std::bit_cast<std::int32_t>(pixel));
    lowest = std::max(lowest, std::bit_cast<std::uint32_t>(pixel));
  }
  return {std::bit_cast<float>(lowest), std::bit_cast<float>(highest)};
}

}  // namespace

PixelScale::PixelScale(std::string file, double usual, double stated)
    : file_(std::move(file)),
      full_scale_(static_cast<float>(stated > 0 ? stated : usual)),
      stated_(stated > 0) {}

bool PixelScale::is_plausible() const {
  const float below = -lowest_ / full_scale_;
  const float top = highest_ / full_scale_;
  const float extent = std::max(top, below);
  if (extent > kFarthestNoise) return false;
  // A stated scale is saved with a recogniser, and may meet pixels that are scaled already.
  if (extent > 0 && extent < (stated_ && full_scale_ > 100 ? 0.025F : 1.001F / 255)) return false;
  // Noise spreads both ways, and a larger scale only upwards. Whole pixels are seldom left noisy.
  const bool may_be_noisy = stated_ || full_scale_ == 1 || below > 0;
  return top <= (may_be_noisy ? 6 + 2 * below : 1);
}

void PixelScale::apply(std::span<float> pixels) {
  const auto [lowest, highest] = pixel_range(pixels);
  if (!std::isfinite(lowest) || !std::isfinite(highest)) {
    refuse_file(file_, "a pixel is NaN or infinite; replace it with a number");
  }
  lowest_ = std::min(lowest_, lowest);
  highest_ = std::max(highest_, highest);
  if (!is_plausible()) {
    refuse_file(file_, fmt::format("pixels run from {:g} to {:g}, but full scale is taken to be "
                                   "{:g}; give the value of white with --set images.full_scale=N",
                                   lowest_, highest_, full_scale_));
  }
  const float full_scale = full_scale_;
  if (full_scale == 1) return;
  for (float& pixel : pixels) pixel /= full_scale;
}

}  // namespace laserchorus
