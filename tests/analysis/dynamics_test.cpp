// The analyses against theory and against JiTCDDE.

#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "analysis/support.hpp"
#include "laserchorus/engine/lyapunov.hpp"
#include "laserchorus/experiments/sweep.hpp"
#include "support/refusal.hpp"

namespace laserchorus {
namespace {

using enum AnalysisKind;
using testing::HasSubstr;

constexpr double kTurn = 2 * std::numbers::pi;
// The default laser, linearised by hand.
constexpr double kRingingGhz = 3.643;
constexpr double kDampingPerNs = 11.756;

TEST(Steady, MatchesTheLinearisedLaser) {
  const Table table = findings_of(steady, {}).summary;
  EXPECT_NEAR(number_in(table, "threshold_ma"), 14.667 * 1.602177 / 1.6, 1e-3);
  EXPECT_NEAR(number_in(table, "photons"), 90778.69, 0.01);
  EXPECT_NEAR(number_in(table, "ringing_ghz"), kRingingGhz, 1e-3);
  EXPECT_NEAR(number_in(table, "damping_per_ns"), kDampingPerNs, 1e-3);
  // 0.8 eV for each photon, of which 1/τp leave.
  EXPECT_NEAR(number_in(table, "power_mw"), 90778.69 * 5e11 * 0.7999 * 1.602e-16, 0.01);
}

TEST(Extrema, AKickedLaserRingsAtItsFrequency) {
  const Table peaks =
      findings_of(extrema, network_of("", {"laser.gain_saturation=0", "laser.start_photons=92000",
                                           "run.transient_ns=0", "run.duration_ns=3"}))
          .table("peaks");
  // Without saturation, ω² = g·P/τp − γ² with 2γ = 1/τe + g·P.
  const double stimulated = 1.5e-5 * 0.503409 * (1.5e8 + 500 / 1.5e-5) / 1000;
  const double omega = std::sqrt(500 * stimulated - std::pow((0.5 + stimulated) / 2, 2));
  EXPECT_NEAR(number_in(peaks, "time_ns", 5) - number_in(peaks, "time_ns", 0), 5 * kTurn / omega,
              1e-3);
}

TEST(Lyapunov, ASolitaryLaserHasItsPhaseAndItsDamping) {
  const Table table = findings_of(lyapunov, network_of("", {"analysis.exponents=5"})).summary;
  ASSERT_EQ(table.rows.size(), 3U);
  EXPECT_NEAR(number_in(table, "exponent_per_ns", 0), 0, 1e-3);
  EXPECT_NEAR(number_in(table, "exponent_per_ns", 1), -kDampingPerNs, 0.02);
  EXPECT_NEAR(number_in(table, "exponent_per_ns", 2), -kDampingPerNs, 0.02);
  EXPECT_EQ(number_in(table, "dimension"), 1);
}

TEST(Lyapunov, ADarkLaserDecays) {
  const Table table =
      findings_of(lyapunov, network_of("", {"laser.current_factor=0.9", "run.duration_ns=20"}))
          .summary;
  EXPECT_NEAR(number_in(table, "exponent_per_ns", 0), -0.5, 1e-3);
  EXPECT_NEAR(number_in(table, "exponent_per_ns", 1), -1.5e-5 * 0.1 * 1.8333e8 / 2, 0.2);
}

TEST(Lyapunov, ALimitCycleHasTwoZeros) {
  const Table table =
      findings_of(lyapunov, network_of("examples/injection-locking.toml",
                                       {"laser.detuning_ghz=[0, 3]", "analysis.exponents=9"}))
          .summary;
  ASSERT_EQ(table.rows.size(), 6U);
  EXPECT_NEAR(number_in(table, "exponent_per_ns", 1), 0, 0.02);
  EXPECT_LT(number_in(table, "exponent_per_ns", 2), -5);
}

TEST(Lyapunov, AgreesWithJitcdde) {
  const Table peers =
      sweep_table(file_contents(LASERCHORUS_SOURCE_DIR "/tests/analysis/jitcdde.csv"));
  ASSERT_EQ(peers.rows.size(), 2U);
  for (std::size_t row = 0; row < peers.rows.size(); ++row) {
    const Settings settings = network_of(std::get<std::string>(peers.rows[row][0]),
                                         {"run.duration_ns=1000", "analysis.exponents=1"});
    const Table ours = findings_of(lyapunov, settings).summary;
    const double theirs = number_in(peers, "exponent_per_ns", row);
    EXPECT_NEAR(number_in(ours, "exponent_per_ns"), theirs, 0.1 * theirs);
    EXPECT_THAT(number_in(ours, "uncertainty_per_ns") / theirs,
                testing::AllOf(testing::Gt(0.002), testing::Lt(0.05)));
  }
}

TEST(Lyapunov, DoesNotDependOnTheGrid) {
  const auto largest = [](const char* delays) {
    const Settings settings = network_of("examples/ring.toml", {delays, "run.duration_ns=300"});
    return number_in(findings_of(lyapunov, settings).summary, "exponent_per_ns");
  };
  const double on_lattice = largest("network.links=[[1, 2, 1], [2, 1, 1]]");
  EXPECT_NEAR(largest("network.links=[[1, 2, 1, 0.999999], [2, 1, 1, 1.000001]]"), on_lattice,
              0.15 * on_lattice);
}

// Only laser 2 is chaotic for 60 ns, which leaves laser 1 no share of the displacement. Then they
// swap.
TEST(Lyapunov, FindsALaserThatWasQuietForLong) {
  const Settings settings = network_of(
      "examples/feedback.toml", {"network.adjacency=[[1, 0], [0, 2]]", "drive.modulation=receiver",
                                 "drive.hold_ns=20", "run.transient_ns=70", "run.duration_ns=270"});
  std::vector<double> drive = {-1, 0, -1, 0, -1, 0};
  for (int row = 0; row < 11; ++row) drive.insert(drive.end(), {0, -1});
  EXPECT_NEAR(number_in(findings_of(lyapunov, settings, drive).summary, "exponent_per_ns"), 1.8,
              0.5);
}

TEST(Lyapunov, RefusesARunOfAFewDelays) {
  EXPECT_THAT(refusal([] {
                findings_of(lyapunov, network_of("presets/paper.toml", {"run.duration_ns=3"}));
              }),
              HasSubstr("run.duration_ns = 3 is too short"));
}

TEST(Lyapunov, GivesLorenzHisDimension) {
  const std::vector<Exponent> lorenz = {{0.9056, 0.001}, {-0.001, 0.001}, {-14.5723, 0.001}};
  EXPECT_NEAR(kaplan_yorke_dimension(lorenz).value, 2.062, 1e-3);
  EXPECT_FALSE(kaplan_yorke_dimension(lorenz).is_lower_bound);
  EXPECT_EQ(kaplan_yorke_dimension(std::span(lorenz).first(2)).value, 2);
  EXPECT_TRUE(kaplan_yorke_dimension(std::span(lorenz).first(2)).is_lower_bound);
}

// A mode E·exp(iωt) needs ω = −k·(α·cos θ + sin θ) and G = 1/τp − 2k·cos θ, with θ = φ + ωτ.
TEST(Spectrum, FeedbackSettlesOnAnExternalCavityMode) {
  for (const double phase : {0.0, 1.0, 2.5, 4.0}) {
    const Settings settings = network_of(
        "examples/feedback.toml", {"network.injection_per_ns=1.5", "network.delay_ns=0.3",
                                   "run.noise=off", fmt::format("network.phase_rad={}", phase)});
    const Table table = findings_of(spectrum, settings).summary;
    const double omega = kTurn * number_in(table, "optical_peak_ghz");
    const double theta = phase + 0.3 * omega;
    EXPECT_NEAR(omega, -1.5 * (5 * std::cos(theta) + std::sin(theta)), 2e-3);
    const double gain = 500 - 2 * 1.5 * std::cos(theta);
    const double surplus = 1.503409090909 * (1.5e8 + 500 / 1.5e-5) - 1.5e8 - gain / 1.5e-5;
    EXPECT_NEAR(number_in(table, "mean_photons"), surplus / (gain * (2 + 5e-7 / 1.5e-5)), 1);
    EXPECT_EQ(number_in(table, "chaos_bandwidth_ghz"), 0);
  }
}

// Weak injection between equal lasers locks within |Δω| = k·sqrt(1 + α²).
TEST(Extrema, LockingEndsAtAdlersEdge) {
  const double edge_ghz = 0.2 * std::sqrt(26.0) / kTurn;
  for (const double share : {-1.03, -0.97, 0.97, 1.03}) {
    const Settings settings =
        network_of("examples/injection-locking.toml",
                   {"network.injection_per_ns=0.2",
                    fmt::format("laser.detuning_ghz[2]={}", share * edge_ghz)});
    EXPECT_EQ(number_in(findings_of(extrema, settings).summary, "distinct_heights", 1),
              std::abs(share) < 1 ? 0 : 1)
        << share;
  }
}

TEST(Extrema, FeedbackLeadsFromSteadyLightToChaos) {
  const auto heights = [](const char* injection) {
    return number_in(
        findings_of(extrema, network_of("examples/feedback.toml", {injection})).summary,
        "distinct_heights");
  };
  EXPECT_EQ(heights("network.injection_per_ns=0.5"), 0);
  EXPECT_GT(heights("network.injection_per_ns=10"), 20);
}

TEST(Spectrum, RefusesToFoldALine) {
  EXPECT_THAT(refusal([] { findings_of(spectrum, network_of("", {"laser.detuning_ghz=150"})); }),
              HasSubstr("run.sample_ns"));
}

TEST(Correlation, ARelaySynchronisesAtNoLag) {
  const Findings findings = findings_of(correlation, network_of("examples/relay.toml"));
  EXPECT_GT(number_in(findings.summary, "cross_correlation", 2), 0.95);
  EXPECT_EQ(number_in(findings.summary, "cross_lag_ns", 2), 0);
  EXPECT_NEAR(std::abs(number_in(findings.summary, "cross_lag_ns", 1)), 2, 0.05);
  EXPECT_NEAR(number_in(findings.summary, "signature_lag_ns"), 4, 0.1);
  EXPECT_NEAR(number_in(findings.table("synchronisation"), "correlation", 2),
              number_in(findings.summary, "cross_correlation", 2), 1e-9);
}

TEST(Correlation, ARingFollowsByOneDelay) {
  const Table table = findings_of(correlation, network_of("examples/ring.toml")).summary;
  EXPECT_NEAR(number_in(table, "cross_lag_ns", 1), 1, 0.06);
  EXPECT_NEAR(number_in(table, "cross_lag_ns", 3), -1, 0.06);
}

TEST(Correlation, UnstableSynchronyIsNotClaimedWithoutNoise) {
  const Table table =
      findings_of(correlation, network_of("examples/ring.toml", {"run.noise=off"})).summary;
  EXPECT_LT(number_in(table, "synchrony"), 0.3);
}

TEST(Consistency, ChaosEndsItWithinAFewNanoseconds) {
  const Table table = findings_of(consistency, network_of("presets/paper.toml")).summary;
  EXPECT_GT(number_in(table, "best_consistency", 7), 0.95);
  EXPECT_THAT(number_in(table, "horizon_ns", 7), testing::AllOf(testing::Gt(2), testing::Lt(8)));
  EXPECT_EQ(number_in(table, "horizon_is_lower_bound", 7), 0);
}

TEST(Consistency, AStableLaserFollowsItsDriveAndNothingElse) {
  std::vector<double> drive(200);
  for (std::size_t i = 0; i < drive.size(); ++i)
    drive[i] = 0.2 * std::sin(static_cast<double>(i * i));
  const Settings settings = network_of("", {"drive.modulation=current", "run.noise=off"});
  const Table driven = findings_of(consistency, settings, drive).summary;
  EXPECT_GT(number_in(driven, "mean_consistency"), 0.95);
  EXPECT_EQ(number_in(driven, "horizon_is_lower_bound"), 1);
  const Table idle = findings_of(consistency, settings).summary;
  EXPECT_NEAR(number_in(idle, "mean_consistency"), 0, 0.03);
  EXPECT_EQ(number_in(idle, "horizon_ns"), 0);
}

}  // namespace
}  // namespace laserchorus
