#pragma once

#include "laserchorus/recognition/encoder.hpp"
#include "laserchorus/recognition/matrix.hpp"

namespace laserchorus {

/// Tidies an image, then weighs the 7 × 7 patch round each pixel with fixed masks: edges in eight
/// directions, and bright and dark lines in four. The values come pixel by pixel, mask by mask.
class PatchEncoder : public Encoder {
 public:
  static constexpr std::size_t kMasks = 16;

  PatchEncoder(const Settings& settings, std::size_t height, std::size_t width);
  std::size_t rows() const override { return layout_.rows_for(side_ * side_ * kMasks); }
  void encode(std::span<const float> image, std::span<double> drives) const override;

 private:
  DriveLayout layout_;
  Matrix masks_;  ///< A row for each pixel of a patch, and a column for each mask.
  bool straighten_;
  std::size_t side_, height_, width_;
};

}  // namespace laserchorus
