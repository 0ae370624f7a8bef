#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace laserchorus {

/// Numbers row by row: signatures, or scores, with a row for each image.
struct Matrix {
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::vector<float> values = std::vector<float>(rows * columns);

  std::span<const float> operator[](std::size_t row) const {
    return std::span(values).subspan(row * columns, columns);
  }
  std::span<float> operator[](std::size_t row) {
    return std::span(values).subspan(row * columns, columns);
  }
};

/// The dot product of each row of `left` with each of `count` rows of `right`, from `first` on.
/// It runs on the calling thread, and a row's products do not depend on the rows around it.
Matrix dot_products(const Matrix& left, const Matrix& right, std::size_t first, std::size_t count);

/// `left` times the matrix whose `left.columns` rows lie in `right`, on the calling thread.
Matrix product(const Matrix& left, std::span<const float> right);

float dot(std::span<const float> left, std::span<const float> right);

/// Takes away the mean and scales to length 1, so that the dot product of two such vectors is their
/// correlation. A vector not much longer than `floor` stays short, and a flat one becomes 0.
void standardise(std::span<float> values, double floor = 0);

}  // namespace laserchorus
