#include "laserchorus/recognition/matrix.hpp"

#include <cblas.h>

#include <algorithm>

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

}  // namespace laserchorus
