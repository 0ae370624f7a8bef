#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "laserchorus/model/scenario.hpp"
#include "laserchorus/progress.hpp"
#include "laserchorus/recognition/encoder.hpp"
#include "laserchorus/recognition/images.hpp"
#include "laserchorus/recognition/matrix.hpp"

namespace laserchorus {

/// An image gets other spontaneous emission as a reference than as a test image.
enum class Role { reference, test };

/// What stands in for the lasers in a no-laser control.
enum class Control { none, row_sums, pixels };

/// A key that depends on the pixels alone.
std::uint64_t key_of_image(std::span<const float> image);

/// Shows images to the network, and joins the detector's amplitudes into their signatures: row by
/// row of the drives, then sample by sample, then laser by laser.
class SignatureMeter {
 public:
  SignatureMeter(const Settings& settings, std::size_t height, std::size_t width,
                 Control control = Control::none);

  std::size_t length() const;
  /// How many images are worth measuring in one call.
  std::size_t slice_size() const;
  const Encoder& encoder() const { return *encoder_; }
  /// What each run of an image simulates.
  const Scenario& scenario() const { return scenario_; }
  std::size_t runs_per_image() const { return presentations_ * shots_; }

  /// `pixels` holds whole images. Its memory grows with their number, so pass about a slice.
  Matrix measure(std::span<const float> pixels, Role role, const Progress& progress = {}) const;

  /// Any number of images, across threads.
  Matrix measure_all(const Images& images, Role role, const Progress& progress = {}) const;

 private:
  std::vector<double> drives_of(std::span<const float> pixels) const;
  Matrix through_lasers(std::span<const float> pixels, Role role, const Progress& progress) const;
  Matrix row_sums(std::span<const float> pixels) const;

  std::shared_ptr<const Encoder> encoder_;
  Scenario scenario_;
  Control control_;
  std::size_t area_;
  std::size_t presentations_;  ///< The runs of one shot: one for each row, or one for them all.
  std::size_t shots_;
};

}  // namespace laserchorus
