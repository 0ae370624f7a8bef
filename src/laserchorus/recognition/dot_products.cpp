// BLAS sums a row's products in an order that depends on the row's place in the matrix, which would
// let an image's neighbours change its score. Here each row has a lane, and every sum runs in
// order.

#include <hwy/aligned_allocator.h>

#include <algorithm>

#include "laserchorus/recognition/matrix.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "laserchorus/recognition/dot_products.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();

namespace laserchorus::HWY_NAMESPACE {

using FloatLanes = hwy::HWY_NAMESPACE::ScalableTag<float>;
constexpr std::size_t kFloatLanes = hwy::HWY_NAMESPACE::MaxLanes(FloatLanes());
// Twelve sums, three vectors of the tile and one factor fill AVX2's sixteen registers.
constexpr std::size_t kTileVectors = 3;
constexpr std::size_t kTileRows = kTileVectors * kFloatLanes;
constexpr std::size_t kFactorRows = 4;

/// `tile` holds `kTileRows` rows, column by column. `sums` gets their products with each factor.
void multiply_tile(const float* tile, const float* const* factors, std::size_t length,
                   float* sums) {
  namespace hn = hwy::HWY_NAMESPACE;
  const FloatLanes tag;
  constexpr std::size_t kSums = kFactorRows * kTileVectors;
  hn::Vec<FloatLanes> totals[kSums];
#pragma GCC unroll 12
  for (auto& total : totals) total = hn::Zero(tag);
  for (std::size_t k = 0; k < length; ++k, tile += kTileRows) {
#pragma GCC unroll 12
    for (std::size_t i = 0; i < kSums; ++i) {
      totals[i] = hn::MulAdd(hn::Load(tag, tile + i % kTileVectors * kFloatLanes),
                             hn::Set(tag, factors[i / kTileVectors][k]), totals[i]);
    }
  }
#pragma GCC unroll 12
  for (std::size_t i = 0; i < kSums; ++i) hn::StoreU(totals[i], tag, sums + i * kFloatLanes);
}

void fill_dot_products(const Matrix& left, const Matrix& right, std::size_t first,
                       Matrix& products) {
  const auto tile = hwy::AllocateAligned<float>(left.columns * kTileRows);
  for (std::size_t top = 0; top < left.rows; top += kTileRows) {
    const std::size_t used = std::min(kTileRows, left.rows - top);
    for (std::size_t lane = 0; lane < kTileRows; ++lane) {
      const float* row = left[top + std::min(lane, used - 1)].data();
      for (std::size_t k = 0; k < left.columns; ++k) tile[k * kTileRows + lane] = row[k];
    }
    for (std::size_t column = 0; column < products.columns; column += kFactorRows) {
      const std::size_t wanted = std::min(kFactorRows, products.columns - column);
      const float* factors[kFactorRows];
      for (std::size_t i = 0; i < kFactorRows; ++i) {
        factors[i] = right[first + column + std::min(i, wanted - 1)].data();
      }
      float sums[kFactorRows * kTileRows];
      multiply_tile(tile.get(), factors, left.columns, sums);
      for (std::size_t lane = 0; lane < used; ++lane) {
        float* into = &products[top + lane][column];
        for (std::size_t i = 0; i < wanted; ++i) into[i] = sums[i * kTileRows + lane];
      }
    }
  }
}

}  // namespace laserchorus::HWY_NAMESPACE

HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace laserchorus {

HWY_EXPORT(fill_dot_products);

Matrix dot_products(const Matrix& left, const Matrix& right, std::size_t first, std::size_t count) {
  Matrix products{left.rows, count};
  HWY_DYNAMIC_DISPATCH(fill_dot_products)(left, right, first, products);
  return products;
}

}  // namespace laserchorus
#endif
