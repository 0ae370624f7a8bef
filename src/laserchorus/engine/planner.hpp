#pragma once

#include <map>
#include <memory>
#include <span>
#include <vector>

#include "laserchorus/engine/schedule.hpp"
#include "laserchorus/engine/simulate.hpp"

namespace laserchorus {

/// Runs that can share lanes, with their plan.
struct Cohort {
  Cohort(const Scenario& scenario, std::size_t drive_rows, Grid grid);

  /// Lays the opening out. That pays if more than one bundle will use it.
  void open();

  Plan plan;
  /// The start of the schedule, which is all of it for most runs, laid out once for them all.
  std::vector<Stretch> opening;
  Schedule after_opening;
  std::vector<std::size_t> runs;
};

/// Checks runs, chooses their steps, and sorts them into cohorts.
class Planner {
 public:
  explicit Planner(std::span<const Run> runs);

  /// The cohorts that have runs to do.
  std::vector<Cohort*> cohorts() const;

  /// Leaves only these runs to do, each with a shorter step. Throws an InputError if there is none.
  void retry(std::span<const std::size_t> runs);

  double largest_last_term(std::size_t run) const { return choices_[run].largest_last_term; }

 private:
  /// Runs that differ only in their rung.
  struct Family {
    const Scenario* scenario;
    std::size_t drive_rows;
    std::map<int, Cohort*> cohort_on_rung;
  };
  struct Choice {
    Family* family;
    int rung;
    int retries;
    double largest_last_term;
  };

  void place(std::size_t run);

  std::vector<Choice> choices_;
  std::map<std::vector<std::int64_t>, Family> families_;
  std::vector<std::unique_ptr<Cohort>> cohorts_;
};

}  // namespace laserchorus
