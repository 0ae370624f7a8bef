#pragma once

#include <cstddef>
#include <vector>

namespace laserchorus {

/// One grey image, row by row.
struct Raster {
  std::size_t height = 0;
  std::size_t width = 0;
  std::vector<float> values = std::vector<float>(height * width);

  float& at(std::size_t row, std::size_t column) { return values[row * width + column]; }
  float at(std::size_t row, std::size_t column) const { return values[row * width + column]; }
};

/// A part of a raster, in pixels from its top left corner.
struct Region {
  double top = 0;
  double left = 0;
  double height = 0;
  double width = 0;

  double longer_side() const { return height > width ? height : width; }
};

/// Averages when it shrinks and interpolates when it enlarges. The raster is 0 beyond its edges.
Raster resample(const Raster& raster, const Region& region, std::size_t height, std::size_t width);

/// The whole raster at another size.
Raster resize(const Raster& raster, std::size_t height, std::size_t width);

Raster inverted(Raster raster);

/// Fills in every dark feature that is narrower than twice `radius`: a morphological closing.
Raster fill_dark_features(Raster raster, std::size_t radius);

/// 1 within `radius` of a pixel above one half, and 0 elsewhere.
Raster thicken(const Raster& mask, float radius);

/// The value below which `fraction` of `values` lie. There must be some.
float quantile(std::vector<float> values, double fraction);

/// Pixels above a threshold that touch one another.
struct Patch {
  std::vector<std::size_t> pixels;
  Region bounds;
  bool touches_edge = false;
};

std::vector<Patch> find_patches(const Raster& raster, float threshold);

}  // namespace laserchorus
