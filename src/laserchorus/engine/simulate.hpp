#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "laserchorus/model/scenario.hpp"
#include "laserchorus/progress.hpp"

namespace laserchorus {

/// One simulation. It borrows its scenario and its drive.
struct Run {
  const Scenario* scenario;
  std::span<const double> drive;  ///< Rows of one value for each laser. It may be empty.
  std::uint64_t noise_key = 0;    ///< With the seed, it decides the run's independent noise.
};

/// Takes whole samples of one run, from `first_sample` on, each of `Detector::channels()` values.
/// A run's samples arrive in order, but different runs' arrive on different threads at once. A run
/// that has to be done again with a shorter step starts again at sample 0.
using SampleSink =
    std::function<void(std::size_t run, std::size_t first_sample, std::span<const double> values)>;

/// Simulates the runs across SIMD lanes and threads. No run's result depends on the others.
/// Throws an InputError for a bad scenario or drive, and for a run that no step keeps stable.
void simulate(std::span<const Run> runs, const SampleSink& sink, const Progress& progress = {});

/// Simulates one scenario under `runs` drives, which lie one after another in `drives`. Each run's
/// noise is keyed by its index. The result has the shape (runs, samples, channels).
std::vector<double> simulate(const Scenario& scenario, std::span<const double> drives = {},
                             std::size_t runs = 1, const Progress& progress = {});

/// How many times more runs than on the CPU a call should have, to keep the device busy.
inline std::size_t batch_factor(const Solver& solver) {
  return solver.device == Device::cpu ? 1 : 16;
}

/// The longest step that the run begins with.
double chosen_step_ps(const Run& run);

}  // namespace laserchorus
