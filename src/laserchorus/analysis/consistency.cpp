#include "laserchorus/analysis/consistency.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "laserchorus/analysis/traces.hpp"
#include "laserchorus/engine/parallel.hpp"
#include "laserchorus/error.hpp"

namespace laserchorus {
namespace {

constexpr std::size_t kHopsInWindow = 4;
constexpr double kMostRepeatedValues = 2.5e8;

std::size_t samples_in_window(const ConsistencyTrial& trial) {
  const Detector& detector = trial.run.scenario->detector;
  const auto samples = static_cast<std::size_t>(to_fs(trial.window_ns) / to_fs(detector.sample_ns));
  if (trial.repeats < 2 || samples < kHopsInWindow || samples > detector.samples) {
    throw InputError(fmt::format(
        "analysis.window_ns = {:g} holds {} of the run's {} samples, in {} repeats; it needs two "
        "repeats, at least {} samples, and to fit in the run",
        trial.window_ns, samples, detector.samples, trial.repeats, kHopsInWindow));
  }
  const double values = static_cast<double>(trial.repeats) * static_cast<double>(detector.samples) *
                        static_cast<double>(detector.lasers.size());
  if (values > kMostRepeatedValues) {
    throw InputError(fmt::format(
        "the repeats would hold {:.3g} values, and the limit is {:g}; lower analysis.repeats or "
        "run.duration_ns, or record fewer lasers",
        values, kMostRepeatedValues));
  }
  return samples;
}

// The pairs' dot products add up to the squared length of the sum, less each one's own.
double mean_over_pairs(std::span<const Traces> repeats, std::size_t laser, std::size_t first,
                       std::size_t samples) {
  std::vector<double> sum(samples);
  std::vector<double> window(samples);
  double varying = 0;
  for (const Traces& traces : repeats) {
    std::copy_n(&traces[laser][first], samples, window.begin());
    if (!standardise(window).is_steady()) ++varying;
    for (std::size_t i = 0; i < samples; ++i) sum[i] += window[i];
  }
  if (varying == 0) return 1;
  const auto count = static_cast<double>(repeats.size());
  return (std::transform_reduce(sum.begin(), sum.end(), sum.begin(), 0.0) - varying) /
         (count * (count - 1));
}

void find_horizon(LaserConsistency& laser, std::span<const double> time_ns, double window_ns) {
  const std::vector<double>& values = laser.correlation;
  const auto consistent = [](double value) { return value >= kConsistentCorrelation; };
  const auto fallen = std::find_if(values.rbegin(), values.rend(), consistent).base();
  if (fallen == values.begin()) return;
  laser.outlasts_run = fallen == values.end();
  if (laser.outlasts_run) {
    laser.horizon_ns = time_ns.back() + window_ns / 2;
    return;
  }
  const std::size_t i = fallen - values.begin();
  laser.horizon_ns =
      std::lerp(time_ns[i - 1], time_ns[i],
                (values[i - 1] - kConsistentCorrelation) / (values[i - 1] - values[i]));
}

Consistency consistency_of(const ConsistencyTrial& trial, const Progress& progress) {
  Scenario scenario = *trial.run.scenario;
  validate(scenario);
  scenario.solver.noise = Noise::independent;
  const Detector& detector = scenario.detector;
  const std::size_t window = samples_in_window(trial);
  std::vector<Run> runs;
  runs.reserve(trial.repeats);
  for (std::size_t i = 0; i < trial.repeats; ++i) runs.push_back({&scenario, trial.run.drive, i});
  std::vector<Traces> repeats(runs.size());
  record_traces(
      runs, {Quantity::intensity},
      [&](std::size_t run, Traces& traces) { repeats[run] = std::move(traces); }, progress);
  if (job_abandoned()) return {};

  Consistency result{.lasers = std::vector<LaserConsistency>(detector.lasers.size())};
  for (std::size_t first = 0; first + window <= detector.samples; first += window / kHopsInWindow) {
    const double middle_ns = (detector.time_ns(first) + detector.time_ns(first + window - 1)) / 2;
    result.time_ns.push_back(static_cast<double>(to_fs(middle_ns)) / kFsPerNs);
    for (std::size_t j = 0; j < result.lasers.size(); ++j) {
      result.lasers[j].correlation.push_back(mean_over_pairs(repeats, j, first, window));
    }
  }
  for (LaserConsistency& laser : result.lasers) {
    find_horizon(laser, result.time_ns, static_cast<double>(window - 1) * detector.sample_ns);
  }
  return result;
}

}  // namespace

// A trial's repeats fill the lanes by themselves.
std::vector<Consistency> measure_consistency(std::span<const ConsistencyTrial> trials,
                                             const Progress& progress) {
  std::vector<Consistency> results(trials.size());
  const auto measure = [&](std::size_t trial, std::size_t, const Progress& part) {
    results[trial] = consistency_of(trials[trial], part);
  };
  parallel_slices(trials.size(), 1, measure, progress);
  return results;
}

}  // namespace laserchorus
