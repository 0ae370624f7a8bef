#include "laserchorus/engine/photodiode.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numbers>
#include <optional>

#include "laserchorus/engine/random.hpp"

namespace laserchorus {
namespace {

constexpr std::int64_t kFineSampleFs = 2000;
// The filter forgets its start to a part in 20,000 over this many time constants.
constexpr double kSettlingTimes = 10;
constexpr std::uint64_t kDetectorNoiseKey = 0xD10DE;
constexpr double kFullTurn = 2 * std::numbers::pi;

double time_constant_ns(const Detector& detector) {
  return 1 / (kFullTurn * detector.bandwidth_ghz);
}

bool is_light_level(Quantity quantity) {
  return quantity == Quantity::amplitude || quantity == Quantity::intensity;
}

/// The ideal detector whose samples a real one is worked out from.
Detector ideal_source_of(const Detector& real) {
  Detector ideal = real;
  ideal.bandwidth_ghz = ideal.noise_photons = 0;
  std::ranges::replace(ideal.quantities, Quantity::amplitude, Quantity::intensity);
  if (real.bandwidth_ghz == 0) return ideal;
  const std::int64_t sample_fs = to_fs(real.sample_ns);
  const std::int64_t fine_fs = sample_fs / ((sample_fs - 1) / kFineSampleFs + 1);
  const double lead_ns =
      kSettlingTimes * time_constant_ns(real) + (real.integrating ? real.sample_ns : 0);
  const std::int64_t first_fs = to_fs(std::max(0.0, real.start_ns - lead_ns)) / fine_fs * fine_fs;
  const std::int64_t span_fs = to_fs(real.time_ns(real.samples - 1)) - first_fs;
  ideal.integrating = false;
  ideal.start_ns = static_cast<double>(first_fs) / kFsPerNs;
  ideal.sample_ns = static_cast<double>(fine_fs) / kFsPerNs;
  ideal.samples = std::max<std::int64_t>((span_fs + fine_fs - 1) / fine_fs, 1) + 1;
  return ideal;
}

/// Passes one run's fine samples through a first-order low-pass, exactly for a signal that is
/// straight between them, and reads the result at the real detector's times.
class LowPass {
 public:
  LowPass(const Detector& real, const Detector& fine)
      : real_(real),
        sample_fs_(to_fs(real.sample_ns)),
        fine_fs_(to_fs(fine.sample_ns)),
        due_fs_(to_fs(real.start_ns) - to_fs(fine.start_ns)) {
    const double fine_in_times = fine.sample_ns / time_constant_ns(real);
    approach_ = -std::expm1(-fine_in_times);
    follow_ = 1 - approach_ / fine_in_times;
  }

  /// Appends the readings that these fine samples complete.
  void take(std::span<const double> values, std::vector<double>& readings) {
    const std::size_t count = real_.channels();
    if (channels_.empty()) {
      begin(values.first(count));
      values = values.subspan(count);
    }
    for (; !values.empty(); values = values.subspan(count)) {
      for (std::size_t i = 0; i < count; ++i) step(channels_[i], values[i]);
      for (; due_fs_ <= fine_fs_ && read_ < real_.samples; due_fs_ += sample_fs_, ++read_) {
        for (Channel& channel : channels_) readings.push_back(read(channel));
      }
      if (real_.integrating) {
        for (Channel& channel : channels_) channel.area += area_until(channel, fine_fs_);
      }
      due_fs_ -= fine_fs_;
    }
  }

 private:
  struct Channel {
    Quantity quantity;
    double input, before, after;
    double area;  ///< From the start of the due sample's interval to that of this fine step.
  };

  // Up to t = 0 the light is steady.
  void begin(std::span<const double> values) {
    const auto before_fs = static_cast<double>(std::max<std::int64_t>(sample_fs_ - due_fs_, 0));
    for (std::size_t i = 0; i < values.size(); ++i) {
      channels_.push_back({real_.quantities[i / real_.lasers.size()], values[i], values[i],
                           values[i], values[i] * before_fs});
    }
  }

  void step(Channel& channel, double input) const {
    channel.before = channel.after;
    if (is_light_level(channel.quantity)) {
      channel.after +=
          approach_ * (channel.input - channel.after) + follow_ * (input - channel.input);
    } else if (channel.quantity == Quantity::phase) {
      channel.after += std::remainder(input - channel.input, kFullTurn);
    } else {
      channel.after = input;
    }
    channel.input = input;
  }

  double value_at(const Channel& channel, double into_fs) const {
    return channel.before +
           (channel.after - channel.before) * into_fs / static_cast<double>(fine_fs_);
  }

