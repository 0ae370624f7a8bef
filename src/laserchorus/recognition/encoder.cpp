#include "laserchorus/recognition/encoder.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

namespace laserchorus {
namespace {

std::vector<std::size_t> driven_lasers(const Settings& settings) {
  std::vector<std::size_t> lasers = settings.laser_indices("encoder.lasers");
  if (!lasers.empty()) return lasers;
  lasers.resize(std::max<std::size_t>(settings.laser_count() - 1, 1));
  std::iota(lasers.begin(), lasers.end(), 0);
  return lasers;
}

/// The paper's encoding: with D driven lasers, the j-th gets columns j, j + D, j + 2D and so on,
/// each from top to bottom. Blank columns pad the last group.
class ColumnEncoder : public Encoder {
 public:
  ColumnEncoder(const Settings& settings, std::size_t height, std::size_t width)
      : driven_(driven_lasers(settings)),
        lasers_(settings.laser_count()),
        height_(height),
        width_(width) {}

  std::size_t rows() const override {
    return (width_ + driven_.size() - 1) / driven_.size() * height_;
  }

  void encode(std::span<const float> image, std::span<double> drives) const override {
    for (std::size_t x = 0; x < width_; ++x) {
      const std::size_t first_row = x / driven_.size() * height_;
      const std::size_t laser = driven_[x % driven_.size()];
      for (std::size_t y = 0; y < height_; ++y) {
        drives[(first_row + y) * lasers_ + laser] = image[y * width_ + x];
      }
    }
  }

 private:
  std::vector<std::size_t> driven_;
  std::size_t lasers_, height_, width_;
};

}  // namespace

std::unique_ptr<Encoder> make_encoder(const Settings& settings, std::size_t height,
                                      std::size_t width) {
  return std::make_unique<ColumnEncoder>(settings, height, width);
}

}  // namespace laserchorus
