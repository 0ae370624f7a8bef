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

}  // namespace laserchorus
