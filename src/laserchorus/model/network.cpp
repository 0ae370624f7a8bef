#include "laserchorus/model/network.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace laserchorus {

double Laser::detuning_rad_per_ns() const {
  return 2 * std::numbers::pi * detuning_ghz;
}

double Laser::threshold_carriers() const {
  return transparency_carriers + loss_per_ns() / differential_gain_per_ns;
}

double Laser::threshold_ma() const {
  return kMaPerCarrierRate * threshold_carriers() / carrier_lifetime_ns;
}

double Network::longest_delay_ns() const {
  return links.empty() ? 0 : std::ranges::max(links, {}, &Link::delay_ns).delay_ns;
}

LaserState solitary_state(const Laser& laser) {
  const double threshold = laser.threshold_carriers();
  if (laser.current_factor <= 1) return {0, laser.current_factor * threshold};
  // Saturation makes each photon cost this many carriers above threshold.
  const double surplus =
      laser.gain_saturation * laser.loss_per_ns() / laser.differential_gain_per_ns;
  const double photons = (laser.current_factor - 1) * threshold /
                         (laser.loss_per_ns() * laser.carrier_lifetime_ns + surplus);
  return {std::polar(std::sqrt(photons), laser.start_phase_rad), threshold + surplus * photons};
}

LaserState start_state(const Laser& laser) {
  LaserState state = solitary_state(laser);
  if (laser.start_photons >= 0) {
    state.field = std::polar(std::sqrt(laser.start_photons), laser.start_phase_rad);
  }
  if (laser.start_carriers >= 0) state.carriers = laser.start_carriers;
  return state;
}

std::pair<std::complex<double>, std::complex<double>> solitary_eigenvalues_per_ns(
    const Laser& laser) {
  const LaserState state = solitary_state(laser);
  const double photons = std::norm(state.field);
  const double decay = 1 / laser.carrier_lifetime_ns;
  if (photons == 0) {
    const double field_rate =
        laser.differential_gain_per_ns * (state.carriers - laser.threshold_carriers()) / 2;
    return {std::max(field_rate, -decay), std::min(field_rate, -decay)};
  }
  const double saturated = 1 + laser.gain_saturation * photons;
  const double stimulated = laser.differential_gain_per_ns * photons / saturated;
  const double photon_damping = laser.loss_per_ns() * laser.gain_saturation * photons / saturated;
  const double damping = (photon_damping + decay + stimulated) / 2;
  const double determinant =
      photon_damping * (decay + stimulated) + stimulated * laser.loss_per_ns() / saturated;
  const auto split = std::sqrt(std::complex(damping * damping - determinant));
  return {split - damping, -split - damping};
}

}  // namespace laserchorus
