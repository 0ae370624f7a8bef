#pragma once

#include <cstddef>

#include "laserchorus/engine/kernel/program.hpp"

namespace laserchorus {

/// On a GPU a bundle is a warp, and each thread holds one lane of it.
inline constexpr Shape kWarpShape{32, 1};

/// The distances, in values, from one bundle's arrays to the next one's.
struct BundleStrides {
  std::size_t groups, random, weights, drive, history, samples;
};

/// One stretch for many bundles. Every pointer is into the card's memory.
template <class T>
struct Launch {
  Program program;
  Memory<T> first;  ///< The first bundle's arrays, without scratch.
  BundleStrides strides;
  T* worst_terms;  ///< One for each thread.
  std::size_t bundles;
};

}  // namespace laserchorus
