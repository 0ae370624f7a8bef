#pragma once

#include <cstdint>
#include <optional>

#include "laserchorus/recognition/matrix.hpp"

namespace laserchorus {

/// A row of weights and an offset for each class.
struct Readout {
  Matrix weights;
  std::vector<float> offsets;
};

/// Fits a readout that gives 1 for a signature's class and 0 for the others. It keeps only sums, so
/// its memory does not grow with the number of signatures.
class LeastSquares {
 public:
  LeastSquares(std::size_t length, std::size_t class_count);

  /// Works across threads, with the same result for any number of them.
  void add(Matrix signatures, std::span<const std::uint32_t> classes);

  /// The penalty on the weights is relative to the signatures' mean variance. There is no result
  /// if it is too small to outweigh the rounding errors.
  std::optional<Readout> solve(double penalty) const;

  /// Each class's mean signature.
  Matrix class_means() const;

 private:
  std::vector<double> shifted_mean() const;

  /// Taken from every signature, so that single precision is spent on how they differ.
  std::vector<float> shift_;
  Matrix products_;  ///< Only the lower triangle.
  std::vector<std::vector<double>> class_sums_;
  std::vector<double> class_sizes_;
  double count_ = 0;
};

}  // namespace laserchorus
