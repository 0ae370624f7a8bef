#pragma once

#include <array>
#include <complex>
#include <span>
#include <vector>

#include "laserchorus/model/scenario.hpp"

namespace laserchorus {

/// The model's equations as they are printed, under classical RK4 with a cubic history. It shares
/// no arithmetic with the engine. Delays, the hold and samples must be multiples of the step.
class PlainSolver {
 public:
  PlainSolver(const Scenario& scenario, std::span<const double> drive, double step_ns)
      : scenario_(scenario), drive_(drive), h_(step_ns), past_(scenario.network.lasers.size()) {}

  std::vector<double> amplitudes() {
    std::vector<LaserState> states(scenario_.network.lasers.size());
    std::ranges::transform(scenario_.network.lasers, states.begin(), start_state);
    std::vector<double> samples;
    const long every = steps_in(scenario_.detector.sample_ns);
    for (long step = 0; samples.size() < scenario_.detector.samples * states.size(); ++step) {
      for (std::size_t j = 0; j < states.size(); ++j) {
        if (step % every == 0) samples.push_back(std::abs(states[j].field));
        advance(j, step, states[j]);
      }
    }
    return samples;
  }

 private:
  using Field = std::complex<double>;
  using Thirds = std::array<Field, 3>;  // At the start, the middle and the end of a step.

  long steps_in(double time_ns) const { return std::lround(time_ns / h_); }

  double weight(Modulation kind, std::size_t laser, long step) const {
    if (scenario_.modulator.modulation != kind || step < 0) return 1;
    const std::size_t index = step / steps_in(scenario_.modulator.hold_ns) * past_.size() + laser;
    if (index >= drive_.size()) return 1;
    if (scenario_.modulator.response == Response::field || kind == Modulation::current) {
      return 1 + drive_[index];
    }
    return std::sqrt(std::max(0.0, 1 + drive_[index]));
  }

  Field delayed(std::size_t source, long step, int third) const {
    if (step >= 0) return past_[source][step][third];
    const Laser& laser = scenario_.network.lasers[source];
    const double time_ns = (static_cast<double>(step) + third / 2.0) * h_;
    return start_state(laser).field * std::polar(1.0, laser.detuning_rad_per_ns() * time_ns);
  }

  Thirds injection(std::size_t j, long step) const {
    Thirds sum{};
    for (const Link& link : scenario_.network.links) {
      if (link.to != j) continue;
      const long then = step - steps_in(link.delay_ns);
      const Field factor = link.strength_per_ns * std::polar(1.0, -link.phase_rad) *
                           weight(Modulation::source, link.from, then) *
                           weight(Modulation::receiver, j, step);
      for (int third = 0; third < 3; ++third)
        sum[third] += factor * delayed(link.from, then, third);
    }
    return sum;
  }

  void advance(std::size_t j, long step, LaserState& state) {
    const Laser& laser = scenario_.network.lasers[j];
    const double pump = laser.pump_per_ns() * weight(Modulation::current, j, step);
    const auto slope = [&](const LaserState& along, double by, Field injected) {
      const Field e = state.field + by * along.field;
      const double n = state.carriers + by * along.carriers;
      const double gain = laser.differential_gain_per_ns * (n - laser.transparency_carriers) /
                          (1 + laser.gain_saturation * std::norm(e));
      return LaserState{
          Field(1, laser.linewidth_enhancement) * (gain - laser.loss_per_ns()) / 2.0 * e +
              Field(0, laser.detuning_rad_per_ns()) * e + injected,
          pump - n / laser.carrier_lifetime_ns - gain * std::norm(e)};
    };
    const Thirds injected = injection(j, step);
    const LaserState k1 = slope({}, 0, injected[0]);
    const LaserState k2 = slope(k1, h_ / 2, injected[1]);
    const LaserState k3 = slope(k2, h_ / 2, injected[1]);
    const LaserState k4 = slope(k3, h_, injected[2]);
    const Field start = state.field;
    state.field += h_ / 6 * (k1.field + 2.0 * (k2.field + k3.field) + k4.field);
    state.carriers += h_ / 6 * (k1.carriers + 2 * (k2.carriers + k3.carriers) + k4.carriers);
    past_[j].push_back(
        {start, (start + state.field) / 2.0 + h_ / 8 * (k1.field - k4.field), state.field});
  }

  const Scenario& scenario_;
  std::span<const double> drive_;
  double h_;
  std::vector<std::vector<Thirds>> past_;
};

}  // namespace laserchorus
