// Compiles the kernel once for each instruction set, and calls the best one that can run.

#include "laserchorus/engine/cpu_kernel.hpp"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "laserchorus/engine/cpu_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "laserchorus/engine/kernel/cpu_macros.hpp"

HWY_BEFORE_NAMESPACE();

#include "laserchorus/engine/kernel/highway_lanes-inl.h"
#include "laserchorus/engine/kernel/rounds-inl.h"

namespace laserchorus::HWY_NAMESPACE {

// Each term of the series waits for the one before, so one vector cannot keep a core busy.
template <class T>
constexpr int kLanes = 2 * static_cast<int>(hn::MaxLanes(hn::ScalableTag<T>()));

// Without vectors there is nothing to gain from lasers side by side.
constexpr bool kHasVectors = HWY_TARGET != HWY_SCALAR;

int lanes_of(Precision precision) {
  return precision == Precision::float32 ? kLanes<float> : kLanes<double>;
}

Shape shape_of(Precision precision, bool one_run, std::size_t lasers) {
  if (!one_run || !kHasVectors) return {lanes_of(precision), 1};
  return {1, lasers <= kTerms ? kTerms : std::max(kTerms, lanes_of(precision))};
}

template <class T>
void run_shape(const Program& program, Shape shape, const Memory<T>& memory) {
  if constexpr (kHasVectors) {
    if (shape.lasers_per_group == kTerms) return Rounds<Layout<T, 1, kTerms>>::run(program, memory);
    if (shape.runs == 1)
      return Rounds<Layout<T, 1, std::max(kTerms, kLanes<T>)>>::run(program, memory);
  }
  Rounds<Layout<T, kLanes<T>, 1>>::run(program, memory);
}

void run_single(const Program& program, Shape shape, const Memory<float>& memory) {
  run_shape(program, shape, memory);
}

void run_double(const Program& program, Shape shape, const Memory<double>& memory) {
  run_shape(program, shape, memory);
}

}  // namespace laserchorus::HWY_NAMESPACE

HWY_AFTER_NAMESPACE();

#if HWY_ONCE

#if HWY_ARCH_X86
#include <pmmintrin.h>
#endif

namespace laserchorus {
namespace {

/// The high terms of a quiet laser underflow, and x86 cores take a slow path for such numbers.
class FlushToZero {
#if HWY_ARCH_X86
 public:
  FlushToZero() { _mm_setcsr(saved_ | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON); }
  ~FlushToZero() { _mm_setcsr(saved_); }

 private:
  unsigned saved_ = _mm_getcsr();
#endif
};

}  // namespace

HWY_EXPORT(shape_of);
HWY_EXPORT(run_single);
HWY_EXPORT(run_double);

int cpu_lanes(Precision precision) {
  return HWY_DYNAMIC_DISPATCH(shape_of)(precision, false, 0).runs;
}

Shape cpu_shape(Precision precision, int runs, std::size_t lasers) {
  return HWY_DYNAMIC_DISPATCH(shape_of)(precision, runs == 1, lasers);
}

void run_on_cpu(const Program& program, Shape shape, const Memory<float>& memory) {
  [[maybe_unused]] const FlushToZero flush;
  HWY_DYNAMIC_DISPATCH(run_single)(program, shape, memory);
}

void run_on_cpu(const Program& program, Shape shape, const Memory<double>& memory) {
  [[maybe_unused]] const FlushToZero flush;
  HWY_DYNAMIC_DISPATCH(run_double)(program, shape, memory);
}

}  // namespace laserchorus

#endif
