#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace laserchorus {

/// Grey images of one size, row by row. Full scale is 1; noise may lie outside [0, 1].
struct Images {
  std::size_t height = 0;
  std::size_t width = 0;
  std::vector<float> pixels;

  std::size_t area() const { return height * width; }
  std::size_t count() const { return pixels.empty() ? 0 : pixels.size() / area(); }
  std::span<const float> operator[](std::size_t image) const {
    return std::span(pixels).subspan(image * area(), area());
  }
  std::span<float> operator[](std::size_t image) {
    return std::span(pixels).subspan(image * area(), area());
  }
};

/// Images with the name of each one's class.
struct LabelledImages {
  Images images;
  std::vector<std::string> labels;
};

}  // namespace laserchorus
