// The noise-free engine against theory and against a solver that it shares nothing with.

#include <gmock/gmock.h>

#include <numbers>

#include "engine/plain_solver.hpp"
#include "engine/scenarios.hpp"
#include "support/refusal.hpp"

namespace laserchorus {
namespace {

using testing::DoubleNear;
using testing::Each;
using testing::HasSubstr;

TEST(Solitary, HoldsThePublishedSteadyState) {
  Scenario scenario =
      scenario_with({"run.noise=off", "network.adjacency=[[1]]", "network.injection_per_ns=0"});
  scenario.detector.quantities = {Quantity::intensity};
  EXPECT_THAT(simulate(scenario), Each(DoubleNear(90'778.69, 0.3)));
  scenario.detector.quantities = {Quantity::carriers};
  EXPECT_THAT(simulate(scenario), Each(DoubleNear(1.848463e8, 100)));
}

TEST(Solitary, RingsAtThePublishedFrequencyAndDamping) {
  const Scenario scenario =
      scenario_with({"run.noise=off", "run.tolerance=1e-9", "drive.modulation=current",
                     "drive.hold_ns=0.01", "run.duration_ns=1", "run.sample_ns=0.05"});
  std::vector<double> swing = simulate(scenario, std::vector{1e-3});
  for (double& value : swing) value -= std::abs(solitary_state(Laser::typical()).field);
  // A damped cosine obeys a[i + 2] = 2·ρ·cos(θ)·a[i + 1] − ρ²·a[i].
  const double* a = &swing[2];
  const double determinant = a[1] * a[1] - a[0] * a[2];
  const double rho = std::sqrt((a[2] * a[2] - a[1] * a[3]) / determinant);
  const double theta = std::acos((a[1] * a[2] - a[0] * a[3]) / determinant / (2 * rho));
  EXPECT_NEAR(-std::log(rho) / 0.05, 11.756, 0.005);
  EXPECT_NEAR(theta / 0.05 / (2 * std::numbers::pi), 3.643, 0.002);
}

TEST(Solitary, BelowThresholdIsDark) {
  EXPECT_THAT(simulate(scenario_with({"run.noise=off", "laser.current_factor=0.9"})), Each(0));
}

// The triangle's delays and hold are multiples of no step.
TEST(Convergence, IsOfSixthOrderThroughDelaysAndJumps) {
  for (const char* name : {"paper-receiver", "paper-source", "unequal-triangle"}) {
    DrivenScenario given = reference_case(name, {"run.precision=double", "run.tolerance=1"});
    const auto at_step = [&](double step_ps) {
      given.scenario.solver.step_ps = step_ps;
      return traces_of(given);
    };
    const std::vector<double> truth = at_step(0.5);
    const double order =
        std::log2(relative_error(at_step(5), truth) / relative_error(at_step(1.25), truth)) / 2;
    EXPECT_GT(order, 5.8) << name;  // Jumps cut the two steps unequally.
  }
}

TEST(RandomNetworks, MatchAPlainSolver) {
  constexpr double kGridNs = 1e-4;
  for (std::uint64_t seed = 0; seed < 16; ++seed) {
    DrivenScenario given = random_network(seed, 0.8);
    auto& [network, modulator, detector, solver] = given.scenario;
    for (Link& link : network.links) link.delay_ns = std::round(link.delay_ns / kGridNs) * kGridNs;
    modulator.hold_ns = std::round(modulator.hold_ns / kGridNs) * kGridNs;
    if (seed % 3 == 0) modulator.response = Response::intensity;
    const std::vector<double> truth =
        PlainSolver(given.scenario, given.drive, kGridNs).amplitudes();
    EXPECT_LT(relative_error(traces_of(given), truth), 1e-3) << "seed " << seed;
    solver.tolerance = 1e-8;
    EXPECT_LT(relative_error(traces_of(given), truth), 1e-7) << "seed " << seed;
  }
}

TEST(Delays, MayBeShorterThanTheUsualStep) {
  for (const char* delays :
       {"network.delay_ns=0.0004", "network.delay_ns=[[0.0013, 0.3001], [0.0021, 1]]"}) {
    const Scenario scenario = scenario_with({"run.noise=off", "network.adjacency=[[1, 1], [2, 0]]",
                                             delays, "run.duration_ns=1", "run.tolerance=1e-6"});
    EXPECT_LT(relative_error(simulate(scenario), PlainSolver(scenario, {}, 1e-4).amplitudes()),
              1e-6);
  }
}

TEST(Drive, MayStartLate) {
  for (const char* name : {"paper-source", "unequal-triangle"}) {
    DrivenScenario padded = reference_case(name, {"run.tolerance=1e-8"});
    DrivenScenario late = padded;
    late.scenario.modulator.start_ns = 3 * late.scenario.modulator.hold_ns;
    padded.drive.insert(padded.drive.begin(), 3 * late.scenario.network.lasers.size(), 0);
    EXPECT_LT(relative_error(traces_of(late), traces_of(padded)), 1e-7) << name;
  }
}

TEST(IntegratingDetector, GivesTheRootOfTheMeanIntensity) {
  const std::vector<double> fine = traces_of(reference_case(
      "unequal-triangle", {"run.tolerance=1e-8", "run.sample_ns=1e-4", "detector.lasers=2"}));
  const std::vector<double> coarse = traces_of(
      reference_case("unequal-triangle", {"run.tolerance=1e-8", "run.sample_ns=0.0377",
                                          "detector.lasers=2", "detector.kind=integrating"}));
  ASSERT_EQ(coarse.size(), 67);
  EXPECT_NEAR(coarse[0], fine[0], 1e-9);
  for (std::size_t sample = 1; sample < coarse.size(); ++sample) {
    double sum = 0;
    for (std::size_t i = (sample - 1) * 377; i < sample * 377; ++i) {
      sum += (fine[i] * fine[i] + fine[i + 1] * fine[i + 1]) / 2;
    }
    EXPECT_NEAR(coarse[sample] / std::sqrt(sum / 377), 1, 1e-5);
  }
}

TEST(Step, ShrinksWithTheDriveAndTheTolerance) {
  DrivenScenario given = reference_case("paper-receiver");
  const double usual = chosen_step_ps({&given.scenario, given.drive});
  const std::vector<double> strong(8, 20);
  EXPECT_LT(chosen_step_ps({&given.scenario, strong}), usual / 2);
  given.scenario.solver.tolerance = 1e-8;
  EXPECT_LT(chosen_step_ps({&given.scenario, given.drive}), usual / 2);
}

TEST(Step, ThatIsTooLongIsRefusedWithOneThatWorks) {
  DrivenScenario given = reference_case("paper-source");
  const std::vector<double> usual = traces_of(given);
  given.scenario.solver.step_ps = 20;
  const std::string message = refusal([&] { traces_of(given); });
  const std::string lead = "a safe step is ";
  ASSERT_THAT(message, HasSubstr(lead));
  given.scenario.solver.step_ps = std::stod(message.substr(message.find(lead) + lead.size()));
  EXPECT_LT(relative_error(traces_of(given), usual), 1e-3);
}

// Switching the gain on makes a pulse far beyond what the step rule foresees.
TEST(Step, IsShortenedForARunThatOutgrowsIt) {
  const Scenario scenario =
      scenario_with({"run.noise=off", "laser.gain_saturation=0", "laser.current_factor=3",
                     "laser.start_photons=1e-30", "run.duration_ns=2", "run.sample_ns=0.002"});
  EXPECT_LT(relative_error(simulate(scenario), PlainSolver(scenario, {}, 2e-5).amplitudes()), 1e-3);
  Scenario forced = scenario;
  forced.solver.step_ps = 0.99 * chosen_step_ps({&scenario});
  EXPECT_THAT(refusal([&] { simulate(forced); }), HasSubstr("proved too long"));
}

TEST(Limits, AreRefusedBeforeAnyWork) {
  const auto refused = [](const Scenario& scenario, const std::vector<double>& drive = {}) {
    return refusal([&] { chosen_step_ps({&scenario, drive}); });
  };
  EXPECT_THAT(refused(scenario_with({"network.adjacency=[[1]]", "network.delay_ns=1e6",
                                     "run.duration_ns=1e7", "run.tolerance=1e-8"})),
              HasSubstr("light in flight"));
  EXPECT_THAT(refused(scenario_with({"network.lasers=1000", "run.duration_ns=1e9"})),
              HasSubstr("laser steps"));
  EXPECT_THAT(refused(scenario_with({}), {NAN}), HasSubstr("the drive holds nan"));
  EXPECT_THAT(refused(scenario_with({"network.lasers=2"}), {1, 2, 3}),
              HasSubstr("whole rows of 2"));
}

}  // namespace
}  // namespace laserchorus
