#include "laserchorus/recognition/matrix.hpp"

#include <cblas.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace laserchorus {

// BLAS sums in another order at the ragged edge of a matrix, so it only ever gets whole tiles.
Matrix dot_products(const Matrix& left, const Matrix& right, std::size_t first, std::size_t count) {
  constexpr std::size_t kTileRows = 48;
  const auto length = static_cast<int>(left.columns);
  Matrix products{left.rows, count};
  Matrix tile{kTileRows, left.columns};
  Matrix tile_products{kTileRows, count};
  for (std::size_t row = 0; row < left.rows; row += kTileRows) {
    const std::size_t used = std::min(kTileRows, left.rows - row);
    std::copy_n(left[row].data(), used * left.columns, tile.values.data());
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, kTileRows, static_cast<int>(count), length,
                1, tile.values.data(), length, right[first].data(), length, 0,
                tile_products.values.data(), static_cast<int>(count));
    std::copy_n(tile_products.values.data(), used * count, products[row].data());
  }
  return products;
}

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
