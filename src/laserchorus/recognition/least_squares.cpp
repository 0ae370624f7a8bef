#include "laserchorus/recognition/least_squares.hpp"

#include <cblas.h>
#include <f77blas.h>

#include <algorithm>

#include "laserchorus/engine/parallel.hpp"

namespace laserchorus {
namespace {

/// Adds the products of the columns of `rows` to the lower triangle of `products`.
void add_column_products(const Matrix& rows, Matrix& products) {
  constexpr std::size_t kBand = 384;
  const auto length = static_cast<int>(rows.columns);
  const auto count = static_cast<int>(rows.rows);
  const float* all = rows.values.data();
  const auto add_band = [&](std::size_t begin, std::size_t end, const Progress&) {
    const auto band = static_cast<int>(end - begin);
    cblas_sgemm(CblasRowMajor, CblasTrans, CblasNoTrans, band, static_cast<int>(begin), count, 1,
                all + begin, length, all, length, 1, products[begin].data(), length);
    cblas_ssyrk(CblasRowMajor, CblasLower, CblasTrans, band, count, 1, all + begin, length, 1,
                &products[begin][begin], length);
  };
  parallel_slices(rows.columns, kBand, add_band);
}

}  // namespace

Matrix read_out(const Matrix& signatures, const Matrix& weights, std::span<const float> offsets) {
  Matrix scores = dot_products(signatures, weights, 0, weights.rows);
  for (std::size_t row = 0; row < scores.rows; ++row) {
    std::ranges::transform(scores[row], offsets, scores[row].begin(), std::plus());
  }
  return scores;
}

void solve_with(const Matrix& factor, Matrix& sides) {
  const auto length = static_cast<int>(factor.rows);
  for (const CBLAS_TRANSPOSE turn : {CblasTrans, CblasNoTrans}) {
    cblas_strsm(CblasRowMajor, CblasRight, CblasLower, turn, CblasNonUnit,
                static_cast<int>(sides.rows), length, 1, factor.values.data(), length,
                sides.values.data(), length);
  }
}

LeastSquares::LeastSquares(std::size_t length, std::size_t class_count)
    : products_{length, length},
      class_sums_(class_count, std::vector<double>(length)),
      class_sizes_(class_count) {}

void LeastSquares::add(Matrix signatures, std::span<const std::uint32_t> classes) {
  if (signatures.rows == 0) return;
  if (shift_.empty()) {
    const std::vector<float> shares(signatures.rows, 1 / static_cast<float>(signatures.rows));
    shift_ = product({1, signatures.rows, shares}, signatures.values).values;
  }
  for (std::size_t row = 0; row < signatures.rows; ++row) {
    const std::span<float> signature = signatures[row];
    std::vector<double>& sums = class_sums_[classes[row]];
    for (std::size_t i = 0; i < signature.size(); ++i) sums[i] += signature[i] -= shift_[i];
    ++class_sizes_[classes[row]];
    ++count_;
  }
  add_column_products(signatures, products_);
}

std::vector<double> LeastSquares::shifted_mean() const {
  std::vector<double> mean(shift_.size());
  for (const std::vector<double>& sums : class_sums_) {
    for (std::size_t i = 0; i < mean.size(); ++i) mean[i] += sums[i] / count_;
  }
  return mean;
}

std::vector<double> LeastSquares::mean() const {
  std::vector<double> mean = shifted_mean();
  std::ranges::transform(mean, shift_, mean.begin(), std::plus());
  return mean;
}

std::optional<Matrix> LeastSquares::factor(double penalty) const {
  const std::size_t length = shift_.size();
  const std::vector<double> mean = shifted_mean();
  Matrix scatter = products_;
  double variance = 0;
  for (std::size_t i = 0; i < length; ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      scatter[i][j] -= static_cast<float>(count_ * mean[i] * mean[j]);
    }
    variance += scatter[i][i] / static_cast<double>(length);
  }
  // Signatures that are all the same must still give a readout.
  const auto ridge = static_cast<float>(variance > 0 ? penalty * variance : 1);
  for (std::size_t i = 0; i < length; ++i) scatter[i][i] += ridge;

  auto side = static_cast<blasint>(length);
  blasint fault = 0;
  char triangle = 'U';  // To LAPACK, rows are columns.
  BLASFUNC(spotrf)(&triangle, &side, scatter.values.data(), &side, &fault);
  if (fault != 0) return std::nullopt;
  return scatter;
}

std::optional<Readout> LeastSquares::solve(double penalty) const {
  const std::optional<Matrix> lower = factor(penalty);
  if (!lower) return std::nullopt;
  const std::size_t length = shift_.size();
  const std::vector<double> mean = shifted_mean();
  Readout readout{{class_sums_.size(), length}};
  for (std::size_t index = 0; index < class_sums_.size(); ++index) {
    for (std::size_t i = 0; i < length; ++i) {
      readout.weights[index][i] =
          static_cast<float>(class_sums_[index][i] - class_sizes_[index] * mean[i]);
    }
  }
  solve_with(*lower, readout.weights);
  for (std::size_t index = 0; index < class_sums_.size(); ++index) {
    double offset = class_sizes_[index] / count_;
    for (std::size_t i = 0; i < length; ++i) {
      offset -= readout.weights[index][i] * (mean[i] + shift_[i]);
    }
    readout.offsets.push_back(static_cast<float>(offset));
  }
  return readout;
}

Matrix LeastSquares::class_means() const {
  Matrix means{class_sums_.size(), shift_.size()};
  for (std::size_t index = 0; index < means.rows; ++index) {
    for (std::size_t i = 0; i < means.columns; ++i) {
      means[index][i] = static_cast<float>(shift_[i] + class_sums_[index][i] / class_sizes_[index]);
    }
  }
  return means;
}

}  // namespace laserchorus
