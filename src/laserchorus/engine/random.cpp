#include "laserchorus/engine/random.hpp"

#include <algorithm>
#include <numbers>

#include "laserchorus/engine/kernel/program.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "laserchorus/engine/random.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <hwy/contrib/math/math-inl.h>

#include "laserchorus/engine/kernel/cpu_macros.hpp"

HWY_BEFORE_NAMESPACE();

#include "laserchorus/engine/kernel/highway_lanes-inl.h"
#include "laserchorus/engine/kernel/noise-inl.h"

namespace laserchorus::HWY_NAMESPACE {

constexpr int kCounters = 16;
constexpr std::size_t kBlockWords = std::size_t{4} * kCounters;

void random_block(std::uint64_t seed, std::uint64_t key, std::size_t block, std::uint32_t* into) {
  using Words = Lanes<std::uint32_t, kCounters>;
  constexpr std::uint32_t kLane[kCounters] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  const std::uint64_t first = block * kCounters;
  Words words[4] = {Words(first) + Words::load(kLane), Words(first >> 32), Words(0), Words(0)};
  threefry(words, {Words(seed), Words(seed >> 32), Words(key), Words(key >> 32)});
  for (std::ptrdiff_t i = 0; i < 4; ++i) words[i].store(into + i * kCounters);
}

void fill_words(std::uint64_t seed, std::uint64_t key, std::span<std::uint32_t> words) {
  std::uint32_t block[kBlockWords];
  for (std::size_t done = 0; done < words.size(); done += kBlockWords) {
    random_block(seed, key, done / kBlockWords, block);
    std::copy_n(block, std::min(kBlockWords, words.size() - done), &words[done]);
  }
}

/// Never 0 or 1.
template <class Tag>
HWY_INLINE hn::Vec<Tag> uniform(Tag tag, const std::uint32_t* words) {
  const auto bits = hn::ShiftRight<9>(hn::LoadU(hn::RebindToUnsigned<Tag>(), words));
  return hn::MulAdd(hn::ConvertTo(tag, hn::BitCast(hn::RebindToSigned<Tag>(), bits)),
                    hn::Set(tag, 0x1p-23F), hn::Set(tag, 0x1p-24F));
}

// Box and Muller's method: half of a block gives the radii, and the other half the angles.
void fill_normals(std::uint64_t seed, std::uint64_t key, std::span<float> values) {
  const hn::CappedTag<float, kCounters> tag;
  constexpr std::size_t kHalf = kBlockWords / 2;
  std::uint32_t words[kBlockWords];
  float block[kBlockWords];
  for (std::size_t done = 0; done < values.size(); done += kBlockWords) {
    random_block(seed, key, done / kBlockWords, words);
    for (std::size_t i = 0; i < kHalf; i += hn::Lanes(tag)) {
      const auto radius =
          hn::Sqrt(hn::Mul(hn::Set(tag, -2), hn::Log(tag, uniform(tag, words + i))));
      const auto angle =
          hn::Mul(hn::Set(tag, 2 * std::numbers::pi_v<float>), uniform(tag, words + kHalf + i));
      hn::StoreU(hn::Mul(radius, hn::Cos(tag, angle)), tag, block + i);
      hn::StoreU(hn::Mul(radius, hn::Sin(tag, angle)), tag, block + kHalf + i);
    }
    std::copy_n(block, std::min(kBlockWords, values.size() - done), &values[done]);
  }
}

}  // namespace laserchorus::HWY_NAMESPACE

HWY_AFTER_NAMESPACE();

#if HWY_ONCE

namespace laserchorus {

HWY_EXPORT(fill_words);
HWY_EXPORT(fill_normals);

void fill_random_words(std::uint64_t seed, std::uint64_t key, std::span<std::uint32_t> words) {
  HWY_DYNAMIC_DISPATCH(fill_words)(seed, key, words);
}

void fill_gaussian(std::uint64_t seed, std::uint64_t key, std::span<float> values) {
  HWY_DYNAMIC_DISPATCH(fill_normals)(seed, key, values);
}

}  // namespace laserchorus

#endif
