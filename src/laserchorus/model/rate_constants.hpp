#pragma once

#include <array>
#include <complex>

#include "laserchorus/model/network.hpp"

namespace laserchorus {

/// The rate equations work in these variables, which spare digits and operations:
///
///     E = x + iy     n = (N − N_th)/4     q = |E|²/2     r = (G − 1/τp)/2
///
///     r     = (gain·n − half_loss·saturation·q) / (1 + saturation·q)
///     dE/dt = (1 + iα)·((r + detuning)·E + F)
///     dn/dt = pump − decay·n − (r + half_loss)·q
///
/// The injection F and the complex detuning have been divided by 1 + iα beforehand.
enum RateConstant : int {
  kGain,
  kSaturation,
  kHalfLoss,
  kAlpha,
  kDetuningX,
  kDetuningY,
  kDecay,
  kPump,
  kPumpPerDrive,
  kDiffusion,            ///< β·N at threshold: the variance that a quadrature gains in 1 ns
  kDiffusionPerCarrier,  ///< Its slope against n
  kRateConstants
};

inline constexpr double kCarriersPerUnit = 4;

inline std::complex<double> chirp_of(const Laser& laser) {
  return {1, laser.linewidth_enhancement};
}

inline std::array<double, kRateConstants> rate_constants(const Laser& laser) {
  const auto detuning = std::complex(0.0, laser.detuning_rad_per_ns()) / chirp_of(laser);
  const double threshold_pump = laser.threshold_carriers() / laser.carrier_lifetime_ns;
  std::array<double, kRateConstants> constants{};
  constants[kGain] = laser.differential_gain_per_ns * kCarriersPerUnit / 2;
  constants[kSaturation] = 2 * laser.gain_saturation;
  constants[kHalfLoss] = laser.loss_per_ns() / 2;
  constants[kAlpha] = laser.linewidth_enhancement;
  constants[kDetuningX] = detuning.real();
  constants[kDetuningY] = detuning.imag();
  constants[kDecay] = 1 / laser.carrier_lifetime_ns;
  constants[kPump] = (laser.pump_per_ns() - threshold_pump) / kCarriersPerUnit;
  constants[kPumpPerDrive] = laser.pump_per_ns() / kCarriersPerUnit;
  constants[kDiffusion] = laser.spontaneous_rate_per_ns * laser.threshold_carriers();
  constants[kDiffusionPerCarrier] = laser.spontaneous_rate_per_ns * kCarriersPerUnit;
  return constants;
}

/// What a link multiplies its delayed field by, to give its part of F.
inline std::complex<double> link_weight(const Link& link, const Laser& receiver) {
  return link.strength_per_ns * std::polar(1.0, -link.phase_rad) / chirp_of(receiver);
}

}  // namespace laserchorus
