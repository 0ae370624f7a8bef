#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "laserchorus/model/scenario.hpp"
#include "laserchorus/progress.hpp"
#include "laserchorus/recognition/control.hpp"
#include "laserchorus/recognition/matrix.hpp"

namespace laserchorus {

/// What a real network would have to do. The time to restore the prepared state is not counted.
struct HardwareCost {
  std::size_t runs = 0;
  double light_ns = 0;  ///< From the start of each run to its last sample, summed.
  std::size_t detector_samples = 0;

  HardwareCost& operator+=(const HardwareCost& other);
};

/// One pass through the lasers, or a control's stand-ins: `rows` rows of drives for each image go
/// in, and amplitudes come out row by row, then sample by sample, then laser by laser.
class LaserBank {
 public:
  LaserBank(const Settings& settings, std::size_t rows, Control control);

  const Scenario& scenario() const { return scenario_; }
  /// These three are for one image.
  std::size_t drive_count() const { return rows_ * scenario_.network.lasers.size(); }
  std::size_t reading_count() const;
  HardwareCost hardware_cost() const;

  /// An image's key decides its spontaneous emission.
  Matrix read(std::span<const double> drives, std::span<const std::uint64_t> keys,
              const Progress& progress = {}) const;
  /// The same readings, as relative changes from each laser's solitary amplitude.
  Matrix read_changes(std::span<const double> drives, std::span<const std::uint64_t> keys) const;

 private:
  Matrix through_lasers(std::span<const double> drives, std::span<const std::uint64_t> keys,
                        const Progress& progress) const;
  Matrix through_stand_ins(std::span<const double> drives) const;

  Scenario scenario_;
  Control control_;
  std::size_t rows_;
  std::size_t presentations_;  ///< The runs of one shot: one for each row, or one for them all.
  std::size_t shots_;
  std::vector<float> rest_amplitudes_;  ///< Of the lasers that are read; one photon if dark.
};

}  // namespace laserchorus
