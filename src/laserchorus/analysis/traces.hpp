#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "laserchorus/engine/simulate.hpp"

namespace laserchorus {

/// All the samples of one run, channel by channel.
using Traces = std::vector<std::vector<double>>;

/// Takes a finished run's traces. Different runs' arrive on different threads at once.
using TraceSink = std::function<void(std::size_t run, Traces& traces)>;

/// Simulates the runs side by side, recording `quantities` in place of their detectors' own.
/// Throws an InputError if one run's traces are too large to hold.
void record_traces(std::span<const Run> runs, const std::vector<Quantity>& quantities,
                   const TraceSink& sink, const Progress& progress = {});

struct Moments {
  double mean;
  double deviation;

  /// Whether the trace varies by no more than rounding does.
  bool is_steady() const { return deviation <= 1e-5 * mean; }
};

Moments moments_of(std::span<const double> trace);

/// Removes the mean and scales to unit length, so that dot products are Pearson's coefficients.
/// A steady trace becomes zeros. Returns the moments that it had.
Moments standardise(std::span<double> trace);

}  // namespace laserchorus
