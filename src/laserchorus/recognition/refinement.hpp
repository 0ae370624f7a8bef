#pragma once

#include "laserchorus/recognition/least_squares.hpp"

namespace laserchorus {

/// Moves a least-squares readout towards the one with the least cross-entropy, which spends itself
/// on the doubtful examples alone. Each example is seen once, so none is kept.
class Refinement {
 public:
  /// `fit` made `start`, and its scatter sets the direction of each step.
  Refinement(const LeastSquares& fit, Readout start);

  /// Takes one step. The examples should come in a random order, a few thousand at a time.
  void add(const Matrix& signatures, std::span<const std::uint32_t> classes);

  /// An average over the steps, in which the later ones count for more.
  const Readout& readout() const { return average_; }

 private:
  Matrix factor_;
  std::vector<double> mean_;
  double count_;
  Readout latest_, average_;
  float steps_ = 0;
};

}  // namespace laserchorus
