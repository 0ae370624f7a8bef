#pragma once

#include <optional>

#include "laserchorus/recognition/encoder.hpp"
#include "laserchorus/recognition/laser_bank.hpp"

namespace laserchorus {

/// Makes signatures from the readings of the patches encoder. It averages each mask's readings
/// over a grid of cells, then sends random mixtures of those through the lasers for a second pass.
/// A signature is the cells followed by the second readings. Nothing here is fitted.
class Pooling {
 public:
  Pooling(const Settings& settings, Control control);

  std::size_t frame() const { return frame_; }
  std::size_t pooled_length() const { return mixtures_.columns; }
  std::size_t length() const { return pooled_length() + mixtures_.rows; }
  /// Of the second pass.
  HardwareCost hardware_cost() const { return bank_ ? bank_->hardware_cost() : HardwareCost{}; }

  /// One image's readings, as changes from rest, into `pooled_length()` values.
  void pool(std::span<const float> changes, std::span<float> pooled) const;
  /// Completes the signatures. Each row of `pooled` has its image's key.
  Matrix with_mixtures(Matrix pooled, std::span<const std::uint64_t> keys) const;

 private:
  std::size_t frame_;
  Matrix windows_;   ///< Along one side: a row for each cell, and a column for each pixel.
  Matrix mixtures_;  ///< A row of weights for each.
  DriveLayout layout_;
  std::optional<LaserBank> bank_;
};

}  // namespace laserchorus
