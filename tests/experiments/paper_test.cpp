#include <gmock/gmock.h>

#include <algorithm>

#include "laserchorus/experiments/paper_examples.hpp"
#include "laserchorus/experiments/paper_verdict.hpp"
#include "laserchorus/settings/presets.hpp"
#include "support/refusal.hpp"

namespace laserchorus {
namespace {

/// `correct` of `trials` for one digit, and every trial right for the others.
Measurement measured(Protocol protocol, double injection, double noise, std::size_t digit,
                     int correct, int trials = 400) {
  Confusion confusion(10);
  for (std::size_t truth = 0; truth < 10; ++truth) {
    for (int trial = 0; trial < trials; ++trial) {
      confusion.add(truth, truth == digit && trial >= correct ? (truth + 1) % 10 : truth);
    }
  }
  return {kPaper, injection, 40, protocol, noise, confusion};
}

Finding finding_for(std::string_view claim, const Measurements& measurements) {
  const std::vector<Finding> findings = judge_claims(measurements, kPaper);
  return findings.at(std::ranges::find(findings, claim, &Finding::claim) - findings.begin());
}

TEST(Verdict, MeetsAFloorExactlyWhenTheWorstDigitReachesIt) {
  const auto verdict = [](int correct) {
    return finding_for("Worst digit, k = 2.7, ε ≤ 0.9",
                       {measured(Protocol::closed_set, 2.7, 0.9, 7, correct)})
        .verdict();
  };
  EXPECT_EQ(verdict(352), "met");
  EXPECT_EQ(verdict(351), "not met");
}

TEST(Verdict, CoversEveryLevelUpToTheClaimsAndNoOther) {
  const Measurements measurements = {measured(Protocol::closed_set, 6.7, 0.5, 4, 380),
                                     measured(Protocol::closed_set, 6.7, 0.6, 4, 400),
                                     measured(Protocol::closed_set, 6.7, 0.7, 4, 100),
                                     measured(Protocol::closed_set, 9.4, 0.6, 4, 100),
                                     measured(Protocol::held_out, 6.7, 0, 4, 100)};
  EXPECT_EQ(finding_for("Worst digit, k = 6.7, ε ≤ 0.6", measurements).ours, 95);
  EXPECT_EQ(finding_for("Digits 1 3 7, k = 6.7, ε = 0.5", measurements).verdict(), "met");
  EXPECT_EQ(finding_for("Worst digit, k = 2.7, ε ≤ 0.6", measurements).verdict(), "not run");
}

// Newcombe's interval for 56/70 less 48/80 is 0.0524 to 0.3339.
TEST(Verdict, MeetsAFallOnlyIfItsIntervalIsBelowZero) {
  const auto fall_to = [](int correct) {
    return finding_for("Digit 0 falls from k = 1.5 to 15, ε = 0.8",
                       {measured(Protocol::digit_zero, 1.5, 0.8, 0, 56, 70),
                        measured(Protocol::digit_zero, 15, 0.8, 0, correct, 80)});
  };
  EXPECT_NEAR(fall_to(48).interval.first, -33.39, 0.01);
  EXPECT_NEAR(fall_to(48).interval.second, -5.24, 0.01);
  EXPECT_TRUE(fall_to(48).met);
  EXPECT_FALSE(fall_to(60).met);
}

TEST(PaperStudy, RefusesWhatWouldChangeTheQuestion) {
  DataSet data = built_in_sample();
  EXPECT_THAT(refusal([&] { return PaperStudy(data, {}, {"network.injection_per_ns=3"}); }),
              testing::HasSubstr("network.injection_per_ns"));
  data.training.labels.front() = "shirt";
  EXPECT_THAT(refusal([&] { return PaperStudy(data, {}, {}); }),
              testing::HasSubstr("classes 0 to 9"));
}

TEST(PaperStudy, LosesConsistencyBetweenTheTwoPresetsWindows) {
  const double horizon_ns =
      example_consistency(PaperStudy(built_in_sample(), Effort::quick(), {})).horizon_ns;
  EXPECT_GT(horizon_ns, 1);
  EXPECT_LT(horizon_ns, 10);
}

TEST(PaperTuned, ChangesOnlyWhatThePaperLeavesOpen) {
  Settings tuned = preset_settings(kPaperTuned);
  const Settings plain = preset_settings(kPaper);
  for (const char* key :
       {"laser.start_phase_rad", "signature.sample_ns", "signature.samples", "signature.shots"}) {
    tuned.set(key, plain.value(key));
  }
  EXPECT_EQ(tuned.to_toml(), plain.to_toml());
}

}  // namespace
}  // namespace laserchorus
