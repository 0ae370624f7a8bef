#include "laserchorus/recognition/matrix.hpp"

#include <cblas.h>

#include <cmath>
#include <numeric>

namespace laserchorus {

Matrix product(const Matrix& left, std::span<const float> right) {
  Matrix result{left.rows, right.size() / left.columns};
  const auto inner = static_cast<int>(left.columns);
  const auto columns = static_cast<int>(result.columns);
  cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, static_cast<int>(left.rows), columns,
              inner, 1, left.values.data(), inner, right.data(), columns, 0, result.values.data(),
              columns);
  return result;
}

float dot(std::span<const float> left, std::span<const float> right) {
  return std::transform_reduce(left.begin(), left.end(), right.begin(), 0.0F);
}

void standardise(std::span<float> values, double floor) {
  const double mean =
      std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
  double squares = floor * floor;
  for (const float value : values) squares += (value - mean) * (value - mean);
  const double scale = squares > 0 ? 1 / std::sqrt(squares) : 0;
  for (float& value : values) value = static_cast<float>((value - mean) * scale);
}

}  // namespace laserchorus
