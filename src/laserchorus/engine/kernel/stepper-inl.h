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
  bool whole_series;  ///< Whether to keep more terms than the lattice's links carry.
};

/// Each term of a series waits for the one before, so the vectors of a group take turns, term by
/// term.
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

  /// From term K on, to the last but one.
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
    }
    if constexpr (K + 1 < kOrder) extend<K + 1>(series, newest, injection);
  }

  static LASERCHORUS_INLINE void finish(Series& series, const Term<V>& newest,
                                        const Program& program, const StepTask<T>& task,
                                        std::ptrdiff_t lane) {
    const PartRows group{task.group + lane};
    auto& equations = series.equations;
    const Term<V> rates = equations.template rough_field_rates<kOrder, Detuned>(newest);
    const V integral(1.0 / (kOrder + 1));
    const Complex<V> last{integral * rates.x, integral * rates.y};
    equations.x[kOrder + 1] = last.x;
    equations.y[kOrder + 1] = last.y;
    series.n[kOrder] = newest.n;
    const Complex<V> tail = geometric_tail({newest.x, newest.y}, last);
    group.set(kWorstTerm, max(group(kWorstTerm), fma(tail.x, tail.x, tail.y * tail.y)));
    group.set(kStateX, sum_up(equations.x, tail.x, {task.series + lane}, task.whole_series));
    group.set(kStateY, sum_up(equations.y, tail.y, {task.series + kTerms * Width + lane},
                              task.whole_series));
    V change = series.n[1];
    LASERCHORUS_UNROLL
    for (int k = 2; k <= kOrder; ++k) change = change + series.n[k];
    group.set(kStateN, series.n[0] + change);
    if (program.sample_fields == 1) return;
    LASERCHORUS_UNROLL
    for (int k = 0; k <= kOrder; ++k) group.set(kCarrierTerms + k, series.n[k]);
  }

  /// The sum of the terms to come, if each is to the last as the last is to the one before (Padé).
  /// That is worth two more terms. The divisor is padded, so the sum never exceeds the last term.
  static LASERCHORUS_INLINE Complex<V> geometric_tail(const Complex<V>& before,
                                                      const Complex<V>& last) {
    const Complex<V> gap{before.x - last.x, before.y - last.y};
    const V padding = fma(V(0.25), fma(last.x, last.x, last.y * last.y), V(1e-30));
    const V scale = V(1) / fma(gap.x, gap.x, fma(gap.y, gap.y, padding));
    const Complex<V> ratio{scale * fma(last.x, gap.x, last.y * gap.y),
                           scale * fnma(last.x, gap.y, last.y * gap.x)};
    return {fnma(ratio.y, last.y, ratio.x * last.x), fma(ratio.y, last.x, ratio.x * last.y)};
  }

  /// Returns the value at the end of the step, and keeps the terms that links and detectors need.
  static LASERCHORUS_INLINE V sum_up(const V (&terms)[kTerms], const V& tail, PartRows rows,
                                     bool whole) {
    V kept[kTerms];
    LASERCHORUS_UNROLL
    for (int k = 0; k < kTerms; ++k) kept[k] = terms[k];
    V change = kept[1];
    LASERCHORUS_UNROLL
    for (int k = 2; k < kTerms; ++k) change = change + kept[k];
    kept[kTerms - 1] = fma(tail, V(kTerms / (kTerms + 1.0)), kept[kTerms - 1]);
    kept[kLinkTerms - 1] = fold_tail<1, V>(kept);
    LASERCHORUS_UNROLL
    for (int k = 0; k < kTerms; ++k) {
      if (k < kLinkTerms || whole) rows.set(k, kept[k]);
    }
    return kept[0] + (change + tail);
  }
};

}  // namespace laserchorus::LASERCHORUS_TARGET

#endif
