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

/// Rows of `Width` lanes.
template <class T, int Width>
struct Rows {
  T* first;

  LASERCHORUS_INLINE Lanes<T, Width> operator()(std::ptrdiff_t row) const {
    return Lanes<T, Width>::load(first + row * Width);
  }
  LASERCHORUS_INLINE void set(std::ptrdiff_t row, const Lanes<T, Width>& value) const {
    value.store(first + row * Width);
  }
};

template <class T, int Width>
struct StepTask {
  Rows<T, Width> group;
  const std::uint32_t* random;
  Rows<T, Width> injection;  ///< A block.
  Rows<T, Width> series;     ///< The block to fill.
  const T* drive;            ///< The drive's weight in each lane.
  Lanes<T, Width> length_ns;
  std::int64_t round;
  bool recorded;
};

template <class T, int Width, bool Detuned>
class Stepper {
  using V = Lanes<T, Width>;
  using Task = StepTask<T, Width>;
  using Equations = RateEquations<V, kTerms, Rows<T, Width>>;

 public:
  static LASERCHORUS_OUTLINE void step(const Program& program, const Task& given) {
    const Task task = given;  // A local copy cannot be aliased by the stores below.
    const Rows<T, Width> group = task.group;
    Equations laser;
    laser.constant = group;
    laser.x[0] = group(kStateX);
    laser.y[0] = group(kStateY);
    laser.n[0] = group(kStateN);
    V pump = group(kPump);
    if (program.modulation == Modulation::current) {
      pump = fma(V::load(task.drive) - V(1), group(kPumpPerDrive), pump);
    }
    const V admitted = program.modulation == Modulation::receiver ? V::load(task.drive) : V(1);

    extend<0>(laser, task, admitted, pump);
    if (program.noisy) add_emission(laser, task);
    extend_from<1>(laser, task, admitted);

    group.set(kStateX, end_of(laser.x));
    group.set(kStateY, end_of(laser.y));
    group.set(kStateN, end_of(laser.n));
    const V last = fma(laser.x[kTerms], laser.x[kTerms], laser.y[kTerms] * laser.y[kTerms]);
    group.set(kWorstTerm, max(group(kWorstTerm), last));
    keep(laser.x, task.series, 0);
    keep(laser.y, task.series, kTerms);
    if (program.sample_fields > 1) keep(laser.n, group, kCarrierTerms);
  }

 private:
  template <int K>
  static LASERCHORUS_INLINE void extend(Equations& laser, const Task& task, const V& admitted,
                                        const V& pump) {
    const Rates<V> rates = laser.template term<K, Detuned>(
        admitted * task.injection(K), admitted * task.injection(kTerms + K), pump);
    const V integral = task.length_ns * V(1.0 / (K + 1));
    laser.x[K + 1] = integral * rates.x;
    laser.y[K + 1] = integral * rates.y;
    laser.n[K + 1] = integral * rates.n;
  }

  template <int K>
  static LASERCHORUS_INLINE void extend_from(Equations& laser, const Task& task,
                                             const V& admitted) {
    extend<K>(laser, task, admitted, V(0));
    if constexpr (K + 1 < kTerms) extend_from<K + 1>(laser, task, admitted);
  }

  /// The noise is a force that is constant over the step. A field that turns or decays at the
  /// complex rate λ feels less of that than of white noise, by the factor 1 − |λh|²/12 in variance,
  /// so the force is made that much stronger.
  static LASERCHORUS_INLINE void add_emission(Equations& laser, const Task& task) {
    const V spread = sqrt(laser.diffusion() * task.length_ns);
    const V loss = task.length_ns * task.length_ns * V(1.0 / 24);
    const V kick = fma(laser.squared_field_rate(), loss * spread, spread);
    laser.x[1] = fma(kick, increment<V, Width>(task.random, kKicks, task.round, 0), laser.x[1]);
    laser.y[1] = fma(kick, increment<V, Width>(task.random, kKicks, task.round, 1), laser.y[1]);
    if (task.recorded) {
      task.group.set(kBridgeX, spread * increment<V, Width>(task.random, kBridges, task.round, 0));
      task.group.set(kBridgeY, spread * increment<V, Width>(task.random, kBridges, task.round, 1));
    }
  }

  static LASERCHORUS_INLINE V end_of(const V (&terms)[kTerms + 1]) {
    V change = terms[1];
    LASERCHORUS_UNROLL
    for (int k = 2; k <= kTerms; ++k) change = change + terms[k];
    return terms[0] + change;
  }

  /// A block has no room for the last term, so the one before takes over its integral.
  static LASERCHORUS_INLINE void keep(const V (&terms)[kTerms + 1], Rows<T, Width> rows,
                                      int first) {
    LASERCHORUS_UNROLL
    for (int k = 0; k < kTerms - 1; ++k) rows.set(first + k, terms[k]);
    rows.set(first + kTerms - 1, fma(terms[kTerms], V(kTerms / (kTerms + 1.0)), terms[kTerms - 1]));
  }
};

}  // namespace laserchorus::LASERCHORUS_TARGET

#endif
