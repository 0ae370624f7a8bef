#include "laserchorus/engine/simulate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "laserchorus/engine/bundle.hpp"
#include "laserchorus/engine/cpu_kernel.hpp"
#include "laserchorus/engine/gpu/fleet.hpp"
#include "laserchorus/engine/parallel.hpp"
#include "laserchorus/engine/photodiode.hpp"
#include "laserchorus/engine/planner.hpp"
#include "laserchorus/engine/recorder.hpp"
#include "laserchorus/error.hpp"

namespace laserchorus {
namespace {

// Past this, runs go one at a time, so that a huge network needs no more than one run's memory.
constexpr double kMostBundleBytes = 2.5e8;
// A lane of lasers costs about this many lanes of runs.
constexpr double kCostOfLaserLane = 2;

/// Runs of one cohort that go through the kernel together.
struct Load {
  const Cohort* cohort;
  std::span<const std::size_t> runs;
  Shape shape;
};

void add_gpu_loads(const Cohort& cohort, std::vector<Load>& loads) {
  const std::size_t most = runs_in_fleet(cohort.plan);
  for (std::span<const std::size_t> left = cohort.runs; !left.empty();
       left = left.subspan(loads.back().runs.size())) {
    loads.push_back({&cohort, left.first(std::min(most, left.size())), kWarpShape});
  }
}

/// Full bundles, then the rest side by side or one at a time, whichever is quicker.
void add_cpu_loads(const Cohort& cohort, std::vector<Load>& loads) {
  const Plan& plan = cohort.plan;
  const Precision precision = plan.scenario.solver.precision();
  const int lanes = cpu_lanes(precision);
  const Shape alone = cpu_shape(precision, 1, plan.lasers());
  const std::size_t lanes_alone = ((plan.lasers() - 1) / alone.width() + 1) * alone.width();
  const double drive_bytes = 8.0 * static_cast<double>(plan.drive_rows * plan.lasers());
  const bool fits = (plan.history_bytes_per_run() + drive_bytes) * lanes <= kMostBundleBytes;
  for (std::span<const std::size_t> left = cohort.runs; !left.empty();) {
    const std::size_t together = std::min<std::size_t>(left.size(), lanes);
    const bool side_by_side =
        fits && (together == static_cast<std::size_t>(lanes) ||
                 kCostOfLaserLane * static_cast<double>(together * lanes_alone) >
                     static_cast<double>(plan.lasers() * lanes));
    const std::size_t taken = side_by_side ? together : 1;
    loads.push_back({&cohort, left.first(taken),
                     side_by_side ? cpu_shape(precision, lanes, plan.lasers()) : alone});
    left = left.subspan(taken);
  }
}

/// One pass over the runs that a planner has left to do.
struct Pass {
  std::span<const Run> runs;
  const Planner& planner;
  const SampleSink& sink;
  ProgressMeter& meter;
  std::vector<char> failed = std::vector<char>(runs.size());

  /// The loads have one cohort and one shape, so they can reuse one Bundle or Fleet.
  template <class Carrier>
  void carry_out(std::span<const Load> loads) {
    const Cohort& cohort = *loads.front().cohort;
    Carrier bundle(cohort.plan, loads.front().shape);
    std::vector<Recorder> recorders(
        loads.front().runs.size());  // Only the last load can be smaller.
    std::vector<const Run*> loaded;
    Stretch later;
    for (const Load& load : loads) {
      loaded.clear();
      for (const std::size_t run : load.runs) {
        recorders[loaded.size()].start(cohort.plan, *runs[run].scenario);
        loaded.push_back(&runs[run]);
      }
      bundle.load(loaded);
      const auto goes_on = [&](const Stretch& stretch) {
        return advance(bundle, load, stretch, recorders);
      };
      if (!std::ranges::all_of(cohort.opening, goes_on)) continue;
      Schedule schedule = cohort.after_opening;
      do {
        schedule.next(later);
      } while (goes_on(later));
    }
  }

