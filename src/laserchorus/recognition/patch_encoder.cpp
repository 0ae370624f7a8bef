#include "laserchorus/recognition/patch_encoder.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <numbers>
#include <numeric>

#include "laserchorus/recognition/frame.hpp"
#include "laserchorus/recognition/straightening.hpp"

namespace laserchorus {
namespace {

constexpr std::size_t kPatchReach = 3;
constexpr std::size_t kPatchSide = 2 * kPatchReach + 1;
constexpr std::size_t kPatchArea = kPatchSide * kPatchSide;

/// The first or second derivative of a Gaussian that is `across` by `along` pixels wide. It gives
/// 0 for a flat patch, and 1 for the patch of zeros and ones that suits it best.
std::array<double, kPatchArea> derivative_mask(int order, double angle, double across,
                                               double along) {
  std::array<double, kPatchArea> bell{};
  std::array<double, kPatchArea> mask{};
  for (std::size_t i = 0; i < kPatchArea; ++i) {
    const std::size_t row = i / kPatchSide;
    const double x = static_cast<double>(i % kPatchSide) - kPatchReach;
    const double y = static_cast<double>(row) - kPatchReach;
    const double u = (x * std::cos(angle) + y * std::sin(angle)) / across;
    const double v = (y * std::cos(angle) - x * std::sin(angle)) / along;
    bell[i] = std::exp(-(u * u + v * v) / 2);
    mask[i] = (order == 1 ? u : 1 - u * u) * bell[i];
  }
  const double excess =
      std::reduce(mask.begin(), mask.end()) / std::reduce(bell.begin(), bell.end());
  double positive = 0;
  for (std::size_t i = 0; i < kPatchArea; ++i) {
    mask[i] -= excess * bell[i];
    positive += std::max(mask[i], 0.0);
  }
  for (double& weight : mask) weight /= positive;
  return mask;
}

/// The second half is the negative of the first, as a laser answers mainly to one sign.
Matrix stroke_masks() {
  constexpr std::size_t kAngles = 4;
  Matrix masks{kPatchArea, PatchEncoder::kMasks};
  for (std::size_t mask = 0; mask < 2 * kAngles; ++mask) {
    const double angle = std::numbers::pi * static_cast<double>(mask % kAngles) / kAngles;
    const auto weights = mask < kAngles ? derivative_mask(1, angle, 0.75, 1.125)
                                        : derivative_mask(2, angle, 0.9, 1.8);
    for (std::size_t i = 0; i < kPatchArea; ++i) {
      masks[i][mask] = static_cast<float>(weights[i]);
      masks[i][mask + 2 * kAngles] = -masks[i][mask];
    }
  }
  return masks;
}

Matrix patches_of(const Raster& square) {
  const std::size_t side = square.width;
  Raster padded{side + 2 * kPatchReach, side + 2 * kPatchReach};
  for (std::size_t row = 0; row < side; ++row) {
    std::copy_n(&square.values[row * side], side, &padded.at(row + kPatchReach, kPatchReach));
  }
  Matrix patches{side * side, kPatchArea};
  float* next = patches.values.data();
  for (std::size_t row = 0; row < side; ++row) {
    for (std::size_t column = 0; column < side; ++column) {
      for (std::size_t line = 0; line < kPatchSide; ++line, next += kPatchSide) {
        // Unlike std::copy_n, this is inlined.
        std::memcpy(next, &padded.at(row + line, column), kPatchSide * sizeof(float));
      }
    }
  }
  return patches;
}

}  // namespace

PatchEncoder::PatchEncoder(const Settings& settings, std::size_t height, std::size_t width)
    : layout_(settings, settings.number("encoder.gain")),
      masks_(stroke_masks()),
      straighten_(settings.word("encoder.straighten") == "always"),
      side_(settings.integer("encoder.frame")),
      height_(height),
      width_(width) {}

void PatchEncoder::encode(std::span<const float> image, std::span<double> drives) const {
  const Raster square = tidied(framed(image, height_, width_, side_), straighten_);
  layout_.deal(product(patches_of(square), masks_.values).values, drives);
}

}  // namespace laserchorus
