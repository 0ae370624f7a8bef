#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace laserchorus {

enum class ImageNoiseKind {
  gaussian,         ///< The paper's: adds ε times a unit Gaussian.
  clipped,          ///< The same, then kept within 0 to 1.
  salt_and_pepper,  ///< Sets a share ε of the pixels to 0 or 1.
};

/// "gaussian", "clipped" or "salt-and-pepper".
std::string_view name_of(ImageNoiseKind kind);
/// Throws an InputError that lists the names.
ImageNoiseKind image_noise_named(std::string_view name);

struct ImageNoise {
  ImageNoiseKind kind = ImageNoiseKind::gaussian;
  double strength = 0;  ///< ε
  std::uint64_t seed = 1;
};

/// Throws an InputError for a strength out of range.
void validate(const ImageNoise& noise);

/// The noise depends on the pixels, the strength, the seed and `draw`, not on the image's place.
void add_noise(std::span<float> image, const ImageNoise& noise, std::uint64_t draw);

}  // namespace laserchorus
