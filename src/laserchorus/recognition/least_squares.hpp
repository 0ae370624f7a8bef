#pragma once

#include <cstdint>
#include <optional>

#include "laserchorus/recognition/matrix.hpp"

namespace laserchorus {

/// Each signature's score for each row of weights.
Matrix read_out(const Matrix& signatures, const Matrix& weights, std::span<const float> offsets);

/// A row of weights and an offset for each class.
struct Readout {
  Matrix weights;
  std::vector<float> offsets;

  Matrix scores(const Matrix& signatures) const { return read_out(signatures, weights, offsets); }
};

/// Replaces each row b of `sides` by the x of S · x = b, where `factor` is the Cholesky factor of
/// S.
void solve_with(const Matrix& factor, Matrix& sides);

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

  /// The Cholesky factor of the signatures' scatter with that penalty, if there is one.
  std::optional<Matrix> factor(double penalty) const;

  double count() const { return count_; }
  std::vector<double> mean() const;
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
