#include "laserchorus/engine/mixing.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "laserchorus/engine/mixing.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();

namespace laserchorus::HWY_NAMESPACE {

// The last twin goes first, while those before it are still as they were.
template <class Tag>
void mix_in_vectors(Tag tag, const Mixing& given) {
  using namespace hwy::HWY_NAMESPACE;
  const auto [origins, twins, parts, part_size, weights, stride] = given;
  for (const std::size_t part : parts) {
    for (std::size_t i = twins.size(); i-- > 0;) {
      double* const own = twins[i] + part;
      const double* const row = weights + i * twins.size() * stride;
      for (std::size_t k = 0; k < part_size; k += MaxLanes(tag)) {
        const auto origin = LoadU(tag, origins + part + k);
        auto sum = Mul(LoadU(tag, row + i * stride + k), Sub(LoadU(tag, own + k), origin));
        for (std::size_t j = 0; j < i; ++j) {
          sum = Add(sum, Mul(LoadU(tag, row + j * stride + k),
                             Sub(LoadU(tag, twins[j] + part + k), origin)));
        }
        StoreU(Add(origin, sum), tag, own + k);
      }
    }
  }
}

void mix_any(const Mixing& mixing) {
  using namespace hwy::HWY_NAMESPACE;
  if (mixing.part_size % MaxLanes(ScalableTag<double>()) == 0) {
    mix_in_vectors(ScalableTag<double>(), mixing);
  } else if (mixing.part_size % 2 == 0) {
    mix_in_vectors(CappedTag<double, 2>(), mixing);
  } else {
    mix_in_vectors(CappedTag<double, 1>(), mixing);
  }
}

}  // namespace laserchorus::HWY_NAMESPACE

HWY_AFTER_NAMESPACE();

#if HWY_ONCE

namespace laserchorus {

HWY_EXPORT(mix_any);

void mix(const Mixing& mixing) {
  HWY_DYNAMIC_DISPATCH(mix_any)(mixing);
}

}  // namespace laserchorus

#endif
