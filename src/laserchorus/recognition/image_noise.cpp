#include "laserchorus/recognition/image_noise.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "laserchorus/engine/random.hpp"
#include "laserchorus/error.hpp"
#include "laserchorus/recognition/signature.hpp"

namespace laserchorus {
namespace {

/// In the order of ImageNoiseKind.
constexpr std::array<std::string_view, 3> kImageNoiseNames = {"gaussian", "clipped",
                                                              "salt-and-pepper"};

}  // namespace

std::string_view name_of(ImageNoiseKind kind) {
  return kImageNoiseNames.at(static_cast<std::size_t>(kind));
}

ImageNoiseKind image_noise_named(std::string_view name) {
  const auto found = std::ranges::find(kImageNoiseNames, name);
  if (found == kImageNoiseNames.end()) {
    throw InputError(fmt::format(
        "there is no image noise {:?}; give gaussian, clipped or salt-and-pepper", name));
  }
  return static_cast<ImageNoiseKind>(found - kImageNoiseNames.begin());
}

void validate(const ImageNoise& noise) {
  const double strongest = noise.kind == ImageNoiseKind::salt_and_pepper ? 1 : 10;
  const bool in_range = noise.strength >= 0 && noise.strength <= strongest;
  if (!in_range) {
    throw InputError(fmt::format("the image noise is {:g}; give 0 to {}, where 1 is full scale",
                                 noise.strength, strongest));
  }
}

void add_noise(std::span<float> image, const ImageNoise& noise, std::uint64_t draw) {
  validate(noise);
  if (noise.strength == 0) return;
  const auto strength = static_cast<float>(noise.strength);
  const std::uint64_t key =
      mix_key(mix_key(key_of_image(image), std::bit_cast<std::uint32_t>(strength)), draw);
  if (noise.kind == ImageNoiseKind::salt_and_pepper) {
    std::vector<std::uint32_t> words(image.size());
    fill_random_words(noise.seed, key, words);
    for (std::size_t i = 0; i < image.size(); ++i) {
      if (words[i] < noise.strength * 0x1p32) image[i] = static_cast<float>(words[i] % 2);
    }
    return;
  }
  std::vector<float> gaussian(image.size());
  fill_gaussian(noise.seed, key, gaussian);
  for (std::size_t i = 0; i < image.size(); ++i) image[i] += strength * gaussian[i];
  if (noise.kind == ImageNoiseKind::clipped) {
    for (float& pixel : image) pixel = std::clamp(pixel, 0.0F, 1.0F);
  }
}

}  // namespace laserchorus
