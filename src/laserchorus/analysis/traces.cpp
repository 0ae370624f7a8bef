#include "laserchorus/analysis/traces.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "laserchorus/engine/random.hpp"
#include "laserchorus/error.hpp"

namespace laserchorus {
namespace {

constexpr double kMostTraceValues = 2.5e8;
constexpr double kValuesHeldAtOnce = 3e7;
constexpr double kPhaseNudgeRad = 1e-3;

// Without noise, identical lasers that start alike stay alike even where that is unstable.
void nudge_start_phases(Scenario& scenario) {
  std::vector<Laser>& lasers = scenario.network.lasers;
  std::vector<float> draws(lasers.size());
  fill_gaussian(scenario.solver.seed, 0, draws);
  for (std::size_t j = 0; j < lasers.size(); ++j) {
    lasers[j].start_phase_rad += kPhaseNudgeRad * draws[j];
  }
}

double values_in(const Detector& detector) {
  return static_cast<double>(detector.samples) * static_cast<double>(detector.channels());
}

Scenario recording(Scenario scenario, const std::vector<Quantity>& quantities) {
  scenario.detector.quantities = quantities;
  if (values_in(scenario.detector) > kMostTraceValues) {
    throw InputError(fmt::format(
        "this analysis would hold {:.3g} values, and the limit is {:g}; shorten run.duration_ns, "
        "lengthen run.sample_ns or record fewer lasers",
        values_in(scenario.detector), kMostTraceValues));
  }
  nudge_start_phases(scenario);
  return scenario;
}

void record_together(std::span<const Run> runs, std::size_t first_run, const TraceSink& sink,
                     const Progress& progress) {
  std::vector<Traces> held(runs.size());
  const auto keep = [&](std::size_t run, std::size_t first, std::span<const double> values) {
    const Detector& detector = runs[run].scenario->detector;
    const std::size_t channels = detector.channels();
    const std::size_t count = values.size() / channels;
    Traces& traces = held[run];
    traces.resize(channels);
    for (std::size_t channel = 0; channel < channels; ++channel) {
      traces[channel].resize(detector.samples);
      for (std::size_t i = 0; i < count; ++i) {
        traces[channel][first + i] = values[i * channels + channel];
      }
    }
    if (first + count < detector.samples) return;
    sink(first_run + run, traces);
    traces.clear();
  };
  simulate(runs, keep, progress);
}

}  // namespace

void record_traces(std::span<const Run> runs, const std::vector<Quantity>& quantities,
                   const TraceSink& sink, const Progress& progress) {
  if (runs.empty()) return;
  std::vector<Scenario> scenarios;
  scenarios.reserve(runs.size());
  std::vector<Run> recorded(runs.begin(), runs.end());
  double most_values = 1;
  for (Run& run : recorded) {
    run.scenario = &scenarios.emplace_back(recording(*run.scenario, quantities));
    most_values = std::max(most_values, values_in(run.scenario->detector));
  }
  const auto at_once = static_cast<std::size_t>(std::max(1.0, kValuesHeldAtOnce / most_values));
  const auto total = static_cast<double>(runs.size());
  for (std::size_t first = 0; first < runs.size(); first += at_once) {
    const std::size_t count = std::min(at_once, runs.size() - first);
    record_together(std::span(recorded).subspan(first, count), first, sink,
                    part_of(progress, static_cast<double>(first) / total,
                            static_cast<double>(first + count) / total));
  }
}

Moments moments_of(std::span<const double> trace) {
  const auto count = static_cast<double>(trace.size());
  const double mean = std::reduce(trace.begin(), trace.end()) / count;
  const double squares =
      std::transform_reduce(trace.begin(), trace.end(), 0.0, std::plus{},
                            [mean](double x) { return (x - mean) * (x - mean); });
  return {mean, std::sqrt(squares / count)};
}

Moments standardise(std::span<double> trace) {
  const Moments moments = moments_of(trace);
  const double length = moments.deviation * std::sqrt(static_cast<double>(trace.size()));
  const double scale = moments.is_steady() ? 0 : 1 / length;
  for (double& value : trace) value = (value - moments.mean) * scale;
  return moments;
}

}  // namespace laserchorus
