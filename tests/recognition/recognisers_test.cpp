#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "laserchorus/engine/parallel.hpp"
#include "laserchorus/io/data_set.hpp"
#include "laserchorus/recognition/evaluation.hpp"
#include "laserchorus/recognition/frame.hpp"
#include "laserchorus/recognition/least_squares.hpp"
#include "laserchorus/recognition/preset_choice.hpp"
#include "laserchorus/recognition/straightening.hpp"
#include "laserchorus/settings/presets.hpp"
#include "support/refusal.hpp"

namespace laserchorus {
namespace {

using testing::FloatNear;
using testing::HasSubstr;
using testing::Pointwise;

Settings preset_with(std::string_view name, std::initializer_list<std::string_view> changes) {
  Settings settings = preset_settings(name);
  for (const std::string_view change : changes) settings.apply_assignment(change);
  return settings;
}

Settings small_few_shot() {
  return preset_with("few-shot", {"decision.examples=0", "signature.mixtures=200"});
}

LabelledImages sample_references(std::size_t per_class) {
  return take_per_class(built_in_sample().training, per_class);
}

LabelledImages sample_tests(std::size_t per_class) {
  return take_per_class(built_in_sample().test, per_class);
}

double percent_right(const Recogniser& recogniser, const LabelledImages& tests, double noise = 0) {
  return evaluate(recogniser, tests, {.strength = noise}).overall().percent();
}

std::size_t count_confident(const Recogniser& recogniser, const Images& images) {
  return std::ranges::count_if(recogniser.recognize(images), &Match::confident);
}

/// Flat images from black to white, and then the same under noise.
Images images_of_nothing() {
  Images images{28, 28, std::vector<float>(std::size_t{22} * 28 * 28)};
  for (std::size_t i = 0; i < images.count(); ++i) {
    std::ranges::fill(images[i], static_cast<float>(i % 11) / 10);
    add_noise(images[i], {.strength = i < 11 ? 0 : 0.4}, 0);
  }
  return images;
}

/// Beams, 64 wide and 48 high, whose classes differ only in position or only in size.
LabelledImages beams(std::size_t count, std::uint64_t draw) {
  LabelledImages set{{48, 64}};
  for (std::size_t i = 0; i < count; ++i) {
    const double centre = (i % 3 == 0 ? 22 : 38) + std::sin(static_cast<double>(i + 99 * draw));
    const double radius = i % 3 == 2 ? 12 : 7;
    for (int y = 0; y < 48; ++y) {
      for (int x = 0; x < 64; ++x) {
        const double distance = std::hypot(x - centre, y - 24) / radius;
        set.images.pixels.push_back(static_cast<float>(std::exp(-distance * distance)));
      }
    }
    add_noise(set.images[i], {.strength = 0.03}, draw);
    set.labels.emplace_back(i % 3 == 0 ? "left" : i % 3 == 1 ? "right" : "wide");
  }
  return set;
}

TEST(Multiplexed, RowSumsKeepTheDotProductsOfPixels) {
  // A Hadamard matrix of order 8 is orthogonal, with columns of squared length 8.
  const Images images = sample_references(1).images;
  const SignatureMeter meter(preset_with("multiplexed", {"encoder.gain=1"}), 28, 28,
                             Control::row_sums);
  const Matrix sums = meter.measure(images.pixels, Role::test);
  for (std::size_t i = 1; i < images.count(); ++i) {
    EXPECT_NEAR(dot(sums[0], sums[i]), 8 * dot(images[0], images[i]), 0.01);
  }
}

TEST(Multiplexed, KnowsItsReferencesUnderHeavyNoiseAtTheWeakestInjection) {
  const LabelledImages references = sample_references(8);
  const Recogniser recogniser =
      Recogniser::enroll(preset_with("multiplexed", {"network.injection_per_ns=2.7"}), references);
  EXPECT_GE(percent_right(recogniser, references, 0.9), 97);
}

TEST(FewShot, ReadsNewHandwritingFarBetterThanPixelsDo) {
  const LabelledImages references = sample_references(30);
  const LabelledImages tests = sample_tests(25);
  const Recogniser recogniser = Recogniser::enroll(small_few_shot(), references);
  EXPECT_EQ(recogniser.contents().settings.word("encoder.straighten"), "always");
  EXPECT_GE(percent_right(recogniser, tests), 94);
  EXPECT_LE(
      percent_right(Recogniser::enroll(small_few_shot(), references, {}, Control::pixels), tests),
      85);
}

// These two tests are of the digital parts, so the quicker stand-ins take the lasers' place.
TEST(FewShot, NoisyCopiesPrepareItForNoise) {
  const Settings settings = preset_with(
      "few-shot", {"decision.examples=2000", "signature.mixtures=200", "decision.image_noise=0.5"});
  const Recogniser recogniser =
      Recogniser::enroll(settings, sample_references(40), {}, Control::rectifier);
  EXPECT_GE(percent_right(recogniser, sample_tests(100), 0.5), 90);
}

TEST(FewShot, WarpedCopiesMakeTheMostOfOneReferenceAClass) {
  const auto percent = [](double examples) {
    Settings settings = small_few_shot();
    settings.set("decision.examples", examples);
    return percent_right(Recogniser::enroll(settings, sample_references(1), {}, Control::rectifier),
                         sample_tests(100));
  };
  EXPECT_GE(percent(640), percent(0) + 3);
}

TEST(Trained, ReadsNewHandwriting) {
  const Settings settings =
      preset_with("trained", {"decision.examples=0", "signature.mixtures=400"});
  EXPECT_GE(percent_right(Recogniser::enroll(settings, sample_references(30)), sample_tests(20)),
            94);
}

TEST(Trained, GainsFromFurtherDrawsOfTheNoise) {
  const auto percent = [](std::string_view redraws) {
    const Settings settings = preset_with(
        "trained",
        {"decision.examples=0", "signature.mixtures=400", "decision.image_noise=0.9", redraws});
    return percent_right(
        Recogniser::enroll(settings, sample_references(40), {}, Control::rectifier),
        sample_tests(100), 0.9);
  };
  EXPECT_GE(percent("decision.redraws=20"), percent("decision.redraws=0") + 2);
}

TEST(Patches, KeepsPositionAndSizeWhenTheyAreWhatDiffers) {
  for (const std::size_t references : {3, 30}) {
    const Recogniser recogniser = Recogniser::enroll(small_few_shot(), beams(references, 0));
    EXPECT_EQ(recogniser.contents().settings.word("encoder.straighten"), "never");
    EXPECT_EQ(percent_right(recogniser, beams(30, 1)), 100);
  }
}

TEST(Patches, TheLooseToleranceMovesASignatureLessThanSpontaneousEmissionDoes) {
  const Images images = sample_references(1).images;
  for (const char* preset : {"few-shot", "multiplexed"}) {
    const auto signature = [&](std::initializer_list<std::string_view> changes) {
      return SignatureMeter(preset_with(preset, changes), 28, 28).measure(images[3], Role::test);
    };
    const Matrix exact = signature({"run.noise=off", "run.tolerance=1e-6"});
    const auto error = [&](Matrix other) {
      std::ranges::transform(other.values, exact.values, other.values.begin(), std::minus());
      return std::sqrt(dot(other.values, other.values));
    };
    EXPECT_LT(error(signature({"run.noise=off"})), error(signature({})) / 4) << preset;
  }
}

TEST(Patches, ThreadsAndNeighboursChangeNothing) {
  const LabelledImages references = sample_references(11);
  const Images tests = sample_tests(1).images;
  const Recogniser recogniser = Recogniser::enroll(small_few_shot(), references);
  const Matrix together = recogniser.score(tests);
  const ThreadLimit one(1);
  const Matrix alone = Recogniser::enroll(small_few_shot(), references)
                           .score({28, 28, {tests[7].begin(), tests[7].end()}});
  EXPECT_TRUE(std::ranges::equal(alone[0], together[7]));
}

TEST(Patches, WorksOnAnyNumberOfLasers) {
  const Settings settings = preset_with(
      "few-shot", {"decision.examples=0", "signature.mixtures=101", "encoder.lasers=[7,2,5]"});
  EXPECT_GE(percent_right(Recogniser::enroll(settings, sample_references(10)), sample_tests(5)),
            80);
}

TEST(Patches, RefusesReadingsThatItCannotPool) {
  for (const std::string_view change :
       {"signature.samples=2", "signature.lasers=[8]", "encoder.presentation=streamed",
        "encoder.multiplexed=true"}) {
    EXPECT_THAT(refusal([&] { SignatureMeter(preset_with("few-shot", {change}), 28, 28); }),
                HasSubstr(std::string(change.substr(0, change.find('=')))));
  }
}

TEST(Frame, MeasuresTheNoiseOverADigit) {
  const Images images = sample_references(1).images;
  Raster digit = framed(images[8], 28, 28, 28);
  EXPECT_EQ(noise_level(digit), 0);
  EXPECT_EQ(tidied(digit, false).values, digit.values);
  add_noise(digit.values, {.strength = 0.5}, 0);
  EXPECT_NEAR(noise_level(digit), 0.5, 0.07);
}

TEST(Frame, StraighteningUndoesSlantShiftAndSize) {
  const Raster digit = framed(sample_references(1).images[3], 28, 28, 28);
  const Raster askew = warped(digit, {1.15F, 0.3F, 2, 0, 1.15F, -1});
  const auto correlation = [&](bool straighten) {
    Raster first = tidied(digit, straighten);
    Raster second = tidied(askew, straighten);
    standardise(first.values);
    standardise(second.values);
    return dot(first.values, second.values);
  };
  EXPECT_LT(correlation(false), 0.6);
  EXPECT_GT(correlation(true), 0.93);
}

TEST(LeastSquares, MatchesRidgeRegressionSolvedByHand) {
  // About their means, x = (-1, -1, 1, 1) and y = (-2, 0, 0, 2) have the scatter [[4, 4], [4, 8]].
  // A third of its mean diagonal makes that [[6, 4], [4, 10]], and the last two rows sum to (2, 2).
  LeastSquares fit(2, 2);
  fit.add({1, 2, {99, 8}}, std::vector<std::uint32_t>{0});
  fit.add({3, 2, {99, 10, 101, 10, 101, 12}}, std::vector<std::uint32_t>{0, 1, 1});
  const Readout readout = fit.solve(1.0 / 3).value();
  EXPECT_THAT(readout.weights.values,
              Pointwise(FloatNear(1e-5F), {-3.0F / 11, -1.0F / 11, 3.0F / 11, 1.0F / 11}));
  EXPECT_NEAR(readout.offsets[1], 0.5 - 310.0 / 11, 1e-4);
  EXPECT_THAT(fit.class_means().values, Pointwise(FloatNear(1e-5F), {99, 9, 101, 11}));
}

TEST(Ridge, CopesWithOneBlankReference) {
  const LabelledImages blank{{28, 28, std::vector<float>(784)}, {"blank"}};
  const Matrix scores = Recogniser::enroll(small_few_shot(), blank).score(blank.images);
  EXPECT_NEAR(scores[0][0], 1, 1e-6);
}

TEST(Confidence, DigitsHaveItAndFeaturelessImagesDoNot) {
  const Images digits = sample_tests(4).images;
  for (const Settings& settings :
       {preset_settings("paper"), preset_with("multiplexed", {"network.injection_per_ns=2.7"}),
        small_few_shot()}) {
    const Recogniser recogniser = Recogniser::enroll(settings, sample_references(8));
    EXPECT_GE(count_confident(recogniser, digits), digits.count() * 6 / 10);
    EXPECT_EQ(count_confident(recogniser, images_of_nothing()), 0);
  }
}

TEST(Restoring, RefusesTemplatesThatDoNotFit) {
  const Recogniser::Contents whole =
      Recogniser::enroll(small_few_shot(), sample_references(1)).contents();
  const auto after = [&](void (*damage)(Recogniser::Contents&)) {
    Recogniser::Contents contents = whole;
    damage(contents);
    return refusal([&] { Recogniser{contents}; });
  };
  EXPECT_EQ(after([](auto&) {}), "(accepted)");
  EXPECT_THAT(after([](auto& c) { c.templates.offsets.pop_back(); }), HasSubstr("do not fit"));
  EXPECT_THAT(after([](auto& c) { c.classes.pop_back(); }), HasSubstr("do not fit"));
  EXPECT_THAT(after([](auto& c) { c.settings.set("signature.cells", 5.0); }),
              HasSubstr("do not fit"));
}

TEST(HardwareCost, CountsBothPasses) {
  const HardwareCost cost = SignatureMeter(preset_settings("trained"), 28, 28).hardware_cost();
  EXPECT_EQ(cost.detector_samples, 28 * 28 * 16 + 8000);
  EXPECT_EQ(cost.runs * 8, cost.detector_samples);
  EXPECT_NEAR(cost.light_ns, static_cast<double>(cost.runs) * 0.025, 1e-6);
}

TEST(PresetChoice, FollowsTheNumberOfReferences) {
  EXPECT_EQ(choose_preset(400).name, "few-shot");
  EXPECT_EQ(choose_preset(60'000).name, "trained");
}

}  // namespace
}  // namespace laserchorus
