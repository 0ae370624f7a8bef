#pragma once

#include <cstddef>
#include <memory>
#include <span>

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

/// The encoder that `encoder.kind` names, for images of this size.
std::unique_ptr<Encoder> make_encoder(const Settings& settings, std::size_t height,
                                      std::size_t width);

}  // namespace laserchorus
