#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "laserchorus/engine/simulate.hpp"

namespace laserchorus {

/// The growth is averaged from the detector's first sample to its last, without noise.
struct LyapunovTrial {
  Run run;
  std::size_t exponents = 1;
};

struct Exponent {
  double per_ns;
  double uncertainty_per_ns;  ///< The standard error of the mean over ten parts of the run.
};

/// Each trial's largest exponents, largest first. Those that decay too fast to be told from
/// rounding are left out. Trials share lanes, and no result depends on the others.
/// Throws an InputError for a run that is too short for its delays.
std::vector<std::vector<Exponent>> lyapunov_exponents(std::span<const LyapunovTrial> trials,
                                                      const Progress& progress = {});

struct AttractorDimension {
  double value;
  bool is_lower_bound;  ///< The exponents still add up to more than nothing.
};

/// The Kaplan-Yorke dimension of the attractor. An exponent that cannot be told from zero counts as
/// zero, and so the optical phase counts as a dimension.
AttractorDimension kaplan_yorke_dimension(std::span<const Exponent> exponents);

}  // namespace laserchorus
