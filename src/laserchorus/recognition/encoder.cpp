#include "laserchorus/recognition/encoder.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "laserchorus/recognition/patch_encoder.hpp"

namespace laserchorus {
namespace {

/// The paper's encoding: with D driven lasers, the j-th gets columns j, j + D, j + 2D and so on,
/// each from top to bottom. Blank columns pad the last group.
///
/// Multiplexed, each row comes once for each row of a Hadamard matrix, and the j-th laser takes
/// its signs from column j + 1. One detector sees only a sum, but the sums then hold every pixel.
class ColumnEncoder : public Encoder {
 public:
  ColumnEncoder(const Settings& settings, std::size_t height, std::size_t width)
      : layout_(settings, settings.number("encoder.gain")),
        patterns_(settings.flag("encoder.multiplexed") ? std::bit_ceil(layout_.driven_count() + 1)
                                                       : 1),
        height_(height),
        width_(width) {}

  std::size_t rows() const override { return layout_.rows_for(width_) * height_ * patterns_; }

  void encode(std::span<const float> image, std::span<double> drives) const override {
    const std::size_t driven = layout_.driven_count();
    Matrix values{rows(), driven};
    for (std::size_t x = 0; x < width_; ++x) {
      const std::size_t first_row = x / driven * height_;
      const std::size_t laser = x % driven;
      for (std::size_t pattern = 0; pattern < patterns_; ++pattern) {
        const float sign = std::popcount(pattern & (laser + 1)) % 2 == 0 ? 1 : -1;
        for (std::size_t y = 0; y < height_; ++y) {
          values[(first_row + y) * patterns_ + pattern][laser] = sign * image[y * width_ + x];
        }
      }
    }
    layout_.deal(values.values, drives);
  }

 private:
  DriveLayout layout_;
  std::size_t patterns_, height_, width_;
};

}  // namespace

bool encodes_patches(const Settings& settings) {
  return settings.word("encoder.kind") == "patches";
}

std::vector<std::size_t> driven_lasers(const Settings& settings) {
  std::vector<std::size_t> lasers = settings.laser_indices("encoder.lasers");
  if (!lasers.empty()) return lasers;
  const std::size_t undriven = encodes_patches(settings) ? 0 : 1;
  lasers.resize(std::max<std::size_t>(settings.laser_count() - undriven, 1));
  std::iota(lasers.begin(), lasers.end(), 0);
  return lasers;
}

DriveLayout::DriveLayout(const Settings& settings, double gain)
    : driven_(driven_lasers(settings)),
      lasers_(settings.laser_count()),
      gain_(gain),
      offset_(settings.number("encoder.offset")) {}

void DriveLayout::deal(std::span<const float> values, std::span<double> drives) const {
  for (double* row = drives.data(); !values.empty(); row += lasers_) {
    const std::size_t count = std::min(driven_.size(), values.size());
    for (std::size_t i = 0; i < count; ++i) row[driven_[i]] = offset_ + gain_ * values[i];
    values = values.subspan(count);
  }
}

std::unique_ptr<Encoder> make_encoder(const Settings& settings, std::size_t height,
                                      std::size_t width) {
  if (encodes_patches(settings)) return std::make_unique<PatchEncoder>(settings, height, width);
  return std::make_unique<ColumnEncoder>(settings, height, width);
}

}  // namespace laserchorus
