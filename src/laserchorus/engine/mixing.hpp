#pragma once

#include <cstddef>
#include <span>

namespace laserchorus {

/// Replaces each twin's displacement from the origin by a weighted sum of its own and those of the
/// twins before it. Each value meets the same operations, whatever the size of a part.
struct Mixing {
  const double* origin;
  std::span<double* const> twins;
  std::span<const std::size_t> parts;  ///< Where each part begins, in every one of the arrays.
  std::size_t part_size;
  const double*
      weights;  ///< [twin][twin][place in a part], with `weight_stride` places for each pair.
  std::size_t weight_stride;
};

void mix(const Mixing& mixing);

}  // namespace laserchorus
