#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "laserchorus/recognition/encoder.hpp"
#include "laserchorus/recognition/images.hpp"
#include "laserchorus/recognition/laser_bank.hpp"

namespace laserchorus {

/// An image gets other spontaneous emission as a reference than as a test image.
enum class Role { reference, test };

class Pooling;

/// A key that depends on the pixels alone.
std::uint64_t key_of_image(std::span<const float> image);

/// Shows images to the network, and joins the detector's amplitudes into their signatures: row by
/// row of the drives, then sample by sample, then laser by laser. The readings of the
/// patches encoder go through `Pooling` instead.
class SignatureMeter {
 public:
  SignatureMeter(const Settings& settings, std::size_t height, std::size_t width,
                 Control control = Control::none);

  std::size_t length() const;
  /// How many images are worth measuring in one call.
  std::size_t slice_size() const;
  const Encoder& encoder() const { return *encoder_; }
  /// What each run of an image simulates.
  const Scenario& scenario() const { return bank_.scenario(); }
  /// For one image.
  HardwareCost hardware_cost() const;

  /// `pixels` holds whole images. Its memory grows with their number, so pass about a slice.
  Matrix measure(std::span<const float> pixels, Role role, const Progress& progress = {}) const;

  /// Any number of images, across threads.
  Matrix measure_all(const Images& images, Role role, const Progress& progress = {}) const;

 private:
  std::size_t images_at_once() const;
  std::vector<double> drives_of(std::span<const float> pixels) const;
  Matrix pooled(std::span<const float> pixels, std::span<const std::uint64_t> keys) const;
  Matrix plain_pixels(std::span<const float> pixels) const;
  Matrix row_sums(std::span<const float> pixels) const;

  std::shared_ptr<const Encoder> encoder_;
  LaserBank bank_;
  std::shared_ptr<const Pooling> pooling_;  ///< Only for patches.
  Control control_;
  std::size_t height_, width_, area_;
};

}  // namespace laserchorus
