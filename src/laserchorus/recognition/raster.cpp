#include "laserchorus/recognition/raster.hpp"

#include <algorithm>
#include <cmath>

namespace laserchorus {
namespace {

// Each filter works on whole rows, which vectorises, and is applied again to the transpose.
Raster transposed(const Raster& raster) {
  Raster result{raster.width, raster.height};
  for (std::size_t row = 0; row < raster.height; ++row) {
    for (std::size_t column = 0; column < raster.width; ++column) {
      result.at(column, row) = raster.at(row, column);
    }
  }
  return result;
}

/// Each new row is the mean of a band of old ones, at least one row high.
Raster resample_rows(const Raster& raster, double top, double span, std::size_t height,
                     bool zero_outside) {
  Raster result{height, raster.width};
  const double pitch = span / static_cast<double>(height);
  const double band = std::max(pitch, 1.0);
  for (std::size_t row = 0; row < height; ++row) {
    const double centre = top + (static_cast<double>(row) + 0.5) * pitch;
    const double from = std::max(centre - band / 2, 0.0);
    const double to = std::min(centre + band / 2, static_cast<double>(raster.height));
    for (auto source = static_cast<std::size_t>(from); static_cast<double>(source) < to; ++source) {
      const auto edge = static_cast<double>(source);
      const double overlap = std::max(std::min(edge + 1, to) - std::max(edge, from), 0.0);
      const auto weight = static_cast<float>(overlap / (zero_outside ? band : to - from));
      for (std::size_t column = 0; column < raster.width; ++column) {
        result.at(row, column) += weight * raster.at(source, column);
      }
    }
  }
  return result;
}

Raster resample_both_ways(const Raster& raster, const Region& region, std::size_t height,
                          std::size_t width, bool zero_outside) {
  const Raster rows = resample_rows(raster, region.top, region.height, height, zero_outside);
  return transposed(
      resample_rows(transposed(rows), region.left, region.width, width, zero_outside));
}

/// The reach doubles with each pass, so a wide window costs little more than a narrow one.
Raster brightest_in_rows(Raster raster, std::size_t radius) {
  Raster next = raster;
  for (std::size_t reach = 0; reach < radius;) {
    const std::size_t step = std::min(reach + 1, radius - reach);
    for (std::size_t row = 0; row < raster.height; ++row) {
      const float* above = &raster.at(row - std::min(row, step), 0);
      const float* below = &raster.at(std::min(row + step, raster.height - 1), 0);
      const float* here = &raster.at(row, 0);
      float* brightest = &next.at(row, 0);
      for (std::size_t column = 0; column < raster.width; ++column) {
        brightest[column] = std::max(std::max(above[column], below[column]), here[column]);
      }
    }
    std::swap(raster, next);
    reach += step;
  }
  return raster;
}

/// The result is transposed.
Raster brightest_nearby(Raster raster, std::size_t radius) {
  return brightest_in_rows(transposed(brightest_in_rows(std::move(raster), radius)), radius);
}

Patch flood(const Raster& raster, std::size_t seed, std::vector<char>& unvisited) {
  Patch patch{.pixels = {seed}};
  unvisited[seed] = 0;
  std::size_t top = raster.height, left = raster.width, bottom = 0, right = 0;
  for (std::size_t next = 0; next < patch.pixels.size(); ++next) {
    const std::size_t row = patch.pixels[next] / raster.width;
    const std::size_t column = patch.pixels[next] % raster.width;
    top = std::min(top, row);
    left = std::min(left, column);
    bottom = std::max(bottom, row + 1);
    right = std::max(right, column + 1);
    for (std::size_t y = row - (row > 0); y < std::min(row + 2, raster.height); ++y) {
      for (std::size_t x = column - (column > 0); x < std::min(column + 2, raster.width); ++x) {
        if (!unvisited[y * raster.width + x]) continue;
        unvisited[y * raster.width + x] = 0;
        patch.pixels.push_back(y * raster.width + x);
      }
    }
  }
  patch.bounds = {double(top), double(left), double(bottom - top), double(right - left)};
  patch.touches_edge = top == 0 || left == 0 || bottom == raster.height || right == raster.width;
  return patch;
}

}  // namespace

Raster resample(const Raster& raster, const Region& region, std::size_t height, std::size_t width) {
  return resample_both_ways(raster, region, height, width, true);
}

Raster resize(const Raster& raster, std::size_t height, std::size_t width) {
  if (raster.height == height && raster.width == width) return raster;
  const Region whole{0, 0, double(raster.height), double(raster.width)};
  return resample_both_ways(raster, whole, height, width, false);
}

Raster inverted(Raster raster) {
  for (float& value : raster.values) value = 1 - value;
  return raster;
}

Raster fill_dark_features(Raster raster, std::size_t radius) {
  return inverted(brightest_nearby(inverted(brightest_nearby(std::move(raster), radius)), radius));
}

Raster thicken(const Raster& mask, float radius) {
  Raster result{mask.height, mask.width};
  const auto reach = static_cast<std::size_t>(radius);
  for (std::size_t index = 0; index < mask.values.size(); ++index) {
    if (mask.values[index] <= 0.5F) continue;
    const std::size_t row = index / mask.width;
    const std::size_t column = index % mask.width;
    const std::size_t end = std::min(row + reach + 1, mask.height);
    for (std::size_t y = row - std::min(row, reach); y < end; ++y) {
      const float rise = static_cast<float>(y) - static_cast<float>(row);
      const auto half = static_cast<std::size_t>(std::sqrt(radius * radius - rise * rise));
      float* line = &result.at(y, 0);
      std::fill(line + column - std::min(column, half),
                line + std::min(column + half + 1, mask.width), 1.0F);
    }
  }
  return result;
}

float quantile(std::vector<float> values, double fraction) {
  const auto rank = static_cast<std::ptrdiff_t>(fraction * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), values.begin() + rank, values.end());
  return values[rank];
}

std::vector<Patch> find_patches(const Raster& raster, float threshold) {
  std::vector<char> unvisited(raster.values.size());
  std::transform(raster.values.begin(), raster.values.end(), unvisited.begin(),
                 [threshold](float value) { return value > threshold; });
  std::vector<Patch> patches;
  for (std::size_t index = 0; index < unvisited.size(); ++index) {
    if (unvisited[index]) patches.push_back(flood(raster, index, unvisited));
  }
  return patches;
}

}  // namespace laserchorus
