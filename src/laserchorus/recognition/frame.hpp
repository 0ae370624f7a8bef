#pragma once

#include <span>

#include "laserchorus/recognition/raster.hpp"

namespace laserchorus {

/// An image resized to a square.
Raster framed(std::span<const float> image, std::size_t height, std::size_t width,
              std::size_t side);

/// Where each pixel of a new image comes from, with x and y counted from the middle.
struct Affine {
  float x_per_x = 1, x_per_y = 0, x_shift = 0;
  float y_per_x = 0, y_per_y = 1, y_shift = 0;
};

/// Interpolates linearly. The raster is 0 beyond its edges.
Raster warped(const Raster& raster, const Affine& source);

/// A Gaussian blur of a square, with this standard deviation in pixels.
Raster blurred(const Raster& square, float width);

/// The standard deviation of the noise in the pixels, as their finest detail shows it.
float noise_level(const Raster& raster);

/// Blurs a square by as much as its noise calls for, and clips it to full scale.
Raster denoised(Raster square, float noise);

}  // namespace laserchorus
