#include "laserchorus/engine/recorder.hpp"

#include <cmath>

namespace laserchorus {

// The first interval of an integrating detector may reach back into the prepared state.
void Recorder::start(const Plan& plan, const Scenario& scenario) {
  plan_ = &plan;
  scenario_ = &scenario;
  sums_.clear();
  const Detector& detector = scenario.detector;
  if (!detector.integrating || detector.start_ns >= detector.sample_ns) return;
  const double before_ns = detector.sample_ns - detector.start_ns;
  const double share = before_ns / detector.sample_ns;
  sums_.resize(static_cast<std::size_t>(plan.taps) * plan.sample_fields);
  for (const std::size_t index : detector.lasers) {
    const Laser& laser = scenario.network.lasers[index];
    const LaserState prepared = start_state(laser);
    double* sum = &sums_[static_cast<std::size_t>(plan.tap[index]) * plan.sample_fields];
    sum[kIntensity] = share * std::norm(prepared.field);
    if (plan.sample_fields == 1) continue;
    const double turn = laser.detuning_rad_per_ns() * before_ns / 2;
    const std::complex<double> mean =
        prepared.field * std::polar(1.0, -turn) * (turn == 0 ? 1 : std::sin(turn) / turn);
    sum[kFieldX] = share * mean.real();
    sum[kFieldY] = share * mean.imag();
    sum[kCarriers] = share * (prepared.carriers - laser.threshold_carriers()) / kCarriersPerUnit;
  }
}

template <class T>
std::span<const double> Recorder::collect(const Stretch& stretch, const T* sums,
                                          std::size_t stride) {
  const std::size_t size = stretch.touched_samples * plan_->taps * plan_->sample_fields;
  if (sums_.size() < size) sums_.resize(size);
  for (std::size_t i = 0; i < size; ++i) sums_[i] += sums[i * stride];
  return finish<T>(stretch.finished_samples);
}

// Values are rounded to T, so that a file in that precision holds them exactly.
template <class T>
std::span<const double> Recorder::finish(std::size_t samples) {
  const Detector& detector = scenario_->detector;
  const std::size_t channels = detector.channels();
  const std::size_t fields = plan_->sample_fields;
  const std::size_t sums_per_sample = plan_->taps * fields;
  values_.resize(samples * channels);
  std::size_t channel = 0;
  for (const Quantity quantity : detector.quantities) {
    for (const std::size_t laser : detector.lasers) {
      const auto fill = [&](const auto& value_of) {
        const std::size_t first = plan_->tap[laser] * fields;
        for (std::size_t i = 0; i < samples; ++i) {
          values_[i * channels + channel] =
              static_cast<T>(value_of(&sums_[first + i * sums_per_sample]));
        }
      };
      if (quantity == Quantity::amplitude) {
        fill([](const double* sum) { return std::sqrt(static_cast<T>(sum[kIntensity])); });
      } else if (quantity == Quantity::intensity) {
        fill([](const double* sum) { return sum[kIntensity]; });
      } else if (quantity == Quantity::phase) {
        fill([](const double* sum) { return std::atan2(sum[kFieldY], sum[kFieldX]); });
      } else {
        const double threshold = scenario_->network.lasers[laser].threshold_carriers();
        fill([&](const double* sum) { return threshold + kCarriersPerUnit * sum[kCarriers]; });
      }
      ++channel;
    }
  }
  sums_.erase(sums_.begin(),
              sums_.begin() + static_cast<std::ptrdiff_t>(samples * sums_per_sample));
  return values_;
}

template std::span<const double> Recorder::collect(const Stretch&, const float*, std::size_t);
template std::span<const double> Recorder::collect(const Stretch&, const double*, std::size_t);

}  // namespace laserchorus
