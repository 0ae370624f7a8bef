// The rate equations of rate_constants.hpp, on power series in time, for any lane type.
// The including back end defines LASERCHORUS_TARGET and LASERCHORUS_INLINE.

#if defined(LASERCHORUS_RATE_EQUATIONS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LASERCHORUS_RATE_EQUATIONS_INL
#undef LASERCHORUS_RATE_EQUATIONS_INL
#else
#define LASERCHORUS_RATE_EQUATIONS_INL
#endif

namespace laserchorus::LASERCHORUS_TARGET {

/// One term of the series of the state, or of its rate of change.
template <class V>
struct Term {
  V x, y, n;
};

/// Term k of the rates follows from terms 0 to k of the state; term 0 is the plain equations. Time
/// is counted in a unit of the caller's choice.
template <class V, int Terms>
struct RateEquations {
  V x[Terms], y[Terms], q[Terms], r[Terms];
  V alpha, gain_slope, saturation_slope, unsaturated, half_gain, carrier_loss;
  V detuned_r, detuning_y, chirped_x, chirped_y;

  /// `constant(name)` gives a RateConstant. `injected_x` and `injected_y` are F times the unit.
  template <bool Detuned, class Constants>
  LASERCHORUS_INLINE Term<V> first_rates(const Constants& constant, const V& unit_ns, const V& pump,
                                         const Term<V>& state, V injected_x, V injected_y) {
    x[0] = state.x;
    y[0] = state.y;
    q[0] = V(0.5) * fma(x[0], x[0], y[0] * y[0]);
    const V half_loss = unit_ns * constant(kHalfLoss);
    const V decay = unit_ns * constant(kDecay);
    alpha = constant(kAlpha);
    unsaturated = V(1) / fma(constant(kSaturation), q[0], V(1));
    gain_slope = unit_ns * constant(kGain) * unsaturated;
    saturation_slope = constant(kSaturation) * unsaturated;
    r[0] = fnma(saturation_slope, half_loss * q[0], gain_slope * state.n);
    half_gain = r[0] + half_loss;
    chirped_x = fnma(alpha, y[0], x[0]);
    chirped_y = fma(alpha, x[0], y[0]);
    carrier_loss = fma(gain_slope, q[0], decay);
    detuned_r = Detuned ? fma(unit_ns, constant(kDetuningX), r[0]) : r[0];
    detuning_y = Detuned ? unit_ns * constant(kDetuningY) : V(0);
    add_own_rate<Detuned>(state, injected_x, injected_y);
    return chirped(injected_x, injected_y,
                   fnma(half_gain, q[0], fnma(decay, state.n, unit_ns * pump)));
  }

  /// Each sum takes the newest term last, as that is the one that the processor waits for.
  template <int K, bool Detuned>
  LASERCHORUS_INLINE Term<V> rates(const Term<V>& state, V a, V b) {
    add_known_gain<K, Detuned>(state, a, b);
    // Term K of E·E* in `photons`, and of G·q in `emission`, which serves both the quotient for r
    // and the carriers.
    constexpr int kMiddle = K / 2;
    V photons = fma(x[kMiddle], x[K - kMiddle], y[kMiddle] * y[K - kMiddle]);
    if constexpr (K % 2 == 0) photons = V(0.5) * photons;
    V emission = V(0);
    LASERCHORUS_UNROLL
    for (int i = kMiddle; i >= 1; --i) {
      const int j = K - i;
      if (i < kMiddle) photons = fma(x[i], x[j], fma(y[i], y[j], photons));
      emission = i == kMiddle ? r[i] * q[j] : fma(r[i], q[j], emission);
      if (i < j) emission = fma(r[j], q[i], emission);
    }
    q[K] = K > 1 ? fma(x[0], x[K], fma(y[0], y[K], photons)) : photons;
    emission = K > 1 ? fma(half_gain, q[K], emission) : half_gain * q[K];
    r[K] = fnma(saturation_slope, emission, gain_slope * state.n);
    const Term<V> known = chirped(a, b, fnms(unsaturated, emission, carrier_loss * state.n));
    return {fma(r[K], chirped_x, known.x), fma(r[K], chirped_y, known.y), known.n};
  }

  /// The field's rates without term K of the gain, which is most of the work and little of the sum.
  template <int K, bool Detuned>
  LASERCHORUS_INLINE Term<V> rough_field_rates(const Term<V>& state) {
    V a = r[2] * x[K - 2];
    V b = r[2] * y[K - 2];
    add_known_gain<K, Detuned, 3>(state, a, b);
    return chirped(a, b, V(0));
  }

  /// The variance that spontaneous emission adds to each quadrature in 1 ns.
  template <class Constants>
  static LASERCHORUS_INLINE V diffusion(const Constants& constant, const V& n) {
    return max(fma(constant(kDiffusionPerCarrier), n, constant(kDiffusion)), V(0));
  }

  /// The squared size of the complex rate at which the field changes by itself.
  LASERCHORUS_INLINE V squared_own_rate() const {
    return fma(alpha, alpha, V(1)) * fma(detuned_r, detuned_r, detuning_y * detuning_y);
  }

 private:
  /// Adds the products in term K of r·E, but for those with r's terms K and 2 to `First` − 1.
  template <int K, bool Detuned, int First = 2>
  LASERCHORUS_INLINE void add_known_gain(const Term<V>& state, V& a, V& b) {
    x[K] = state.x;
    y[K] = state.y;
    LASERCHORUS_UNROLL
    for (int i = First; i < K; ++i) {
      a = fma(r[i], x[K - i], a);
      b = fma(r[i], y[K - i], b);
    }
    if constexpr (K > 1) {
      a = fma(r[1], x[K - 1], a);
      b = fma(r[1], y[K - 1], b);
    }
    add_own_rate<Detuned>(state, a, b);
  }

  template <bool Detuned>
  LASERCHORUS_INLINE void add_own_rate(const Term<V>& state, V& a, V& b) const {
    if constexpr (Detuned) {
      a = fnma(detuning_y, state.y, a);
      b = fma(detuning_y, state.x, b);
    }
    a = fma(detuned_r, state.x, a);
    b = fma(detuned_r, state.y, b);
  }

  LASERCHORUS_INLINE Term<V> chirped(const V& a, const V& b, const V& carrier_rate) const {
    return {fnma(alpha, b, a), fma(alpha, a, b), carrier_rate};
  }
};

}  // namespace laserchorus::LASERCHORUS_TARGET

#endif
