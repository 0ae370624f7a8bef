#pragma once

#include <cstdint>
#include <span>

namespace laserchorus {

/// Folds a value into a key, so that different sequences of values give unrelated keys.
constexpr std::uint64_t mix_key(std::uint64_t key, std::uint64_t value) {
  // SplitMix64's increment and finaliser.
  std::uint64_t bits = key + (value + 1) * 0x9E3779B97F4A7C15;
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
  return bits ^ (bits >> 31);
}

/// The start of the stream of random words that a seed and a key name. Word 64·b + 16·w + i is
/// word w of Threefry-4x32-12 for the counter 16·b + i.
void fill_random_words(std::uint64_t seed, std::uint64_t key, std::span<std::uint32_t> words);

/// Unit Gaussians from the same stream.
void fill_gaussian(std::uint64_t seed, std::uint64_t key, std::span<float> values);

}  // namespace laserchorus
