// The signal processing on made-up traces, and the real device's settings.

#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <numeric>

#include "analysis/support.hpp"
#include "laserchorus/analysis/correlation.hpp"
#include "laserchorus/analysis/extrema.hpp"
#include "laserchorus/analysis/spectrum.hpp"
#include "laserchorus/engine/random.hpp"
#include "support/refusal.hpp"

namespace laserchorus {
namespace {

std::vector<double> white_noise(std::size_t samples, double mean) {
  std::vector<float> draws(samples);
  fill_gaussian(1, 2, draws);
  std::vector<double> values(draws.begin(), draws.end());
  for (double& value : values) value += mean;
  return values;
}

std::vector<double> tones(double first, double second) {
  std::vector<double> values(5000);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double angle = 2 * std::numbers::pi * 3.21 * 0.01 * static_cast<double>(i);
    values[i] = 10 + first * std::cos(angle) + second * std::cos(angle / 2);
  }
  return values;
}

std::vector<double> traces_of(const std::vector<std::string>& assignments,
                              const std::string& file = "examples/ring.toml") {
  return simulate(scenario_from(network_of(file, assignments)));
}

TEST(RfSpectrum, FindsAToneAndItsPower) {
  const Spectrum rf = rf_spectrum(tones(1, 0), 0.01, 0.1);
  EXPECT_NEAR(rf.peak_ghz(), 3.21, 1e-4);
  EXPECT_NEAR(std::accumulate(rf.per_ghz.begin(), rf.per_ghz.end(), 0.0) * rf.bin_ghz, 0.005, 1e-5);
  EXPECT_NEAR(chaos_bandwidth_ghz(rf), 3.21, 0.1);
  EXPECT_LT(effective_bandwidth_ghz(rf), 0.25);
}

TEST(RfSpectrum, WhiteNoiseFillsFourFifthsOfTheBand) {
  const Spectrum rf = rf_spectrum(white_noise(100'000, 10), 0.01, 0.5);
  EXPECT_NEAR(chaos_bandwidth_ghz(rf), 40, 0.5);
  EXPECT_NEAR(effective_bandwidth_ghz(rf), 40, 1.5);
}

TEST(LagCorrelation, MatchesTheDirectSum) {
  const std::vector<double> noise = white_noise(1007, 5);
  Traces traces = {
      {noise.begin() + 7, noise.end()}, {noise.begin(), noise.end() - 7}, std::vector(1000, 3.0)};
  const Correlations found = correlate(traces, 30);
  EXPECT_EQ(found.with_first[1].strongest(-30).lag, 7);
  for (const std::ptrdiff_t lag : {0, 3, 30}) {
    const double sum =
        std::inner_product(traces[0].begin(), traces[0].end() - lag, traces[1].begin() + lag, 0.0);
    EXPECT_NEAR(found.with_first[1].values[30 + lag], sum * 1000 / static_cast<double>(1000 - lag),
                1e-12);
  }
  EXPECT_NEAR(found.with_self[1].values[0], 1, 1e-12);
  EXPECT_THAT(found.with_first[2].values, testing::Each(0));
}

TEST(Peaks, CountADoubledPeriod) {
  const auto count = [](const std::vector<double>& trace) {
    return distinct_heights(trace, last_peaks(trace, 50));
  };
  EXPECT_EQ(count(tones(0, 0)), 0U);
  EXPECT_EQ(count(tones(1, 0)), 1U);
  EXPECT_EQ(count(tones(1, 0.2)), 2U);
  for (const Peak& peak : last_peaks(tones(1, 0), 50)) EXPECT_NEAR(peak.height, 11, 1e-4);
}

TEST(Device, TakesCurrentsInMilliamperes) {
  const Settings settings = network_of("", {"laser.threshold_ma=[10, 12]", "laser.current_ma=15"});
  const Table table = findings_of(AnalysisKind::steady, settings).summary;
  EXPECT_NEAR(number_in(table, "threshold_ma", 1), 12, 1e-12);
  EXPECT_NEAR(scenario_from(settings).network.lasers[1].current_factor, 1.25, 1e-12);
  // Each electron above threshold becomes a photon, but for the few that saturation holds back.
  EXPECT_NEAR(number_in(table, "photons"), 5e-3 / 1.602177e-19 * 2e-12 / (1 + 1 / 60.0), 0.1);
}

TEST(Device, RefusesCurrentsThatMakeNoSense) {
  const auto problem = [](const std::vector<std::string>& assignments) {
    return refusal([&] { scenario_from(network_of("", assignments)); });
  };
  EXPECT_THAT(problem({"laser.current_ma=0.022"}), testing::HasSubstr("give the current in mA"));
  EXPECT_THAT(problem({"laser.threshold_ma=0.0147"}), testing::HasSubstr("check that it is in mA"));
  EXPECT_THAT(problem({"laser.current_ma=20", "laser.current_factor=2"}),
              testing::HasSubstr("the same thing"));
  EXPECT_THAT(problem({"run.transient_ns=11"}), testing::HasSubstr("past the end"));
}

// From N = 0 the carriers reach threshold after τe·ln(μ/(μ − 1)).
TEST(Device, TurnsOnAfterTheCarriersBuildUp) {
  const std::vector<double> light =
      traces_of({"laser.start_photons=0", "laser.start_carriers=0", "laser.current_factor=2",
                 "detector.quantity=intensity"},
                "");
  const auto lit = std::ranges::find_if(light, [](double photons) { return photons > 1e4; });
  EXPECT_NEAR(0.01 * static_cast<double>(lit - light.begin()), 2 * std::log(2.0) + 0.1, 0.06);
  EXPECT_NEAR(light.back(), 1.8333e8 / 1016.67, 1e4);
}

TEST(Device, DiscardsTheTransient) {
  const std::vector<double> whole = traces_of({});
  const std::vector<double> late = traces_of({"run.transient_ns=4"});
  EXPECT_EQ(late, std::vector(whole.begin() + 1600, whole.end()));
}

TEST(Photodiode, WeakensABeatAsAFirstOrderFilter) {
  const auto swing = [](const char* bandwidth) {
    const std::vector<double> beat =
        traces_of({bandwidth, "laser.detuning_ghz=[0, 12]", "detector.lasers=2",
                   "run.transient_ns=5", "run.sample_ns=0.007"},
                  "examples/injection-locking.toml");
    return moments_of(beat).deviation;
  };
  EXPECT_NEAR(swing("detector.bandwidth_ghz=5") / swing("detector.bandwidth_ghz=0"), 5.0 / 13,
              0.005);
}

TEST(Photodiode, AFastOneIsIdeal) {
  for (const char* kind : {"detector.kind=sampling", "detector.kind=integrating"}) {
    std::vector<std::string> assignments = {kind, "run.noise=off", "run.duration_ns=2",
                                            "run.sample_ns=0.0333", "detector.quantity=intensity"};
    const std::vector<double> ideal = traces_of(assignments);
    assignments.emplace_back("detector.bandwidth_ghz=10000");
    EXPECT_THAT(traces_of(assignments), testing::Pointwise(testing::DoubleNear(400), ideal));
  }
}

TEST(Photodiode, RemembersTheLightBeforeItsFirstSample) {
  std::vector<std::string> assignments = {"detector.bandwidth_ghz=2", "detector.kind=integrating"};
  const std::vector<double> whole = traces_of(assignments);
  assignments.emplace_back("run.transient_ns=4");
  EXPECT_THAT(traces_of(assignments),
              testing::Pointwise(testing::DoubleNear(0.01),
                                 std::vector(whole.begin() + 1600, whole.end())));
}

TEST(Photodiode, AddsItsOwnNoiseToEachLaser) {
  std::vector<std::string> assignments = {"network.lasers=2", "run.noise=off",
                                          "run.duration_ns=200", "detector.noise_photons=500",
                                          "detector.quantity=intensity"};
  const std::vector<double> both = traces_of(assignments, "");
  assignments.emplace_back("detector.lasers=2");
  const std::vector<double> second = traces_of(assignments, "");
  EXPECT_NEAR(moments_of(second).deviation, 500, 10);
  EXPECT_NEAR(moments_of(second).mean, 90778.69, 15);
  EXPECT_EQ(both[2 * 12345 + 1], second[12345]);
  EXPECT_NE(both[0], both[1]);
}

}  // namespace
}  // namespace laserchorus