  /// Returns whether there is more to do.
  template <class Carrier>
  bool advance(Carrier& bundle, const Load& load, const Stretch& stretch,
               std::vector<Recorder>& recorders) {
    if (job_abandoned()) return false;
    bundle.advance(stretch);
    std::size_t sound_runs = 0;
    for (std::size_t lane = 0; lane < load.runs.size(); ++lane) {
      const std::size_t run = load.runs[lane];
      if (!bundle.is_sound(static_cast<int>(lane), planner.largest_last_term(run))) failed[run] = 1;
      if (failed[run] != 0) continue;
      ++sound_runs;
      if (stretch.touched_samples == 0) continue;
      const std::span<const double> values =
          recorders[lane].collect(stretch, bundle.samples_of(lane), load.shape.runs);
      if (!values.empty()) sink(run, stretch.first_sample, values);
    }
    meter.add(stretch.share_of_run * static_cast<double>(sound_runs));
    return sound_runs > 0 && !stretch.last;
  }

  void carry_out_any(std::span<const Load> loads) {
    while (!loads.empty()) {
      const Load& first = loads.front();
      const auto differs = [&](const Load& load) {
        return load.cohort != first.cohort || load.shape.runs != first.shape.runs;
      };
      const auto alike = loads.first(std::ranges::find_if(loads, differs) - loads.begin());
      const Solver& solver = first.cohort->plan.scenario.solver;
      const bool single = solver.precision() == Precision::float32;
      if (solver.device == Device::cpu) {
        single ? carry_out<Bundle<float>>(alike) : carry_out<Bundle<double>>(alike);
      } else {
        single ? carry_out<Fleet<float>>(alike) : carry_out<Fleet<double>>(alike);
      }
      loads = loads.subspan(alike.size());
    }
  }
};

}  // namespace

void simulate(std::span<const Run> runs, const SampleSink& sink, const Progress& progress) {
  if (has_photodiodes(runs)) {
    simulate_with_photodiodes(runs, sink, progress);
    return;
  }
  Planner planner(runs);
  ProgressMeter meter(progress, static_cast<double>(runs.size()));
  std::vector<std::size_t> failures;
  do {
    std::vector<Load> loads;
    for (Cohort* cohort : planner.cohorts()) {
      const std::size_t before = loads.size();
      (cohort->plan.scenario.solver.device == Device::cpu ? add_cpu_loads : add_gpu_loads)(*cohort,
                                                                                           loads);
      if (loads.size() - before > 1) cohort->open();
    }
    Pass pass{runs, planner, sink, meter};
    parallel_ranges(loads.size(), [&](std::size_t begin, std::size_t end) {
      pass.carry_out_any(std::span(loads).subspan(begin, end - begin));
    });
    failures.clear();
    for (std::size_t run = 0; run < runs.size(); ++run) {
      if (pass.failed[run] != 0) failures.push_back(run);
    }
    planner.retry(failures);
  } while (!failures.empty());
  meter.finish();
}

std::vector<double> simulate(const Scenario& scenario, std::span<const double> drives,
                             std::size_t runs, const Progress& progress) {
  validate(scenario);
  if (runs == 0 || drives.size() % runs != 0) {
    throw InputError(
        fmt::format("{} drive values cannot be shared evenly among {} runs", drives.size(), runs));
  }
  const std::size_t drive_size = drives.size() / runs;
  std::vector<Run> list;
  list.reserve(runs);
  for (std::size_t run = 0; run < runs; ++run) {
    list.push_back({&scenario, drives.subspan(run * drive_size, drive_size), run});
  }
  const std::size_t channels = scenario.detector.channels();
  std::vector<double> traces(runs * scenario.detector.samples * channels);
  const auto keep = [&](std::size_t run, std::size_t first, std::span<const double> values) {
    std::ranges::copy(values, &traces[(run * scenario.detector.samples + first) * channels]);
  };
  simulate(list, keep, progress);
  return traces;
}

double chosen_step_ps(const Run& run) {
  const Planner planner(std::span(&run, 1));
  const Grid& grid = planner.cohorts().front()->plan.grid;
  return static_cast<double>(grid.longest_step()) * grid.unit_fs() / 1e3;
}

}  // namespace laserchorus
