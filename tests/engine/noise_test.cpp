// Spontaneous emission against linear theory, and the generator against Random123.

#include <Random123/threefry.h>
#include <gmock/gmock.h>

#include <numbers>

#include "engine/scenarios.hpp"
#include "laserchorus/engine/random.hpp"

namespace laserchorus {
namespace {

constexpr std::size_t kRuns = 512;
constexpr const char* kTwoSteps[] = {"run.step_ps=0", "run.step_ps=5"};

const Laser& paper_laser() {
  static const Laser laser = Laser::typical();
  return laser;
}

/// The linearised equations: d(δP, δN)/dt = [[−a, b], [−c, −d]]·(δP, δN) + (noise, 0).
struct Linearised {
  LaserState state = solitary_state(paper_laser());
  double photons = std::norm(state.field);
  double emission = paper_laser().spontaneous_rate_per_ns * state.carriers;
  double saturated = 1 + paper_laser().gain_saturation * photons;
  double a = paper_laser().loss_per_ns() * paper_laser().gain_saturation * photons / saturated;
  double b = paper_laser().differential_gain_per_ns * photons / saturated;
  double c = paper_laser().loss_per_ns() / saturated;
  double d = 1 / paper_laser().carrier_lifetime_ns + b;
};

TEST(SpontaneousEmission, GivesTheLinewidthOfTheory) {
  // The phase diffuses at βN/P·(1 + α²), since at low frequencies the gain cancels the noise.
  const Linearised laser;
  const double alpha = paper_laser().linewidth_enhancement;
  const double diffusion = laser.emission / laser.photons * (1 + alpha * alpha);
  for (const char* step : kTwoSteps) {
    Scenario scenario = scenario_with({step, "run.duration_ns=60", "run.sample_ns=2"});
    scenario.detector.quantities = {Quantity::phase};
    const std::vector<double> phases = simulate(scenario, {}, kRuns);
    // Over a lag T the variance is D·T plus a constant, which the difference of two lags removes.
    const auto variance_over = [&](std::size_t lag) {
      std::vector<double> turns;
      for (std::size_t i = 0; i < phases.size(); ++i) {
        if (i % 31 <= lag) continue;
        turns.push_back(std::remainder(phases[i] - phases[i - lag], 2 * std::numbers::pi));
      }
      return moment_of(turns, 2);
    };
    EXPECT_NEAR((variance_over(3) - variance_over(1)) / 4 / diffusion, 1, 0.06) << step;
  }
}

TEST(SpontaneousEmission, GivesTheIntensityNoiseOfTheoryOnAndBetweenSteps) {
  const auto [state, photons, emission, saturated, a, b, c, d] = Linearised();
  const double determinant = a * d + b * c;
  const double variance =
      4 * emission * photons * (determinant + d * d) / (2 * (a + d) * determinant);
  for (const char* step : kTwoSteps) {
    for (const double first_ns : {1.0, 1.0035}) {
      Scenario scenario = scenario_with({step, "run.duration_ns=20", "run.sample_ns=0.1"});
      scenario.detector.quantities = {Quantity::intensity};
      scenario.detector.start_ns = first_ns;
      const std::vector<double> intensities = simulate(scenario, {}, kRuns);
      EXPECT_NEAR(moment_of(intensities, 2) / variance, 1, 0.025) << step << " from " << first_ns;
    }
  }
}

TEST(SpontaneousEmission, MakesThermalLightBelowThreshold) {
  Scenario scenario =
      scenario_with({"laser.current_factor=0.9", "run.duration_ns=2", "run.sample_ns=0.0201"});
  scenario.detector.quantities = {Quantity::intensity};
  scenario.detector.start_ns = 0.1;
  const std::vector<double> intensities = simulate(scenario, {}, kRuns);
  const Laser& laser = paper_laser();
  const double threshold = laser.threshold_carriers();
  const double photons = 2 * laser.spontaneous_rate_per_ns * 0.9 * threshold /
                         (laser.differential_gain_per_ns * 0.1 * threshold);
  EXPECT_NEAR(mean_of(intensities) / photons, 1, 0.03);
  EXPECT_NEAR(moment_of(intensities, 2) / (photons * photons), 1, 0.08);
}

TEST(SpontaneousEmission, OfRateZeroIsNoNoise) {
  EXPECT_EQ(traces_of(reference_case("unequal-triangle",
                                     {"run.noise=independent", "laser.spontaneous_rate_per_ns=0"})),
            traces_of(reference_case("unequal-triangle")));
}

TEST(SpontaneousEmission, IsSharedBetweenRunsOnlyOnRequestAndNeverBetweenLasers) {
  const auto last_samples = [](const char* setting) {
    Scenario scenario = scenario_with({"network.lasers=2", setting});
    scenario.detector.start_ns = 1;
    scenario.detector.samples = 1;
    return simulate(scenario, {}, 2);
  };
  const std::vector<double> shared = last_samples("run.noise=shared");
  EXPECT_EQ(shared[0], shared[2]);
  EXPECT_NE(shared[0], shared[1]);
  const std::vector<double> independent = last_samples("run.noise=independent");
  EXPECT_NE(independent[0], independent[2]);
  EXPECT_NE(independent, last_samples("run.seed=2"));
}

TEST(Generator, IsRandom123sThreefry) {
  std::vector<std::uint32_t> words(192);
  fill_random_words(0x1234567890ABCDEF, 0xFEDCBA0987654321, words);
  for (std::uint32_t i = 0; i < words.size(); ++i) {
    const threefry4x32_ctr_t expected = threefry4x32_R(
        12, {{i / 64 * 16 + i % 16, 0, 0, 0}}, {{0x90ABCDEF, 0x12345678, 0x87654321, 0xFEDCBA09}});
    EXPECT_EQ(words[i], expected.v[i % 64 / 16]);
  }
}

TEST(Generator, GivesGaussians) {
  std::vector<float> drawn(400'001);
  fill_gaussian(1, 2, drawn);
  const std::vector<double> values(drawn.begin(), drawn.end());
  EXPECT_NEAR(mean_of(values), 0, 0.006);
  EXPECT_NEAR(moment_of(values, 2), 1, 0.01);
  EXPECT_NEAR(moment_of(values, 4), 3, 0.06);
}

}  // namespace
}  // namespace laserchorus
