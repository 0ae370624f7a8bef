// One step of the Taylor method for a group of lanes.

#if defined(LASERCHORUS_STEPPER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LASERCHORUS_STEPPER_INL
#undef LASERCHORUS_STEPPER_INL
#else
#define LASERCHORUS_STEPPER_INL
#endif

#include "laserchorus/engine/kernel/noise-inl.h"
#include "laserchorus/model/rate_equations-inl.h"

namespace laserchorus::LASERCHORUS_TARGET {

/// Rows that are `Width` lanes apart, read and written as a V.
template <class T, int Width, class V = Lanes<T, Width>>
struct Rows {
  T* first;

  LASERCHORUS_INLINE V operator()(std::ptrdiff_t row) const { return V::load(first + row * Width); }
  LASERCHORUS_INLINE void set(std::ptrdiff_t row, const V& value) const {
    value.store(first + row * Width);
  }
};

template <class V>
struct Complex {
  V x, y;

  LASERCHORUS_INLINE void add_product(const Complex& a, const Complex& b) {
    x = fnma(a.y, b.y, fma(a.x, b.x, x));
    y = fma(a.y, b.x, fma(a.x, b.y, y));
  }
};

/// The last term that links carry, with the integral of the later ones added, or taken out again.
template <int Sign, class V>
LASERCHORUS_INLINE V fold_tail(const V (&terms)[kTerms]) {
  V folded = terms[kLinkTerms - 1];
  LASERCHORUS_UNROLL
  for (int k = kLinkTerms; k < kTerms; ++k)
    folded = fma(V(Sign * kLinkTerms / (k + 1.0)), terms[k], folded);
  return folded;
}

template <class T>
struct StepTask {
  T* group;
  const std::uint32_t* random;
  T* injection;        ///< A block.
  T* series;           ///< The block to fill.
  const T* drive;      ///< The drive's weight in each lane.
  const T* length_ns;  ///< In each lane.
  std::int64_t round;
  bool recorded;
};

/// Each term of a series waits for the one before, so the vectors of a group take turns, term by
/// term. Between turns a vector's older terms rest in memory: left to choose, compilers spill half
/// as much again, and loads are what limits the speed.
template <class T, int Width, bool Detuned>
class Stepper {
  static constexpr int kParts = Lanes<T, Width>::kParts;
  static constexpr std::ptrdiff_t kPerPart = Width / kParts;
  using V = Lanes<T, kPerPart>;
  using PartRows = Rows<T, Width, V>;

  struct Series {
    RateEquations<V, kTerms> equations;
    Complex<V> admitted;  ///< What the injection's block is multiplied by.
    V n[kTerms];
  };

 public:
  static LASERCHORUS_OUTLINE void step(const Program& program, const StepTask<T>& given) {
    const StepTask<T> task = given;  // A local copy cannot be aliased by the stores below.
    Series series[kParts];
    Term<V> newest[kParts];
    LASERCHORUS_UNROLL
    for (int part = 0; part < kParts; ++part) {
      newest[part] = begin(series[part], program, task, part * kPerPart);
      LASERCHORUS_REST(series[part]);
    }
    extend<1>(series, newest, task.injection);
    LASERCHORUS_UNROLL
    for (int part = 0; part < kParts; ++part) {
      finish(series[part], newest[part], program, task, part * kPerPart);
    }
  }

 private:
  static LASERCHORUS_INLINE Complex<V> injected(const Series& series, PartRows block, int k) {
    const Complex<V> light{block(k), block(kTerms + k)};
    return {fnma(series.admitted.y, light.y, series.admitted.x * light.x),
            fma(series.admitted.y, light.x, series.admitted.x * light.y)};
  }

