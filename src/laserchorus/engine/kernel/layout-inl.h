// How the kernel finds and vectorises one laser's data, in either Shape.

#if defined(LASERCHORUS_LAYOUT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LASERCHORUS_LAYOUT_INL
#undef LASERCHORUS_LAYOUT_INL
#else
#define LASERCHORUS_LAYOUT_INL
#endif

#include "laserchorus/engine/kernel/stepper-inl.h"

namespace laserchorus::LASERCHORUS_TARGET {

/// A *span* is the part of a block that fills the lanes: one term of many runs, or, with a single
/// run, all of the terms. Each value meets the same operations either way, so a run's result does
/// not depend on its company.
template <class Real, int Runs, int LasersPerGroup>
struct Layout {
  using T = Real;
  static constexpr int kRuns = Runs;
  static constexpr int kLasersPerGroup = LasersPerGroup;
  static constexpr int kWidth = Runs * LasersPerGroup;
  static constexpr int kTermsPerSpan = Runs == 1 ? kTerms : 1;
  static constexpr int kSpans = kTerms / kTermsPerSpan;
  static constexpr int kLinkSpans = Runs == 1 ? 1 : kLinkTerms;
  static constexpr std::ptrdiff_t kBlockSize = std::ptrdiff_t{kBlockRows} * Runs;
  using PerRun = Lanes<T, Runs>;
  using RunRows = Rows<T, Runs>;
  using Span = Lanes<T, Runs * kTermsPerSpan>;
  using SpanRows = Rows<T, Runs * kTermsPerSpan>;

  Program program;
  Memory<T> memory;

  /// Each run's value in every term of a span.
  static LASERCHORUS_INLINE Span spread(const T* per_run, std::ptrdiff_t row = 0) {
    if constexpr (Runs == 1) {
      return Span(per_run[row]);
    } else {
      return Span::load(per_run + row * Runs);
    }
  }

  LASERCHORUS_INLINE T* in_group(int laser, std::ptrdiff_t row = 0) const {
    return memory.groups + Shape{Runs, LasersPerGroup}.place(laser, kGroupRows) + row * kWidth;
  }
  LASERCHORUS_INLINE std::uint32_t* random(int laser) const {
    return memory.random + Shape{Runs, LasersPerGroup}.place(laser, kRandomRows);
  }
  LASERCHORUS_INLINE T* block(std::int64_t index) const {
    return memory.history + index * kBlockSize;
  }
  LASERCHORUS_INLINE const T* weight(std::ptrdiff_t wire) const {
    return memory.weights + wire * 2 * Runs;
  }
  LASERCHORUS_INLINE const T* drive(const Step& step, int laser) const {
    return memory.drive + (std::int64_t{step.drive_row} * program.lasers + laser) * Runs;
  }
  /// Three areas of one block for each laser of a group, then one spare block.
  LASERCHORUS_INLINE T* scratch(std::ptrdiff_t area) const {
    return memory.scratch + area * kBlockRows * kWidth;
  }
  LASERCHORUS_INLINE T* spare_block() const { return scratch(3); }
};

/// The value of a series whose terms are `term(first)` onwards. A block's is unfolded first.
template <int Terms, class V, class TermOf>
LASERCHORUS_INLINE V series_at(const V& at, const TermOf& term, int first) {
  V terms[Terms];
  LASERCHORUS_UNROLL
  for (int k = 0; k < Terms; ++k) terms[k] = term(first + k);
  if constexpr (Terms == kTerms) terms[kLinkTerms - 1] = fold_tail<-1>(terms);
  V value = terms[Terms - 1];
  LASERCHORUS_UNROLL
  for (int k = Terms - 2; k >= 0; --k) value = fma(value, at, terms[k]);
  return value;
}

}  // namespace laserchorus::LASERCHORUS_TARGET

#endif
