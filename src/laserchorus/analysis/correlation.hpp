#pragma once

#include <cstddef>
#include <vector>

#include "laserchorus/analysis/traces.hpp"

namespace laserchorus {

/// Pearson's coefficient against the lag, in samples. A steady trace correlates with nothing.
struct LagCorrelation {
  std::ptrdiff_t first_lag = 0;
  std::vector<double> values;

  struct Peak {
    std::ptrdiff_t lag = 0;
    double value = 0;
  };
  /// The value that is largest in size, from `least_lag` on.
  Peak strongest(std::ptrdiff_t least_lag) const;
};

struct Correlations {
  std::vector<LagCorrelation> with_self;
  /// Of the first trace at t with each at t + lag: a peak at a positive lag means that it follows.
  std::vector<LagCorrelation> with_first;
  /// Each trace's mean coefficient with the others at no lag. It is 1 for a lone trace that varies.
  std::vector<double> synchrony;
};

/// Standardises the traces. `most_lag` must be less than their length.
Correlations correlate(Traces& traces, std::size_t most_lag);

/// The coefficients of standardised traces at no lag, row by row.
std::vector<double> synchronisation_matrix(const Traces& traces);

}  // namespace laserchorus