  /// Returns term 1. Time is counted in steps.
  static LASERCHORUS_INLINE Term<V> begin(Series& series, const Program& program,
                                          const StepTask<T>& task, std::ptrdiff_t lane) {
    const PartRows group{task.group + lane};
    const V length_ns = V::load(task.length_ns + lane);
    const V drive = V::load(task.drive + lane);
    const V share = program.modulation == Modulation::receiver ? length_ns * drive : length_ns;
    series.admitted = {share * group(kSharedWeightX), share * group(kSharedWeightY)};
    V pump = group(kPump);
    if (program.modulation == Modulation::current) {
      pump = fma(drive - V(1), group(kPumpPerDrive), pump);
    }
    series.n[0] = group(kStateN);
    const Complex<V> light = injected(series, {task.injection + lane}, 0);
    Term<V> slope = series.equations.template first_rates<Detuned>(
        group, length_ns, pump, {group(kStateX), group(kStateY), series.n[0]}, light.x, light.y);
    if (!program.noisy) return slope;

    // The noise is a force that is constant over the step. A field that turns or decays at the
    // complex rate λ feels less of that than of white noise, by the factor 1 − |λh|²/12 in
    // variance, so the force is made that much stronger.
    const V spread = sqrt(series.equations.diffusion(group, series.n[0]) * length_ns);
    const V kick = fma(series.equations.squared_own_rate(), V(1.0 / 24) * spread, spread);
    const std::uint32_t* random = task.random + lane;
    slope.x = fma(kick, increment<V, Width>(random, kKicks, task.round, 0), slope.x);
    slope.y = fma(kick, increment<V, Width>(random, kKicks, task.round, 1), slope.y);
    if (task.recorded) {
      group.set(kBridgeX, spread * increment<V, Width>(random, kBridges, task.round, 0));
      group.set(kBridgeY, spread * increment<V, Width>(random, kBridges, task.round, 1));
    }
    return slope;
  }

  /// From term K on, to the last.
  template <int K>
  static LASERCHORUS_INLINE void extend(Series (&series)[kParts], Term<V> (&newest)[kParts],
                                        T* injection) {
    const V integral(1.0 / (K + 1));
    LASERCHORUS_UNROLL
    for (int part = 0; part < kParts; ++part) {
      series[part].n[K] = newest[part].n;
      const Complex<V> light = K < kLinkTerms
                                   ? injected(series[part], {injection + part * kPerPart}, K)
                                   : Complex<V>{V(0), V(0)};
      const Term<V> rates =
          series[part].equations.template rates<K, Detuned>(newest[part], light.x, light.y);
      newest[part] = {integral * rates.x, integral * rates.y, integral * rates.n};
      LASERCHORUS_REST(series[part]);
    }
    if constexpr (K + 1 < kTerms) extend<K + 1>(series, newest, injection);
  }

  static LASERCHORUS_INLINE void finish(const Series& series, const Term<V>& last,
                                        const Program& program, const StepTask<T>& task,
                                        std::ptrdiff_t lane) {
    const PartRows group{task.group + lane};

    group.set(kWorstTerm, max(group(kWorstTerm), fma(last.x, last.x, last.y * last.y)));
    const auto& equations = series.equations;
    group.set(kStateX, sum_up(equations.x, last.x, {task.series + lane}, true, task.recorded));
    group.set(kStateY, sum_up(equations.y, last.y, {task.series + kTerms * Width + lane}, true,
                              task.recorded));
    group.set(kStateN, sum_up(series.n, last.n, {}, false, false));
    if (program.sample_fields > 1) {
      sum_up(series.n, last.n, {group.first + kCarrierTerms * Width}, true, true);
    }
  }

  /// Returns the value at the end of the step, and keeps the terms that links and detectors need.
  static LASERCHORUS_INLINE V sum_up(const V (&terms)[kTerms], const V& last, PartRows rows,
                                     bool for_links, bool for_detectors) {
    V kept[kTerms];
    LASERCHORUS_UNROLL
    for (int k = 0; k < kTerms; ++k) kept[k] = terms[k];
    V change = kept[1];
    LASERCHORUS_UNROLL
    for (int k = 2; k < kTerms; ++k) change = change + kept[k];
    kept[kTerms - 1] = fma(last, V(kTerms / (kTerms + 1.0)), kept[kTerms - 1]);
    kept[kLinkTerms - 1] = fold_tail<1, V>(kept);
    LASERCHORUS_UNROLL
    for (int k = 0; k < kTerms; ++k) {
      if (k < kLinkTerms ? for_links : for_detectors) rows.set(k, kept[k]);
    }
    return kept[0] + (change + last);
  }
};

}  // namespace laserchorus::LASERCHORUS_TARGET

#endif
