#include "laserchorus/recognition/laser_bank.hpp"

#include <algorithm>
#include <cmath>

#include "laserchorus/engine/random.hpp"
#include "laserchorus/engine/simulate.hpp"
#include "laserchorus/recognition/encoder.hpp"

namespace laserchorus {
namespace {

/// A stand-in's relative change for each /ns of injection: about that of a laser in a short run.
constexpr double kStandInSlopeNs = 0.006;

bool is_streamed(const Settings& settings) {
  return settings.word("encoder.presentation") == "streamed";
}

std::vector<std::size_t> read_lasers(const Settings& settings) {
  std::vector<std::size_t> lasers = settings.laser_indices("signature.lasers");
  if (!lasers.empty()) return lasers;
  if (encodes_patches(settings)) return driven_lasers(settings);
  return {settings.laser_count() - 1};
}

Scenario scenario_for_rows(const Settings& settings, std::size_t rows) {
  Scenario scenario = scenario_from(settings);
  Detector& detector = scenario.detector;
  detector.lasers = read_lasers(settings);
  detector.quantities = {Quantity::intensity};
  detector.samples = settings.integer("signature.samples");
  if (is_streamed(settings)) {
    detector.sample_ns = scenario.modulator.hold_ns / static_cast<double>(detector.samples);
    detector.samples *= rows;
  } else {
    detector.sample_ns = settings.number("signature.sample_ns");
    scenario.modulator.hold_ns = HUGE_VAL;
  }
  detector.start_ns = scenario.modulator.start_ns + settings.number("signature.window_start_ns") +
                      detector.sample_ns;
  validate(scenario);
  return scenario;
}

}  // namespace

HardwareCost& HardwareCost::operator+=(const HardwareCost& other) {
  runs += other.runs;
  light_ns += other.light_ns;
  detector_samples += other.detector_samples;
  return *this;
}

LaserBank::LaserBank(const Settings& settings, std::size_t rows, Control control)
    : scenario_(scenario_for_rows(settings, rows)),
      control_(control),
      rows_(rows),
      presentations_(is_streamed(settings) ? 1 : rows),
      shots_(settings.integer("signature.shots")) {
  for (const std::size_t laser : scenario_.detector.lasers) {
    const double amplitude = std::abs(solitary_state(scenario_.network.lasers[laser]).field);
    rest_amplitudes_.push_back(static_cast<float>(std::max(amplitude, 1.0)));
  }
}

std::size_t LaserBank::reading_count() const {
  const Detector& detector = scenario_.detector;
  return detector.channels() *
         (control_ == Control::none ? presentations_ * detector.samples : rows_);
}

HardwareCost LaserBank::hardware_cost() const {
  const Detector& detector = scenario_.detector;
  const std::size_t runs = presentations_ * shots_;
  return {runs, static_cast<double>(runs) * detector.time_ns(detector.samples - 1),
          runs * detector.samples * detector.channels()};
}

Matrix LaserBank::read(std::span<const double> drives, std::span<const std::uint64_t> keys,
                       const Progress& progress) const {
  return control_ == Control::none ? through_lasers(drives, keys, progress)
                                   : through_stand_ins(drives);
}

Matrix LaserBank::read_changes(std::span<const double> drives,
                               std::span<const std::uint64_t> keys) const {
  Matrix readings = read(drives, keys);
  for (auto value = readings.values.begin(); value != readings.values.end();) {
    for (const float rest : rest_amplitudes_) {
      *value = *value / rest - 1;
      ++value;
    }
  }
  return readings;
}

Matrix LaserBank::through_lasers(std::span<const double> drives,
                                 std::span<const std::uint64_t> keys,
                                 const Progress& progress) const {
  const std::size_t drive_size = drive_count() / presentations_;
  std::vector<Run> runs;
  runs.reserve(keys.size() * presentations_ * shots_);
  for (std::size_t image = 0; image < keys.size(); ++image) {
    for (std::size_t row = 0; row < presentations_; ++row) {
      const auto drive = drives.subspan((image * presentations_ + row) * drive_size, drive_size);
      for (std::size_t shot = 0; shot < shots_; ++shot) {
        runs.push_back({&scenario_, drive, mix_key(mix_key(keys[image], row), shot)});
      }
    }
  }

  const std::size_t channels = scenario_.detector.channels();
  const std::size_t readings = reading_count() / presentations_;
  std::vector<float> intensities(runs.size() * readings);
  const auto keep = [&](std::size_t run, std::size_t first, std::span<const double> values) {
    std::ranges::copy(values, &intensities[run * readings + first * channels]);
  };
  simulate(runs, keep, progress);

  Matrix amplitudes{keys.size(), reading_count()};
  for (std::size_t run = 0; run < runs.size(); ++run) {
    float* sums = &amplitudes.values[run / shots_ * readings];
    for (std::size_t i = 0; i < readings; ++i) sums[i] += intensities[run * readings + i];
  }
  for (float& value : amplitudes.values) value = std::sqrt(value / static_cast<float>(shots_));
  return amplitudes;
}

Matrix LaserBank::through_stand_ins(std::span<const double> drives) const {
  const auto& [lasers, links] = scenario_.network;
  const bool at_source = scenario_.modulator.modulation == Modulation::source;
  const double lowest = control_ == Control::rectifier ? 0 : -HUGE_VAL;
  Matrix amplitudes{drives.size() / drive_count(), reading_count()};
  auto amplitude = amplitudes.values.begin();
  std::vector<double> received(lasers.size());
  for (std::size_t row = 0; row < drives.size(); row += lasers.size()) {
    std::ranges::fill(received, 0.0);
    for (const Link& link : links) {
      const double drive = drives[row + (at_source ? link.from : link.to)];
      received[link.to] += link.strength_per_ns * scenario_.modulator.weight(drive);
    }
    for (std::size_t i = 0; i < rest_amplitudes_.size(); ++i) {
      const double injection = std::max(received[scenario_.detector.lasers[i]], lowest);
      *amplitude++ = static_cast<float>(rest_amplitudes_[i] * (1 + kStandInSlopeNs * injection));
    }
  }
  return amplitudes;
}

}  // namespace laserchorus
