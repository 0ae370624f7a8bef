#include "laserchorus/recognition/image_noise.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <vector>

#include "laserchorus/engine/random.hpp"
#include "laserchorus/error.hpp"
#include "laserchorus/recognition/signature.hpp"

namespace laserchorus {

void add_noise(std::span<float> image, const ImageNoise& noise, std::uint64_t draw) {
  const bool replaces = noise.kind == ImageNoiseKind::salt_and_pepper;
  const double strongest = replaces ? 1 : 10;
  if (!(noise.strength >= 0 && noise.strength <= strongest)) {
    throw InputError(fmt::format("the image noise is {:g}; give 0 to {}, where 1 is full scale",
                                 noise.strength, strongest));
  }
  if (noise.strength == 0) return;
  const auto strength = static_cast<float>(noise.strength);
  const std::uint64_t key =
      mix_key(mix_key(key_of_image(image), std::bit_cast<std::uint32_t>(strength)), draw);
  if (replaces) {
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
