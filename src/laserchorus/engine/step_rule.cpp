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

// Calibrated at the usual tolerance on random networks, by benchmarks/accuracy.cpp.
constexpr double kUsualTurn = 1.7;
constexpr double kRingingShare = 0.5;
constexpr double kLastTermPerTolerance = 3;

// A dark laser holds nothing but noise, whose level is right only if a step resolves its decay.
constexpr double kDarkShare = 2;

double dark_rate(const Laser& laser, double current_factor) {
  const double shortfall = std::max(0.0, 1 - current_factor) * laser.threshold_carriers();
  return kDarkShare * laser.differential_gain_per_ns * shortfall / 2;
}

}  // namespace

double rung_step_fs(int rung) {
  return kTopStepFs * std::exp2(-rung / kRungsPerOctave);
}

// A faint laser is driven up to the amplitude at which its gain has fallen far enough.
double StepRule::LaserScale::balancing_rate(double injection) const {
  if (injection < stiffness * amplitude * amplitude * amplitude) return injection / amplitude;
  return std::cbrt(stiffness * injection * injection);
}

StepRule::StepRule(const Scenario& scenario)
    : scenario_(scenario),
      tolerance_(scenario.solver.step_ps > 0 ? std::max(scenario.solver.tolerance, kUsualTolerance)
                                             : scenario.solver.tolerance),
      longest_turn_(kUsualTurn * std::pow(tolerance_ / kUsualTolerance, 1.0 / kTerms)) {
  const auto& [lasers, links] = scenario.network;
  for (const Laser& laser : lasers) {
    const double ringing = std::abs(solitary_eigenvalues_per_ns(laser).second);
    scales_.push_back(
        {.chirp = std::abs(chirp_of(laser)),
         .amplitude = std::abs(solitary_state(laser).field),
         .stiffness =
             laser.loss_per_ns() / 2 *
             (laser.gain_saturation + laser.differential_gain_per_ns * laser.carrier_lifetime_ns),
         .quiet_rate = std::max(kRingingShare * ringing, dark_rate(laser, laser.current_factor)),
         .detuning_rate = std::abs(laser.detuning_rad_per_ns())});
    Laser lit = laser;
    lit.current_factor = std::max(laser.current_factor, 1.05);
    largest_last_term_ = std::max(largest_last_term_, kLastTermPerTolerance * tolerance_ *
                                                          std::abs(solitary_state(lit).field));
  }
  std::vector<double> received(lasers.size());
  for (const Link& link : links) {
    received[link.to] += std::abs(link.strength_per_ns) * scales_[link.from].amplitude;
  }
  for (const Link& link : links) {
    const double lit_by = received[link.from];
    const double amplitude = lit_by > 0 ? lit_by / scales_[link.from].balancing_rate(lit_by)
                                        : scales_[link.from].amplitude;
    link_fields_.push_back(std::abs(link.strength_per_ns) * amplitude);
    const double beat =
        lasers[link.from].detuning_rad_per_ns() - lasers[link.to].detuning_rad_per_ns();
    scales_[link.to].detuning_rate = std::max(scales_[link.to].detuning_rate, std::abs(beat));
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
  return std::sqrt(laser.differential_gain_per_ns * laser.pump_per_ns() * swing) +
         dark_rate(laser, laser.current_factor * (1 + least_drive_[j])) / kDarkShare;
}

double StepRule::fastest_rate(std::span<const double> drive) {
  const Modulator& modulator = scenario_.modulator;
  const std::size_t lasers = scales_.size();
  find_extremes(drive);
  peak_weight_.resize(lasers);
  for (std::size_t j = 0; j < lasers; ++j) {
    peak_weight_[j] =
        std::max(modulator.weight(most_drive_[j]), -modulator.weight(least_drive_[j]));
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
    double gain_rate = scale.quiet_rate + scale.balancing_rate(injection_[j]);
    if (modulator.modulation == Modulation::current) gain_rate += current_swing_rate(j);
    fastest = std::max(fastest, scale.chirp * gain_rate + scale.detuning_rate);
  }
  return fastest;
}

int StepRule::rung_for(std::span<const double> drive) {
  const double safe_fs = longest_turn_ / fastest_rate(drive) * kFsPerNs;
  const double octaves = std::clamp(std::log2(kTopStepFs / safe_fs), 0.0, 64.0);
  const int rung = static_cast<int>(std::ceil(kRungsPerOctave * octaves));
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
