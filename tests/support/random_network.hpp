#pragma once

#include <cmath>
#include <random>
#include <span>
#include <vector>

#include "laserchorus/model/scenario.hpp"

namespace laserchorus {

struct DrivenScenario {
  Scenario scenario;
  std::vector<double> drive;
};

/// A noise-free network such as a user might try: unequal lasers and links, some of them dark or
/// detuned, with delays that are round in half of the cases. It is sampled every 10 ps.
inline DrivenScenario random_network(std::uint64_t seed, double duration_ns) {
  std::mt19937_64 random(seed);
  const auto between = [&](double low, double high) {
    return low + (high - low) * static_cast<double>(random() >> 11) * 0x1p-53;
  };
  const auto spread = [&](double low, double high) {
    return low * std::pow(high / low, between(0, 1));
  };
  const auto chance = [&](double share) { return between(0, 1) < share; };

  DrivenScenario made;
  auto& [network, modulator, detector, solver] = made.scenario;
  const std::size_t lasers = 1 + random() % 6;
  const bool round = chance(0.5);
  const bool detuned = chance(0.4);
  const bool saturated = chance(0.75);
  const auto time_ns = [&](double low, double high) {
    const double time = spread(low, high);
    return round ? std::ceil(time * 50) / 50 : time;
  };
  for (std::size_t j = 0; j < lasers; ++j) {
    Laser laser = Laser::typical();
    laser.current_factor = j > 0 && chance(0.05) ? between(0.8, 1) : 1 + spread(0.02, 2);
    laser.photon_lifetime_ps = spread(1.4, 5);
    laser.carrier_lifetime_ns = spread(0.7, 3);
    laser.linewidth_enhancement = chance(0.1) ? 0 : between(1, 6);
    laser.differential_gain_per_ns = spread(6e-6, 3e-5);
    laser.gain_saturation = saturated ? spread(1e-7, 1e-6) : 0;
    laser.detuning_ghz = detuned ? between(-15, 15) : 0;
    laser.start_phase_rad = chance(0.3) ? between(0, 6.3) : 0;
    network.lasers.push_back(laser);
    detector.lasers.push_back(j);
  }
  const double injection = spread(1, 30);
  const bool alike = chance(0.4);
  const Link usual{0, 0, injection, time_ns(0.05, 1.5), between(0, 6.3)};
  for (std::size_t pair = 0; pair < lasers * lasers; ++pair) {
    if (lasers > 1 && chance(0.45)) continue;
    Link link = alike
                    ? usual
                    : Link{0, 0, injection * between(0.1, 1), time_ns(0.05, 1.5), between(0, 6.3)};
    link.from = pair / lasers;
    link.to = pair % lasers;
    network.links.push_back(link);
  }
  modulator.modulation = chance(0.1)   ? Modulation::current
                         : chance(0.5) ? Modulation::source
                                       : Modulation::receiver;
  modulator.hold_ns = time_ns(0.02, 0.5);
  const double depth =
      modulator.modulation == Modulation::current ? spread(0.02, 0.5) : spread(0.2, 2);
  const auto rows =
      chance(0.2) ? 0
                  : static_cast<std::size_t>(between(0.5, 1.1) * duration_ns / modulator.hold_ns);
  for (std::size_t i = 0; i < rows * lasers; ++i) made.drive.push_back(depth * between(-1, 1));
  detector.samples = static_cast<std::size_t>(std::lround(duration_ns * 100)) + 1;
  solver.noise = Noise::off;
  return made;
}

inline double relative_error(std::span<const double> found, std::span<const double> truth) {
  double error = 0;
  double size = 0;
  for (std::size_t i = 0; i < truth.size(); ++i) {
    error += (found[i] - truth[i]) * (found[i] - truth[i]);
    size += truth[i] * truth[i];
  }
  return std::sqrt(error / size);
}

}  // namespace laserchorus