  /// The area under the part of this fine step that lies in the due sample's interval.
  double area_until(const Channel& channel, std::int64_t end_fs) const {
    const auto from =
        static_cast<double>(std::clamp<std::int64_t>(due_fs_ - sample_fs_, 0, end_fs));
    const auto to = static_cast<double>(end_fs);
    return (to - from) * value_at(channel, (from + to) / 2);
  }

  double read(Channel& channel) const {
    double value = value_at(channel, static_cast<double>(due_fs_));
    if (real_.integrating) {
      value = (channel.area + area_until(channel, due_fs_)) / static_cast<double>(sample_fs_);
      channel.area = 0;
    }
    return channel.quantity == Quantity::phase ? std::remainder(value, kFullTurn) : value;
  }

  const Detector& real_;
  std::int64_t sample_fs_, fine_fs_;
  std::int64_t due_fs_;  ///< From the start of the fine step to the next reading.
  double approach_, follow_;
  std::size_t read_ = 0;
  std::vector<Channel> channels_;
};

/// The noise depends on the run, the laser and the sample, and not on what else is recorded.
void add_detector_noise(const Run& run, std::size_t laser, std::size_t first_sample,
                        std::span<double> readings, std::size_t stride) {
  std::array<float, 64> draws;
  const std::uint64_t key = mix_key(mix_key(run.noise_key, kDetectorNoiseKey), laser);
  for (std::size_t i = 0, sample = first_sample; i < readings.size(); i += stride, ++sample) {
    if (i == 0 || sample % draws.size() == 0) {
      fill_gaussian(run.scenario->solver.seed, mix_key(key, sample / draws.size()), draws);
    }
    readings[i] += run.scenario->detector.noise_photons * draws[sample % draws.size()];
  }
}

/// Adds the noise, and turns intensities back into the quantities that were asked for.
void finish_readings(const Run& run, std::size_t first_sample, std::span<double> readings) {
  const Detector& detector = run.scenario->detector;
  const std::size_t channels = detector.channels();
  for (std::size_t channel = 0; channel < channels; ++channel) {
    const Quantity quantity = detector.quantities[channel / detector.lasers.size()];
    if (!is_light_level(quantity)) continue;
    if (detector.noise_photons > 0) {
      add_detector_noise(run, detector.lasers[channel % detector.lasers.size()], first_sample,
                         readings.subspan(channel), channels);
    }
    for (std::size_t i = channel; i < readings.size(); i += channels) {
      const double intensity = std::max(readings[i], 0.0);
      readings[i] = quantity == Quantity::amplitude ? std::sqrt(intensity) : intensity;
    }
  }
  if (run.scenario->solver.precision() == Precision::float32) {
    for (double& reading : readings) reading = static_cast<float>(reading);
  }
}

}  // namespace

bool has_photodiodes(std::span<const Run> runs) {
  return std::ranges::any_of(runs,
                             [](const Run& run) { return !run.scenario->detector.is_ideal(); });
}

void simulate_with_photodiodes(std::span<const Run> runs, const SampleSink& sink,
                               const Progress& progress) {
  std::map<const Scenario*, Scenario> ideal_of;
  std::vector<Run> ideal_runs(runs.begin(), runs.end());
  for (Run& run : ideal_runs) {
    if (run.scenario->detector.is_ideal()) continue;
    const auto [entry, is_new] = ideal_of.try_emplace(run.scenario, *run.scenario);
    if (is_new) {
      validate(*run.scenario);
      entry->second.detector = ideal_source_of(run.scenario->detector);
    }
    run.scenario = &entry->second;
  }

  struct Chain {
    std::optional<LowPass> filter;
    std::size_t delivered = 0;
  };
  std::vector<Chain> chains(runs.size());
  const auto detect = [&](std::size_t run, std::size_t first, std::span<const double> values) {
    const Detector& detector = runs[run].scenario->detector;
    if (detector.is_ideal()) return sink(run, first, values);
    Chain& chain = chains[run];
    if (first == 0) chain.delivered = 0;
    std::vector<double> readings;
    if (detector.bandwidth_ghz > 0) {
      if (first == 0) chain.filter.emplace(detector, ideal_runs[run].scenario->detector);
      chain.filter->take(values, readings);
    } else {
      readings.assign(values.begin(), values.end());
    }
    if (readings.empty()) return;
    finish_readings(runs[run], chain.delivered, readings);
    sink(run, chain.delivered, readings);
    chain.delivered += readings.size() / detector.channels();
  };
  simulate(ideal_runs, detect, progress);
}

}  // namespace laserchorus
