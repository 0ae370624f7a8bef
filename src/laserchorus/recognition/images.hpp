#pragma once

#include <cstddef>
#include <cstdint>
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
  /// The pixels of images `begin` to `end`.
  std::span<const float> slice(std::size_t begin, std::size_t end) const {
    return std::span(pixels).subspan(begin * area(), (end - begin) * area());
  }
};

/// Images with the name of each one's class.
struct LabelledImages {
  Images images;
  std::vector<std::string> labels;

  /// Copies one image of `other`, which has the same size, to the end.
  void add(const LabelledImages& other, std::size_t image);
};

/// The distinct labels in order: whole numbers by value, then the rest by their bytes.
std::vector<std::string> classes_of(const std::vector<std::string>& labels);

/// Each label's place in `classes`. Throws an InputError for a label that is not there.
std::vector<std::uint32_t> class_indices(const std::vector<std::string>& labels,
                                         const std::vector<std::string>& classes);

/// Up to `count` images of each class, after skipping its first `skip`, in their given order.
LabelledImages take_per_class(const LabelledImages& all, std::size_t count, std::size_t skip = 0);

struct Split {
  LabelledImages references;
  LabelledImages held_out;
};

/// Holds out a random `share` of each class: at least one image, and never all of them.
Split split_by_class(const LabelledImages& all, double share, std::uint64_t seed);

}  // namespace laserchorus
