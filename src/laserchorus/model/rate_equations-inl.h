// The rate equations of rate_constants.hpp, on power series in time, for any lane type.
// The including back end defines LASERCHORUS_TARGET and LASERCHORUS_INLINE.

#if defined(LASERCHORUS_RATE_EQUATIONS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LASERCHORUS_RATE_EQUATIONS_INL
#undef LASERCHORUS_RATE_EQUATIONS_INL
#else
#define LASERCHORUS_RATE_EQUATIONS_INL
#endif

namespace laserchorus::LASERCHORUS_TARGET {

template <class V>
struct Rates {
  V x, y, n;
};

/// Term k of the rates follows from terms 0 to k of the state. Term 0 is the plain equations.
/// `constant(name)` gives a RateConstant. Every sum takes the newest term last, as it is the one
/// that the processor waits for.
template <class V, int Terms, class Constants>
struct RateEquations {
  Constants constant;
  V x[Terms + 1], y[Terms + 1], n[Terms + 1];
  V q[Terms], r[Terms];
  V half_gain, gain_slope, saturation_slope, detuned_r;

  /// `injected_x` and `injected_y` are term K of F. The pump is constant, so only term 0 uses it.
  template <int K, bool Detuned>
  LASERCHORUS_INLINE Rates<V> term(V injected_x, V injected_y, V pump) {
    q[K] = half_photons<K>();
    const V emission = K == 0 ? first_gain() : next_gain<K>();
    V a = injected_x;
    V b = injected_y;
    LASERCHORUS_UNROLL
    for (int i = 1; i < K; ++i) {
      a = fma(r[i], x[K - i], a);
      b = fma(r[i], y[K - i], b);
    }
    if constexpr (Detuned) {
      a = fnma(constant(kDetuningY), y[K], a);
      b = fma(constant(kDetuningY), x[K], b);
    }
    a = fma(detuned_r, x[K], a);
    b = fma(detuned_r, y[K], b);
    if constexpr (K > 0) {
      a = fma(r[K], x[0], a);
      b = fma(r[K], y[0], b);
    }
    const V alpha = constant(kAlpha);
    return {fnma(alpha, b, a), fma(alpha, a, b),
            K == 0 ? fnma(constant(kDecay), n[0], pump - emission)
                   : fnms(constant(kDecay), n[K], emission)};
  }

  /// The variance that spontaneous emission adds to each quadrature in 1 ns.
  LASERCHORUS_INLINE V diffusion() const {
    return max(fma(constant(kDiffusionPerCarrier), n[0], constant(kDiffusion)), V(0));
  }

  /// The squared size of the field's own complex rate, once term 0 is known.
  LASERCHORUS_INLINE V squared_field_rate() const {
    const V detuning = constant(kDetuningY);
    return fma(constant(kAlpha), constant(kAlpha), V(1)) *
           fma(detuned_r, detuned_r, detuning * detuning);
  }

 private:
  template <int K>
  LASERCHORUS_INLINE V half_photons() const {
    constexpr int kMiddle = K / 2;
    V sum = fma(x[kMiddle], x[K - kMiddle], y[kMiddle] * y[K - kMiddle]);
    if constexpr (K % 2 == 0) sum = sum * V(0.5);
    LASERCHORUS_UNROLL
    for (int i = kMiddle - 1; i >= 0; --i) sum = fma(x[i], x[K - i], fma(y[i], y[K - i], sum));
    return sum;
  }

  /// Finds r[0], with the only division, and returns the stimulated emission.
  LASERCHORUS_INLINE V first_gain() {
    const V unsaturated = V(1) / fma(constant(kSaturation), q[0], V(1));
    gain_slope = constant(kGain) * unsaturated;
    saturation_slope = constant(kSaturation) * unsaturated;
    r[0] = fnma(saturation_slope, constant(kHalfLoss) * q[0], gain_slope * n[0]);
    half_gain = r[0] + constant(kHalfLoss);
    detuned_r = r[0] + constant(kDetuningX);
    return half_gain * q[0];
  }

  /// The quotient for r[K] and the stimulated emission share one sum.
  template <int K>
  LASERCHORUS_INLINE V next_gain() {
    V known = (K > 1 ? r[K > 1 ? K - 1 : 0] : half_gain) * q[K > 0 ? 1 : 0];
    LASERCHORUS_UNROLL
    for (int i = 2; i <= K; ++i) known = fma(i < K ? r[K - i] : half_gain, q[i], known);
    r[K] = fnma(saturation_slope, known, gain_slope * n[K]);
    return fma(r[K], q[0], known);
  }
};

}  // namespace laserchorus::LASERCHORUS_TARGET

#endif
