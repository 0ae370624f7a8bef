#include "laserchorus/engine/lyapunov.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>

#include "laserchorus/engine/cpu_kernel.hpp"
#include "laserchorus/engine/parallel.hpp"
#include "laserchorus/engine/planner.hpp"
#include "laserchorus/engine/twins.hpp"
#include "laserchorus/error.hpp"

namespace laserchorus {
namespace {

constexpr std::size_t kParts = 10;
constexpr double kLeastDelaysAveraged = 5;
constexpr double kLeastAveragedNs = 2;
constexpr double kMostTwinBytes = 8e9;
constexpr double kMostBytesSideBySide = 2.5e8;
// Rounding in the light in flight hides whatever decays by more than this within a delay.
constexpr double kMostFoldsInDelay = 8;
constexpr double kMostUnresolvedShare = 0.03;

/// How often the twins are renormalised. A run takes the first attempt that resolves all of its
/// exponents. Long delays make renormalising dear, so they begin with it rare.
struct Attempt {
  std::int64_t steps;
  std::int64_t times_in_delay;
};
constexpr Attempt kAttempts[] = {{256, 4}, {64, 32}, {16, 256}, {4, 4096}};

/// One displacement's growth, summed over each part of the run.
class GrowthLog {
 public:
  void add(std::size_t part, double span_ns, double growth, bool resolved) {
    folds_[part] += std::log(growth);
    spans_ns_[part] += span_ns;
    if (!resolved) unresolved_ns_ += span_ns;
  }

  bool is_resolved(double total_ns) const {
    return unresolved_ns_ <= kMostUnresolvedShare * total_ns && std::isfinite(sum_of(folds_));
  }

  Exponent exponent() const {
    const double total_ns = sum_of(spans_ns_);
    const double mean = sum_of(folds_) / total_ns;
    double squares = 0;
    for (std::size_t i = 0; i < kParts; ++i)
      squares += std::pow(folds_[i] - mean * spans_ns_[i], 2);
    return {mean, std::sqrt(squares * kParts / (kParts - 1)) / total_ns};
  }

 private:
  using Parts = std::array<double, kParts>;
  static double sum_of(const Parts& parts) {
    return std::accumulate(parts.begin(), parts.end(), 0.0);
  }

  Parts folds_{}, spans_ns_{};
  double unresolved_ns_ = 0;
};

/// Whether a growth stands clear of rounding, and of the curvature that the fastest one met.
bool stands_clear(double growth, double fastest) {
  constexpr double kLeastGrowth = 1e-4;
  return growth >=
         kLeastGrowth * std::max(1.0, fastest) + 10 * Twins::kDisplacement * fastest * fastest;
}

/// Runs of one cohort, carried from start to end with their twins.
class TwinRun {
 public:
  TwinRun(const Plan& plan, Shape shape, std::span<const Run* const> runs, std::size_t twins,
          ProgressMeter& meter)
      : plan_(plan),
        schedule_(plan),
        twins_(plan, shape, runs, twins),
        lanes_(shape.runs),
        runs_(runs.size()),
        meter_(meter),
        logs_(runs_, std::vector<GrowthLog>(twins)),
        outcomes_(runs_, Outcome::going) {}

  void carry_out(const Attempt& attempt, std::span<const double> largest_last_terms) {
    const Scenario& scenario = plan_.scenario;
    const std::int64_t delay = time_at(scenario.network.longest_delay_ns()) + 1;
    const std::int64_t begin = time_at(scenario.detector.start_ns);
    const std::int64_t interval =
        std::max(attempt.steps * plan_.grid.longest_step(), delay / attempt.times_in_delay);
    advance_to(std::max(delay, begin / 2));
    twins_.displace();
    cross(begin, interval, [](double, std::span<const double>) {});
    const std::int64_t first = stretch_.reached;
    total_ns_ = ns_of(plan_.end - first);
    for (std::size_t part = 0; part < kParts; ++part) {
      const auto end = first + (plan_.end - first) * static_cast<std::int64_t>(part + 1) /
                                   static_cast<std::int64_t>(kParts);
      cross(end, interval,
            [&](double span_ns, std::span<const double> growth) { log(part, span_ns, growth); });
      if (!review(largest_last_terms)) return;
    }
  }

  bool is_sound(std::size_t lane) const { return outcomes_[lane] != Outcome::unsound; }

  /// The leading exponents that were resolved.
  std::vector<Exponent> exponents(std::size_t lane) const {
    std::vector<Exponent> found;
    for (const GrowthLog& log : logs_[lane]) {
      if (!log.is_resolved(total_ns_)) break;
      found.push_back(log.exponent());
    }
    return found;
  }

 private:
  enum class Outcome { going, unsound, unresolved };

