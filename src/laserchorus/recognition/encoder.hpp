#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "laserchorus/settings/settings.hpp"

namespace laserchorus {

/// Turns an image into rows of drives.
class Encoder {
 public:
  virtual ~Encoder() = default;
  virtual std::size_t rows() const = 0;
  /// `drives` has `rows()` rows of one value for each laser, and arrives zeroed.
  virtual void encode(std::span<const float> image, std::span<double> drives) const = 0;
};

/// Whether `encoder.kind` is `patches`, whose signatures are pooled and mixed.
bool encodes_patches(const Settings& settings);

std::vector<std::size_t> driven_lasers(const Settings& settings);

/// Deals values out to the driven lasers in turn, row after row, as the drives
/// `encoder.offset + gain × value`.
class DriveLayout {
 public:
  DriveLayout(const Settings& settings, double gain);
  std::size_t driven_count() const { return driven_.size(); }
  std::size_t rows_for(std::size_t values) const { return (values - 1) / driven_.size() + 1; }
  void deal(std::span<const float> values, std::span<double> drives) const;

 private:
  std::vector<std::size_t> driven_;
  std::size_t lasers_;
  double gain_;
  double offset_;
};

/// The encoder that `encoder.kind` names, for images of this size.
std::unique_ptr<Encoder> make_encoder(const Settings& settings, std::size_t height,
                                      std::size_t width);

}  // namespace laserchorus
