#pragma once

#include <span>

#include "laserchorus/engine/simulate.hpp"

namespace laserchorus {

/// Whether any run's detector has a bandwidth or noise.
bool has_photodiodes(std::span<const Run> runs);

/// The part of `simulate` that serves such runs. It simulates them with ideal detectors, finely
/// sampled where there is a bandwidth, then filters the intensity, reads it and adds the noise.
void simulate_with_photodiodes(std::span<const Run> runs, const SampleSink& sink,
                               const Progress& progress);

}  // namespace laserchorus
