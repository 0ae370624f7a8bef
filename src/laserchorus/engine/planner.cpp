#include "laserchorus/engine/planner.hpp"

#include <fmt/core.h>

#include <optional>

#include "laserchorus/engine/step_rule.hpp"
#include "laserchorus/error.hpp"

namespace laserchorus {
namespace {

constexpr std::size_t kMostOpeningStretches = 32;
constexpr int kMostRetries = 6;
constexpr int kFirstRetryRungs = 4;
constexpr std::size_t kMostDriveRows = 1'000'000'000;

double longest_step_of(const Cohort& cohort) {
  return static_cast<double>(cohort.plan.grid.longest_step()) * cohort.plan.grid.unit_fs();
}

}  // namespace

Cohort::Cohort(const Scenario& scenario, std::size_t drive_rows, Grid grid)
    : plan(scenario, drive_rows, std::move(grid)), after_opening(plan) {}

void Cohort::open() {
  while (opening.size() < kMostOpeningStretches && (opening.empty() || !opening.back().last)) {
    after_opening.next(opening.emplace_back());
  }
}

Planner::Planner(std::span<const Run> runs) {
  choices_.reserve(runs.size());
  std::optional<StepRule> rule;
  Family* family = nullptr;
  for (std::size_t index = 0; index < runs.size(); ++index) {
    const Run& run = runs[index];
    if (index == 0 || run.scenario != runs[index - 1].scenario ||
        run.drive.size() != runs[index - 1].drive.size()) {
      validate(*run.scenario);
      const std::size_t lasers = run.scenario->network.lasers.size();
      const std::size_t rows = run.drive.size() / lasers;
      if (run.drive.size() % lasers != 0 || rows > kMostDriveRows) {
        throw InputError(
            fmt::format("the drive has {} values; give up to {} whole rows of {}, one "
                        "for each laser",
                        run.drive.size(), kMostDriveRows, lasers));
      }
      rule.emplace(*run.scenario);
      family =
          &families_.try_emplace(timing_key(*run.scenario, rows), run.scenario, rows).first->second;
    }
    choices_.push_back({family, rule->rung_for(run.drive), 0, rule->largest_last_term()});
    place(index);
  }
}

void Planner::place(std::size_t run) {
  const Choice& choice = choices_[run];
  Family& family = *choice.family;
  Cohort*& cohort = family.cohort_on_rung[choice.rung];
  if (cohort == nullptr) {
    const double forced_fs = std::round(family.scenario->solver.step_ps * 1e3);
    Grid grid(*family.scenario, family.drive_rows,
              forced_fs > 0 ? forced_fs : rung_step_fs(choice.rung));
    // Neighbouring rungs often come to the same lattice.
    for (const auto& [rung, other] : family.cohort_on_rung) {
      if (other != nullptr && other->plan.grid == grid) cohort = other;
    }
    if (cohort == nullptr) {
      cohorts_.push_back(
          std::make_unique<Cohort>(*family.scenario, family.drive_rows, std::move(grid)));
      cohort = cohorts_.back().get();
    }
  }
  cohort->runs.push_back(run);
}

std::vector<Cohort*> Planner::cohorts() const {
  std::vector<Cohort*> busy;
  for (const auto& cohort : cohorts_) {
    if (!cohort->runs.empty()) busy.push_back(cohort.get());
  }
  return busy;
}

void Planner::retry(std::span<const std::size_t> runs) {
  for (const auto& cohort : cohorts_) cohort->runs.clear();
  for (const std::size_t run : runs) {
    Choice& choice = choices_[run];
    const double failed_fs = longest_step_of(*choice.family->cohort_on_rung[choice.rung]);
    if (choice.family->scenario->solver.step_ps > 0) {
      throw InputError(
          fmt::format("run.step_ps = {:g} proved too long in a run; leave it out to "
                      "get a safe step, or try {:.2g} ps",
                      choice.family->scenario->solver.step_ps, failed_fs / 2e3));
    }
    if (choice.retries == kMostRetries) {
      throw InputError(
          fmt::format("a run is unstable even with a step of {:.2g} ps; check the "
                      "[laser] settings, the injection and the drive",
                      failed_fs / 1e3));
    }
    while (rung_step_fs(choice.rung + 1) >= failed_fs) ++choice.rung;
    choice.rung += kFirstRetryRungs * ++choice.retries;
    place(run);
  }
}

}  // namespace laserchorus