  /// Returns whether any run is worth going on with. A run keeps its first bad outcome, so that it
  /// does not matter how much longer its company goes on.
  bool review(std::span<const double> largest_last_terms) {
    for (std::size_t lane = 0; lane < runs_; ++lane) {
      if (outcomes_[lane] != Outcome::going) continue;
      if (!twins_.original().is_sound(static_cast<int>(lane), largest_last_terms[lane])) {
        outcomes_[lane] = Outcome::unsound;
      } else if (!logs_[lane].front().is_resolved(total_ns_)) {
        outcomes_[lane] = Outcome::unresolved;
      }
    }
    return std::ranges::count(outcomes_, Outcome::going) > 0;
  }

  std::int64_t time_at(double time_ns) const {
    return std::llround(time_ns * kFsPerNs / plan_.grid.unit_fs());
  }
  double ns_of(std::int64_t time) const { return plan_.grid.fs_at(time) / kFsPerNs; }

  void advance_to(std::int64_t time) {
    while (stretch_.reached < time) {
      schedule_.next(stretch_, time);
      twins_.advance(stretch_);
      meter_.add(stretch_.share_of_run * static_cast<double>(runs_));
    }
  }

  /// Goes to `end` in even intervals of at most `interval`.
  template <class Listener>
  void cross(std::int64_t end, std::int64_t interval, const Listener& listener) {
    while (stretch_.reached < end && !job_abandoned()) {
      const std::int64_t from = stretch_.reached;
      advance_to(from + (end - from) / ((end - from - 1) / interval + 1));
      listener(ns_of(stretch_.reached - from), twins_.renormalise());
    }
  }

  void log(std::size_t part, double span_ns, std::span<const double> growth) {
    for (std::size_t lane = 0; lane < runs_; ++lane) {
      double fastest = 0;
      for (std::size_t twin = 0; twin < logs_[lane].size(); ++twin) {
        const double factor = growth[twin * lanes_ + lane];
        fastest = std::max(fastest, factor);
        logs_[lane][twin].add(part, span_ns, factor, stands_clear(factor, fastest));
      }
    }
  }

  const Plan& plan_;
  Schedule schedule_;
  Stretch stretch_;
  Twins twins_;
  std::size_t lanes_, runs_;
  ProgressMeter& meter_;
  std::vector<std::vector<GrowthLog>> logs_;
  std::vector<Outcome> outcomes_;
  double total_ns_ = 0;
};

struct TwinLoad {
  const Plan* plan;
  std::span<const std::size_t> runs;
  Shape shape;
};

void add_twin_loads(const Cohort& cohort, std::size_t twins, std::vector<TwinLoad>& loads) {
  const Plan& plan = cohort.plan;
  constexpr Precision kPrecision = Precision::float64;
  const double bytes =
      static_cast<double>(twins + 1) *
      (plan.history_bytes_per_run() + 8.0 * static_cast<double>(plan.drive_rows * plan.lasers()));
  if (bytes > kMostTwinBytes) {
    throw InputError(
        fmt::format("{} exponents would need {:.3g} GB, and the limit is {:g} GB; "
                    "lower analysis.exponents",
                    twins, bytes / 1e9, kMostTwinBytes / 1e9));
  }
  const int lanes = cpu_lanes(kPrecision);
  for (std::span<const std::size_t> left = cohort.runs; !left.empty();) {
    const std::size_t together = std::min<std::size_t>(left.size(), lanes);
    const bool worth_it =
        2 * together * std::max<std::size_t>(plan.lasers(), kTerms) > plan.lasers() * lanes;
    const bool side_by_side = together > 1 && worth_it && bytes * lanes <= kMostBytesSideBySide;
    const std::size_t taken = side_by_side ? together : 1;
    loads.push_back(
        {&plan, left.first(taken), cpu_shape(kPrecision, side_by_side ? lanes : 1, plan.lasers())});
    left = left.subspan(taken);
  }
}

std::vector<std::vector<Exponent>> make_attempt(std::span<const Run> runs, std::size_t twins,
                                                const Attempt& attempt, ProgressMeter& meter) {
  std::vector<std::vector<Exponent>> found(runs.size());
  Planner planner(runs);
  while (!planner.cohorts().empty()) {
    std::vector<TwinLoad> loads;
    for (const Cohort* cohort : planner.cohorts()) add_twin_loads(*cohort, twins, loads);
    std::vector<char> unsound(runs.size());
    parallel_slices(loads.size(), 1, [&](std::size_t index, std::size_t, const Progress&) {
      const TwinLoad& load = loads[index];
      std::vector<const Run*> loaded;
      std::vector<double> largest_last_terms;
      for (const std::size_t run : load.runs) {
        loaded.push_back(&runs[run]);
        largest_last_terms.push_back(planner.largest_last_term(run));
      }
      TwinRun twin_run(*load.plan, load.shape, loaded, twins, meter);
      twin_run.carry_out(attempt, largest_last_terms);
      for (std::size_t lane = 0; lane < load.runs.size(); ++lane) {
        const std::size_t run = load.runs[lane];
        unsound[run] = twin_run.is_sound(lane) ? 0 : 1;
        found[run] = twin_run.exponents(lane);
      }
    });
    std::vector<std::size_t> failures;
    for (std::size_t run = 0; run < runs.size(); ++run) {
      if (unsound[run] != 0) failures.push_back(run);
    }
    planner.retry(failures);
  }
  return found;
}

/// The scenario without noise or dead links. Every laser is recorded, so that all run to the end.
Scenario quiet_scenario(Scenario scenario) {
  validate(scenario);
  std::erase_if(scenario.network.links, [](const Link& link) { return link.strength_per_ns == 0; });
  scenario.solver.noise = Noise::off;
  scenario.solver.least_precision = Precision::float64;
  const double delay_ns = scenario.network.longest_delay_ns();
  const double end_ns = scenario.detector.time_ns(scenario.detector.samples - 1);
  const double begin_ns = std::max(scenario.detector.start_ns, 2 * delay_ns);
  const double least_ns = std::max(kLeastAveragedNs, kLeastDelaysAveraged * delay_ns);
  if (end_ns - begin_ns < least_ns) {
    throw InputError(fmt::format(
        "run.duration_ns = {:g} is too short for Lyapunov exponents; give at least {:g}, and "
        "better "
        "{:g}",
        end_ns, std::ceil(1.25 * (begin_ns + least_ns)), std::ceil(begin_ns + 40 * least_ns)));
  }
  scenario.detector = {.lasers = std::vector<std::size_t>(scenario.network.lasers.size()),
                       .start_ns = begin_ns,
                       .sample_ns = end_ns - begin_ns,
                       .samples = 2};
  std::iota(scenario.detector.lasers.begin(), scenario.detector.lasers.end(), 0);
  return scenario;
}

/// A trial on its way through the attempts.
struct Search {
  Scenario scenario;
  std::span<const double> drive;
  std::size_t twins;
  std::vector<Exponent> found;

