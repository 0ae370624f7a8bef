#include "laserchorus/engine/step_rule.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "laserchorus/engine/kernel/program.hpp"
#include "laserchorus/error.hpp"

namespace laserchorus {
namespace {

// Longer steps would smooth the noise enough to change its statistics.
constexpr double kTopStepFs = 10'000;
constexpr double kRungsPerOctave = 8;
constexpr double kLargestDrive = 1000;
constexpr double kUsualTolerance = 1e-3;

// Fitted so that 99% of random networks meet the usual tolerance: see benchmarks/accuracy.cpp.
constexpr double kUsualTurn = 0.88;
constexpr double kRingingShare = 0.2;
constexpr double kExchangeShare = 0.55;
constexpr double kInjectionShare = 0.3;
constexpr double kDetuningShare = 0.9;
constexpr double kSwingShare = 0.2;
constexpr double kPulsingShare = 1.8;
constexpr double kPulsingOnset = 2.5;
constexpr double kSaturationRelief = 3;
constexpr double kLastTermPerTolerance = 3;

// Most of the margin is for chaos, which a brief run has no time for.
constexpr double kLongestBriefNs = 1.5;
constexpr double kBriefTurn = 2.1;
constexpr double kBriefLastTerm = 10;

// A tail above this share of the solitary field needs a tolerance that is as large.
constexpr double kLargestLastTerm = 0.5;

// Runs whose peaks differ by less share a rung, and so their lanes.
constexpr double kPeakLevels = 8;
constexpr double kRounder = 0x1p52;  // Adding it and taking it away rounds, with no library call.

/// A dark laser holds nothing but noise, whose level is right only if a step resolves its decay.
double dark_rate(const Laser& laser, double current_factor) {
  const double shortfall = std::max(0.0, 1 - current_factor) * laser.threshold_carriers();
  return laser.differential_gain_per_ns * shortfall;
}

/// The amplitude that the estimates go by. Near threshold a little injection brings a laser to it.
double lit_amplitude(Laser laser) {
  laser.current_factor = std::max(laser.current_factor, 1.02);
  return std::max(std::abs(solitary_state(laser).field), std::abs(start_state(laser).field));
}

/// A look at one held row, over before any light has passed two links. Every other run keeps one
/// step whatever its duration, so that a longer run continues a shorter one.
bool is_brief(const Scenario& scenario) {
  const double end_ns = scenario.detector.time_ns(scenario.detector.samples - 1);
  return std::isinf(scenario.modulator.hold_ns) && end_ns <= kLongestBriefNs &&
         std::ranges::all_of(scenario.network.links,
                             [&](const Link& link) { return end_ns <= 2 * link.delay_ns; });
}

/// The fastest that each laser's field turns in the frame, or against a source's.
std::vector<double> beat_rates(const Network& network) {
  std::vector<double> beats;
  beats.reserve(network.lasers.size());
  for (const Laser& laser : network.lasers) beats.push_back(std::abs(laser.detuning_rad_per_ns()));
  for (const Link& link : network.links) {
    beats[link.to] =
        std::max(beats[link.to], std::abs(network.lasers[link.from].detuning_rad_per_ns() -
                                          network.lasers[link.to].detuning_rad_per_ns()));
  }
  return beats;
}

}  // namespace

double rung_step_fs(int rung) {
  return kTopStepFs * std::exp2(-rung / kRungsPerOctave);
}

StepRule::StepRule(const Scenario& scenario) : scenario_(scenario) {
  const Solver& solver = scenario.solver;
  const double tolerance =
      solver.step_ps > 0 ? std::max(solver.tolerance, kUsualTolerance) : solver.tolerance;
  const bool brief = is_brief(scenario);
  longest_turn_ =
      (brief ? kBriefTurn : kUsualTurn) * std::pow(tolerance / kUsualTolerance, 1.0 / kOrder);
  const double last_term =
      std::min((brief ? kBriefLastTerm : 1) * kLastTermPerTolerance * tolerance,
               std::max(kLargestLastTerm, tolerance));

  const std::vector<double> beats = beat_rates(scenario.network);
  for (const Laser& laser : scenario.network.lasers) {
    const double chirp = std::abs(chirp_of(laser));  // The phase moves this much faster.
    const double amplitude = lit_amplitude(laser);
    const double ringing = std::abs(solitary_eigenvalues_per_ns(laser).second);
    const double lit_ringing =
        amplitude * std::sqrt(laser.differential_gain_per_ns * laser.loss_per_ns());
    const double damping = laser.gain_saturation * laser.loss_per_ns() * amplitude * amplitude;
    // A start far from the steady state swings the gain as a step of the current does.
    const double start_gain =
        laser.differential_gain_per_ns *
        std::abs(start_state(laser).carriers - solitary_state(laser).carriers);
    const double own = std::max(kRingingShare * ringing, dark_rate(laser, laser.current_factor));
    scales_.push_back(
        {.quiet = chirp * (own + start_gain / 2) + kDetuningShare * beats[scales_.size()],
         .per_root = chirp * kExchangeShare * std::sqrt(lit_ringing / amplitude),
         .per_field = kInjectionShare / amplitude,
         .pulsing =
             chirp * kPulsingShare * lit_ringing / (1 + kSaturationRelief * damping / lit_ringing),
         .pulsing_onset = kPulsingOnset / (amplitude * lit_ringing)});
    largest_last_term_ = std::max(largest_last_term_, last_term * amplitude);
  }
  find_link_fields();
}

// A faint source that is lit by another grows until its gain has fallen far enough to balance that.
void StepRule::find_link_fields() {
  const auto& [lasers, links] = scenario_.network;
  std::vector<double> amplitudes(lasers.size());
  std::vector<double> received(lasers.size());
  std::ranges::transform(lasers, amplitudes.begin(),
                         [](const Laser& laser) { return std::abs(start_state(laser).field); });
  for (const Link& link : links) {
    received[link.to] += std::abs(link.strength_per_ns) * amplitudes[link.from];
  }
  for (std::size_t j = 0; j < lasers.size(); ++j) {
    const Laser& laser = lasers[j];
    const double stiffness =
        laser.loss_per_ns() / 2 *
        (laser.gain_saturation + laser.differential_gain_per_ns * laser.carrier_lifetime_ns);
    amplitudes[j] = std::max(lit_amplitude(laser), std::cbrt(received[j] / stiffness));
  }
  for (const Link& link : links) {
    link_fields_.push_back(std::abs(link.strength_per_ns) * amplitudes[link.from]);
  }
}

void StepRule::find_extremes(std::span<const double> drive) {
  const std::size_t lasers = scales_.size();
  least_drive_.assign(lasers, 0);
  most_drive_.assign(lasers, 0);
  bool in_range = true;
  for (std::size_t row = 0; row < drive.size(); row += lasers) {
    for (std::size_t j = 0; j < lasers; ++j) {
      const double value = drive[row + j];
      in_range &= std::abs(value) <= kLargestDrive;
      least_drive_[j] = std::min(least_drive_[j], value);
      most_drive_[j] = std::max(most_drive_[j], value);
    }
  }
  if (in_range) return;
  const double bad = *std::ranges::find_if(
      drive, [](double value) { return !(std::abs(value) <= kLargestDrive); });
  throw InputError(
      fmt::format("the drive holds {0:g}; give values from -{1} to {1}", bad, kLargestDrive));
}

double StepRule::current_swing_rate(std::size_t j) const {
  const Laser& laser = scenario_.network.lasers[j];
  const double swing = most_drive_[j] - least_drive_[j];
  return std::abs(chirp_of(laser)) * kSwingShare *
         (std::sqrt(laser.differential_gain_per_ns * laser.pump_per_ns() * swing) +
          dark_rate(laser, laser.current_factor * (1 + least_drive_[j])) / 2);
}

double StepRule::fastest_rate(std::span<const double> drive) {
  const Modulator& modulator = scenario_.modulator;
  const std::size_t lasers = scales_.size();
  find_extremes(drive);
  peak_weight_.resize(lasers);
  for (std::size_t j = 0; j < lasers; ++j) {
    const double peak =
        std::max(modulator.weight(most_drive_[j]), -modulator.weight(least_drive_[j]));
    peak_weight_[j] = (peak * kPeakLevels + kRounder - kRounder) / kPeakLevels;
  }
  injection_.assign(lasers, 0);
  const bool at_receiver = modulator.modulation == Modulation::receiver;
  for (std::size_t i = 0; i < link_fields_.size(); ++i) {
    const Link& link = scenario_.network.links[i];
    injection_[link.to] += link_fields_[i] * peak_weight_[at_receiver ? link.to : link.from];
  }
  double fastest = 0;
  for (std::size_t j = 0; j < lasers; ++j) {
    const LaserScale& scale = scales_[j];
    const double injection = injection_[j];
    double rate = scale.quiet + scale.per_root * std::sqrt(injection) +
                  scale.per_field * injection +
                  scale.pulsing * std::min(1.0, scale.pulsing_onset * injection);
    if (modulator.modulation == Modulation::current) rate += current_swing_rate(j);
    fastest = std::max(fastest, rate);
  }
  return fastest;
}

int StepRule::safe_rung(std::span<const double> drive) {
  const double safe_fs = longest_turn_ / fastest_rate(drive) * kFsPerNs;
  const double octaves = std::clamp(std::log2(kTopStepFs / safe_fs), 0.0, 64.0);
  return static_cast<int>(std::ceil(kRungsPerOctave * octaves));
}

// For a run of a few steps, the rule would cost as much as the run.
bool StepRule::is_gentle(std::span<const double> drive) {
  if (drive.empty()) return false;
  if (!gentle_limit_) {
    const auto on_top_rung = [&](double limit) {
      std::vector<double> extremes(scales_.size(), -limit);
      extremes.resize(2 * scales_.size(), limit);
      return safe_rung(extremes) == 0;
    };
    gentle_limit_ = -1;
    for (double limit = 1; limit <= kLargestDrive && on_top_rung(limit); limit *= 1.25) {
      gentle_limit_ = limit;
    }
  }
  return std::ranges::all_of(drive,
                             [&](double value) { return std::abs(value) <= *gentle_limit_; });
}

int StepRule::rung_for(std::span<const double> drive) {
  const int rung = is_gentle(drive) ? 0 : safe_rung(drive);
  const double forced_ps = scenario_.solver.step_ps;
  if (forced_ps * 1e3 > rung_step_fs(rung)) {
    throw InputError(
        fmt::format("run.step_ps = {:g} is too long for this network and drive; a safe step is "
                    "{:g} ps, or leave "
                    "it out",
                    forced_ps, std::floor(rung_step_fs(rung)) / 1e3));
  }
  return forced_ps > 0 ? 0 : rung;
}

}  // namespace laserchorus
