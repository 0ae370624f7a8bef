#include "laserchorus/recognition/frame.hpp"

#include <algorithm>
#include <cmath>

#include "laserchorus/recognition/matrix.hpp"

namespace laserchorus {

Raster framed(std::span<const float> image, std::size_t height, std::size_t width,
              std::size_t side) {
  Raster raster{height, width, {image.begin(), image.end()}};
  if (height == side && width == side) return raster;
  return resize(raster, side, side);
}

Raster warped(const Raster& raster, const Affine& source) {
  // A blank border spares the four neighbours a test each.
  Raster bordered{raster.height + 2, raster.width + 2};
  for (std::size_t row = 0; row < raster.height; ++row) {
    std::copy_n(&raster.values[row * raster.width], raster.width, &bordered.at(row + 1, 1));
  }
  const float middle_x = static_cast<float>(raster.width + 1) / 2;
  const float middle_y = static_cast<float>(raster.height + 1) / 2;
  Raster result{raster.height, raster.width};
  for (std::size_t row = 0; row < raster.height; ++row) {
    const float y = static_cast<float>(row + 1) - middle_y;
    for (std::size_t column = 0; column < raster.width; ++column) {
      const float x = static_cast<float>(column + 1) - middle_x;
      const float from_x = source.x_per_x * x + source.x_per_y * y + source.x_shift + middle_x;
      const float from_y = source.y_per_x * x + source.y_per_y * y + source.y_shift + middle_y;
      const bool inside =
          from_x > 0 && from_x < 2 * middle_x && from_y > 0 && from_y < 2 * middle_y;
      if (!inside) continue;
      const auto left = static_cast<std::size_t>(from_x);
      const auto top = static_cast<std::size_t>(from_y);
      const auto along = [&](std::size_t line) {
        const float start = bordered.at(line, left);
        return start + (from_x - static_cast<float>(left)) * (bordered.at(line, left + 1) - start);
      };
      const float upper = along(top);
      result.at(row, column) =
          upper + (from_y - static_cast<float>(top)) * (along(top + 1) - upper);
    }
  }
  return result;
}

Raster blurred(const Raster& square, float width) {
  const std::size_t side = square.width;
  const std::size_t reach = std::min(static_cast<std::size_t>(4 * width) + 1, side - 1);
  std::vector<float> bell(side);
  float total = -1;  // The middle is counted twice below.
  for (std::size_t distance = 0; distance <= reach; ++distance) {
    bell[distance] = std::exp(-static_cast<float>(distance * distance) / (2 * width * width));
    total += 2 * bell[distance];
  }
  Matrix blur{side, side};
  for (std::size_t row = 0; row < side; ++row) {
    for (std::size_t column = 0; column < side; ++column) {
      blur[row][column] = bell[std::max(row, column) - std::min(row, column)] / total;
    }
  }
  return {side, side, product(product(blur, square.values), blur.values).values};
}

float noise_level(const Raster& raster) {
  // The diagonal difference of a 2 × 2 block is twice the noise, and nearly blind to strokes.
  constexpr float kMedianOfUnitGaussian = 0.6745F;
  std::vector<float> details;
  details.reserve(raster.values.size());
  for (std::size_t row = 1; row < raster.height; ++row) {
    for (std::size_t column = 1; column < raster.width; ++column) {
      details.push_back(std::abs(raster.at(row, column) - raster.at(row, column - 1) -
                                 raster.at(row - 1, column) + raster.at(row - 1, column - 1)));
    }
  }
  return quantile(std::move(details), 0.5) / (2 * kMedianOfUnitGaussian);
}

Raster denoised(Raster square, float noise) {
  constexpr float kTexture = 0.08F;  // Detail up to this level is more likely part of the image.
  if (noise <= kTexture) return square;
  const float strength = std::min((noise - kTexture) / (0.5F - kTexture), 1.0F);
  const float black = 0.18F * strength;
  const float white = 1 - 0.22F * strength;
  square = blurred(square, 0.3F + 0.25F * strength + 0.55F * noise);
  for (float& value : square.values) {
    value = std::clamp((value - black) / (white - black), 0.0F, 1.0F);
  }
  return square;
}

}  // namespace laserchorus