  // The first attempt's intervals are too long for any but the fastest growth to stand clear.
  bool wants(const Attempt& attempt) const {
    return found.size() < twins && (twins == 1 || &attempt != kAttempts);
  }

  std::vector<Exponent> result() {
    if (found.empty()) {
      throw InputError(
          "no Lyapunov exponent could be told from rounding; check the [laser] settings");
    }
    std::ranges::stable_sort(found, std::greater{}, &Exponent::per_ns);
    const double delay_ns = scenario.network.longest_delay_ns();
    while (found.size() > 1 && found.back().per_ns * delay_ns < -kMostFoldsInDelay)
      found.pop_back();
    return found;
  }
};

Search search_for(const LyapunovTrial& trial) {
  Search search{quiet_scenario(*trial.run.scenario), trial.run.drive,
                std::max<std::size_t>(trial.exponents, 1)};
  const Network& network = search.scenario.network;
  if (network.links.empty()) search.twins = std::min(search.twins, 3 * network.lasers.size());
  return search;
}

void try_together(std::span<Search* const> searches, const Attempt& attempt, ProgressMeter& meter) {
  std::vector<Run> runs;
  runs.reserve(searches.size());
  for (const Search* search : searches) runs.push_back({&search->scenario, search->drive});
  auto found = make_attempt(runs, searches.front()->twins, attempt, meter);
  for (std::size_t i = 0; i < runs.size(); ++i) searches[i]->found = std::move(found[i]);
}

}  // namespace

std::vector<std::vector<Exponent>> lyapunov_exponents(std::span<const LyapunovTrial> trials,
                                                      const Progress& progress) {
  if (std::ranges::any_of(trials, [](const LyapunovTrial& trial) {
        return trial.run.scenario->solver.device != Device::cpu;
      })) {
    throw InputError("Lyapunov exponents are found on the CPU only; use --device cpu");
  }
  std::vector<Search> searches(trials.size());
  std::ranges::transform(trials, searches.begin(), search_for);
  ProgressMeter meter(progress, static_cast<double>(trials.size()));
  for (const Attempt& attempt : kAttempts) {
    std::map<std::size_t, std::vector<Search*>> by_twins;
    for (Search& search : searches) {
      if (search.wants(attempt)) by_twins[search.twins].push_back(&search);
    }
    for (const auto& [twins, alike] : by_twins) try_together(alike, attempt, meter);
  }
  meter.finish();
  std::vector<std::vector<Exponent>> results(trials.size());
  std::ranges::transform(searches, results.begin(), &Search::result);
  return results;
}

AttractorDimension kaplan_yorke_dimension(std::span<const Exponent> exponents) {
  constexpr double kUncertaintiesOfZero = 2;
  constexpr double kZeroPerNs = 1e-3;
  double sum = 0;
  for (std::size_t i = 0; i < exponents.size(); ++i) {
    const auto [value, uncertainty] = exponents[i];
    if (std::abs(value) <= kUncertaintiesOfZero * uncertainty + kZeroPerNs) continue;
    if (sum + value < 0) return {static_cast<double>(i) + sum / -value, false};
    sum += value;
  }
  return {static_cast<double>(exponents.size()), true};
}

}  // namespace laserchorus
