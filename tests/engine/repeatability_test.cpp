// What must not change a run's result.

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <algorithm>

#include "engine/scenarios.hpp"
#include "laserchorus/engine/instruction_sets.hpp"
#include "laserchorus/engine/parallel.hpp"
#include "laserchorus/engine/planner.hpp"
#include "laserchorus/settings/presets.hpp"

namespace laserchorus {
namespace {

/// Copies of the drive. Some are weaker, so that their steps differ.
std::vector<double> fading_drives(const DrivenScenario& given, std::size_t runs) {
  std::vector<double> drives;
  for (std::size_t run = 0; run < runs; ++run) {
    for (const double value : given.drive) drives.push_back(value * (run % 8 == 7 ? 0.1 : 1));
  }
  return drives;
}

RC_GTEST_PROP(Repeatability, BatchSizeAndThreadsChangeNoBit,
              (std::uint16_t seed, bool in_double, bool integrating)) {
  DrivenScenario given = random_network(seed, 0.7);
  given.scenario.solver.noise = Noise::independent;
  given.scenario.solver.least_precision = in_double ? Precision::float64 : Precision::float32;
  given.scenario.detector.integrating = integrating;
  const std::vector<double> many = simulate(given.scenario, fading_drives(given, 41), 41);
  const ThreadLimit one_thread(1);
  for (const std::size_t runs : {1, 9}) {
    const std::vector<double> few = simulate(given.scenario, fading_drives(given, runs), runs);
    RC_ASSERT(std::equal(few.begin(), few.end(), many.begin()));
  }
}

RC_GTEST_PROP(Repeatability, RecordingLessLeavesTheRestAlone, (std::uint16_t seed)) {
  DrivenScenario given = random_network(seed, 2);
  given.scenario.solver.noise = Noise::independent;
  const std::vector<double> all = traces_of(given);
  const std::size_t lasers = given.scenario.network.lasers.size();
  given.scenario.detector = {
      .lasers = {lasers - 1}, .start_ns = 0.5, .sample_ns = 0.03, .samples = 40};
  const std::vector<double> some = traces_of(given);
  for (std::size_t i = 0; i < some.size(); ++i) {
    RC_ASSERT(some[i] == all[(50 + 3 * i) * lasers + lasers - 1]);
  }
}

RC_GTEST_PROP(Symmetry, RelabellingTheLasersPermutesTheOutput, (std::uint16_t seed)) {
  DrivenScenario given = random_network(seed, 1);
  given.scenario.solver.tolerance = 1e-7;
  std::vector<double> expected = traces_of(given);
  auto& [lasers, links] = given.scenario.network;
  const auto count = std::ssize(lasers);
  std::ranges::reverse(lasers);
  for (Link& link : links)
    link = {count - 1 - link.from, count - 1 - link.to, link.strength_per_ns, link.delay_ns,
            link.phase_rad};
  for (std::vector<double>* rows : {&given.drive, &expected}) {
    for (auto row = rows->begin(); row != rows->end(); row += count) std::reverse(row, row + count);
  }
  RC_ASSERT(relative_error(traces_of(given), expected) < 1e-10);
}

RC_GTEST_PROP(Symmetry, TurningEveryStartPhaseChangesNoAmplitude,
              (std::uint16_t seed, std::uint8_t turn)) {
  DrivenScenario given = random_network(seed, 1);
  given.scenario.solver.tolerance = 1e-7;
  const std::vector<double> expected = traces_of(given);
  for (Laser& laser : given.scenario.network.lasers) laser.start_phase_rad += 0.1 + turn / 40.0;
  RC_ASSERT(relative_error(traces_of(given), expected) < 1e-10);
}

TEST(Repeatability, ALargeNetworkAloneEqualsItsPlaceInABatch) {
  Scenario ring = scenario_with({"network.lasers=37", "run.duration_ns=1"});
  for (std::size_t j = 0; j < 37; ++j) ring.network.links.push_back({j, (j + 5) % 37, 8, 0.3, 1});
  const std::vector<double> alone = simulate(ring);
  EXPECT_TRUE(std::equal(alone.begin(), alone.end(), simulate(ring, {}, 32).begin()));
}

TEST(Repeatability, TheLastBitOfATimeChangesNothing) {
  DrivenScenario given = reference_case(
      "paper-source", {"run.duration_ns=11.2", "run.sample_ns=0.001", "detector.lasers=8"});
  EXPECT_EQ(given.scenario.detector.samples, 11'201);
  const std::vector<double> exact = traces_of(given);
  for (Link& link : given.scenario.network.links) link.delay_ns = std::nextafter(link.delay_ns, 0);
  EXPECT_EQ(traces_of(given), exact);
}

TEST(Repeatability, DifferentNetworksShareLanesWithoutMixing) {
  std::vector<Scenario> points(20, reference_case("paper-source").scenario);
  std::vector<laserchorus::Run> runs;
  for (Scenario& point : points) {
    for (Link& link : point.network.links) link.phase_rad = static_cast<double>(runs.size());
    runs.push_back({&point, {}});
  }
  EXPECT_EQ(Planner(runs).cohorts().size(), 1);
  std::vector<std::vector<double>> traces(runs.size());
  simulate(runs, [&](std::size_t run, std::size_t, std::span<const double> values) {
    traces[run].insert(traces[run].end(), values.begin(), values.end());
  });
  for (std::size_t run = 0; run < runs.size(); ++run) EXPECT_EQ(traces[run], simulate(points[run]));
}

TEST(InstructionSets, Agree) {
  const std::vector<std::string> sets = instruction_sets();
  for (const char* name : {"paper-source", "unequal-triangle"}) {
    for (const auto& [precision, bound] :
         {std::pair("run.precision=single", 1e-4), std::pair("run.precision=double", 1e-11)}) {
      const DrivenScenario given =
          reference_case(name, {"run.noise=independent", "run.duration_ns=2", precision});
      for (const std::size_t runs : {1, 33}) {
        const std::vector<double> best = simulate(given.scenario, fading_drives(given, runs), runs);
        for (const std::string& set : sets) {
          use_instruction_set(set);
          EXPECT_LT(
              relative_error(simulate(given.scenario, fading_drives(given, runs), runs), best),
              bound)
              << name << " on " << set;
        }
        use_instruction_set(sets.front());
      }
    }
  }
}

TEST(Plan, RunsOnlyWhatCanReachADetector) {
  const Scenario scenario =
      scenario_with({"detector.lasers=8", "run.duration_ns=1", "detector.kind=integrating"},
                    preset_settings("paper"));
  const Plan plan(scenario, 0, Grid(scenario, 0, 10'000));
  EXPECT_THAT(plan.stop, testing::ElementsAre(10, 10, 10, 10, 10, 10, 10, 100));
}

TEST(Progress, CanStopAJob) {
  struct Stop {};
  const Scenario endless = scenario_with({"run.duration_ns=1e8", "run.sample_ns=1e7"});
  EXPECT_THROW(simulate(endless, {}, 64, [](double) { throw Stop{}; }), Stop);
}

}  // namespace
}  // namespace laserchorus
