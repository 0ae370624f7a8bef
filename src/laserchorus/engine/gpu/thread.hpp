#pragma once

// What one GPU thread does: the CPU's kernel, on a lane type of one number. Without nvcc it
// compiles for the host, so that tests can run it.

#include <cmath>

#include "laserchorus/engine/gpu/launch.hpp"

#define LASERCHORUS_TARGET gpu
#ifdef __CUDACC__
#define LASERCHORUS_INLINE __device__ __forceinline__
#define LASERCHORUS_UNROLL _Pragma("unroll")
#else
#define LASERCHORUS_INLINE inline
#define LASERCHORUS_UNROLL
#endif
#define LASERCHORUS_OUTLINE LASERCHORUS_INLINE
#define LASERCHORUS_PREFETCH(address) static_cast<void>(address)

namespace laserchorus::gpu {

/// A thread's own lane. Its pointers have been moved along by its place in the warp.
template <class T, int Width>
struct Lanes {
  static constexpr int kParts = 1;
  static constexpr int kOwned = 1;
  T value;

  Lanes() = default;
  template <class Number>
  LASERCHORUS_INLINE explicit Lanes(Number number) : value(static_cast<T>(number)) {}

  static LASERCHORUS_INLINE Lanes load(const T* from) { return Lanes(*from); }
  static LASERCHORUS_INLINE Lanes load_byte(const std::uint32_t* word, int shift) {
    return Lanes(*word >> shift & 255);
  }
  LASERCHORUS_INLINE void store(T* to) const { *to = value; }

  friend LASERCHORUS_INLINE Lanes operator+(Lanes a, Lanes b) { return Lanes(a.value + b.value); }
  friend LASERCHORUS_INLINE Lanes operator-(Lanes a, Lanes b) { return Lanes(a.value - b.value); }
  friend LASERCHORUS_INLINE Lanes operator*(Lanes a, Lanes b) { return Lanes(a.value * b.value); }
  friend LASERCHORUS_INLINE Lanes operator/(Lanes a, Lanes b) { return Lanes(a.value / b.value); }
  friend LASERCHORUS_INLINE Lanes operator^(Lanes a, Lanes b) { return Lanes(a.value ^ b.value); }
  friend LASERCHORUS_INLINE Lanes max(Lanes a, Lanes b) { return a.value > b.value ? a : b; }
  friend LASERCHORUS_INLINE Lanes sqrt(Lanes a) { return Lanes(std::sqrt(a.value)); }
  friend LASERCHORUS_INLINE Lanes fma(Lanes a, Lanes b, Lanes c) {
    return Lanes(std::fma(a.value, b.value, c.value));
  }
  friend LASERCHORUS_INLINE Lanes fnma(Lanes a, Lanes b, Lanes c) {
    return fma(Lanes(-a.value), b, c);
  }
  friend LASERCHORUS_INLINE Lanes fnms(Lanes a, Lanes b, Lanes c) {
    return fnma(a, b, Lanes(-c.value));
  }
};

template <int Bits, class T, int Width>
LASERCHORUS_INLINE Lanes<T, Width> rotate_left(Lanes<T, Width> word) {
  return Lanes<T, Width>(word.value << Bits | word.value >> (32 - Bits));
}

/// Only lanes of lasers are transposed, and a GPU has none.
template <class T, class From, class To>
void transpose(const From& from, const To& to);

}  // namespace laserchorus::gpu

#include "laserchorus/engine/kernel/rounds-inl.h"

namespace laserchorus::gpu {

/// `scratch` belongs to the thread's warp. No thread touches another's lane, so none ever waits.
template <class T>
LASERCHORUS_INLINE void run_thread(const Launch<T>& launch, std::size_t thread, T* scratch) {
  constexpr int kLanes = kWarpShape.runs;
  const std::size_t bundle = thread / kLanes;
  const std::size_t lane = thread % kLanes;
  if (bundle >= launch.bundles) return;
  const Memory<T>& first = launch.first;
  const BundleStrides& strides = launch.strides;
  const Memory<T> memory{.groups = first.groups + bundle * strides.groups + lane,
                         .random = first.random + bundle * strides.random + lane,
                         .weights = first.weights + bundle * strides.weights + lane,
                         .drive = first.drive + bundle * strides.drive + lane,
                         .history = first.history + bundle * strides.history + lane,
                         .samples = first.samples + bundle * strides.samples + lane,
                         .scratch = scratch + lane};
  Rounds<Layout<T, kLanes, 1>>::run(launch.program, memory);
  T worst = 0;
  for (int laser = 0; laser < launch.program.lasers; ++laser) {
    worst = worse_term(worst, memory.groups + Shape{kLanes, 1}.place(laser, kGroupRows), kLanes);
  }
  launch.worst_terms[thread] = worst;
}

}  // namespace laserchorus::gpu
