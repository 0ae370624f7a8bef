#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "laserchorus/engine/simulate.hpp"

namespace laserchorus {

/// A response is consistent while its repeats correlate at least this well.
inline constexpr double kConsistentCorrelation = 0.5;

/// One scenario and drive, repeated under different spontaneous emission.
struct ConsistencyTrial {
  Run run;
  std::size_t repeats = 16;
  double window_ns = 0.5;
};

struct LaserConsistency {
  /// For each window, Pearson's coefficient between two repeats' intensities, averaged over pairs.
  std::vector<double> correlation;
  /// When the correlation falls below kConsistentCorrelation for good: it may dip earlier, while a
  /// laser rests between echoes. It is 0 if it is never that high, and the end if it stays so.
  double horizon_ns = 0;
  bool outlasts_run = false;
};

struct Consistency {
  std::vector<double> time_ns;           ///< The middles of windows that overlap by three quarters.
  std::vector<LaserConsistency> lasers;  ///< In the detector's order.
};

/// The noise is independent, whatever the scenario says. Throws an InputError unless the window
/// holds at least four samples and fits in the run.
std::vector<Consistency> measure_consistency(std::span<const ConsistencyTrial> trials,
                                             const Progress& progress = {});

}  // namespace laserchorus
