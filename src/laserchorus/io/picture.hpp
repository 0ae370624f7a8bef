#pragma once

#include <cstddef>
#include <optional>

#include "laserchorus/io/input_file.hpp"
#include "laserchorus/recognition/images.hpp"

namespace laserchorus {

/// A picture with a longer side than this is halved, while it is read, until it fits.
constexpr std::size_t kLongestPictureSide = 1024;

/// A PNG or JPEG as one grey image, the right way up. Nothing if the file is neither.
/// `full_scale` is for a 16-bit PNG, and 0 means 65,535.
std::optional<Images> read_picture(InputFile& file, double full_scale);

/// Turns and mirrors images as an EXIF orientation, from 1 to 8, says.
void orient(Images& images, int orientation);
constexpr int kTransposedOrientation = 5;

/// Exact where the three are equal.
inline float grey_of(float red, float green, float blue) {
  return green + 0.299F * (red - green) + 0.114F * (blue - green);
}

}  // namespace laserchorus
