#pragma once

#include <complex>
#include <cstddef>
#include <vector>

namespace laserchorus {

/// The current that one carrier in each ns makes.
inline constexpr double kMaPerCarrierRate = 1.602176634e-7;

/// The parameters of one laser, as the [laser] settings describe them. `Laser::typical()` has
/// their defaults.
struct Laser {
  double current_factor;
  double photon_lifetime_ps;
  double carrier_lifetime_ns;
  double linewidth_enhancement;
  double transparency_carriers;
  double differential_gain_per_ns;
  double gain_saturation;
  double spontaneous_rate_per_ns;
  double detuning_ghz;
  double start_phase_rad;
  double start_photons;  ///< This and the next are negative for the solitary laser's value.
  double start_carriers;

  static Laser typical();
  double loss_per_ns() const { return 1e3 / photon_lifetime_ps; }
  double detuning_rad_per_ns() const;
  double threshold_carriers() const;
  double threshold_ma() const;
  double pump_per_ns() const { return current_factor * threshold_carriers() / carrier_lifetime_ns; }
};

/// Light from one laser into another, or into itself. Lasers are indices from 0.
struct Link {
  std::size_t from;
  std::size_t to;
  double strength_per_ns;  ///< The injection strength times the link's weight.
  double delay_ns;
  double phase_rad;
};

struct Network {
  std::vector<Laser> lasers;
  std::vector<Link> links;

  double longest_delay_ns() const;
};

struct LaserState {
  std::complex<double> field;  ///< Its squared size is the photon number.
  double carriers;
};

/// The steady state without injection or noise, at the start phase. Below threshold it is dark.
LaserState solitary_state(const Laser& laser);

/// The state at t = 0: the solitary one, but for the photons and carriers that the laser states.
LaserState start_state(const Laser& laser);

/// The two eigenvalues of small departures from the solitary state, the less damped first. A
/// laser that rings has a complex pair: -damping ± i·(angular frequency).
std::pair<std::complex<double>, std::complex<double>> solitary_eigenvalues_per_ns(
    const Laser& laser);

}  // namespace laserchorus
