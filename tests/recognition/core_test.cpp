// The paper's recogniser.

#include <gmock/gmock.h>

#include <numeric>

#include "laserchorus/io/data_set.hpp"
#include "laserchorus/recognition/evaluation.hpp"
#include "laserchorus/settings/presets.hpp"

namespace laserchorus {
namespace {

using testing::ElementsAre;

TEST(ColumnEncoder, GivesEachLaserEverySeventhColumn) {
  std::vector<float> image(std::size_t{28} * 28);
  std::iota(image.begin(), image.end(), 1.0F);
  const auto encoder = make_encoder(preset_settings("paper"), 28, 28);
  ASSERT_EQ(encoder->rows(), 112);
  std::vector<double> drives(encoder->rows() * 8);
  encoder->encode(image, drives);
  // The second pixel of columns 8 to 14.
  EXPECT_THAT(std::span(drives).subspan(std::size_t{29} * 8, 8),
              ElementsAre(36, 37, 38, 39, 40, 41, 42, 0));
}

TEST(ColumnEncoder, PadsTheLastGroupWithBlankColumns) {
  Settings settings;
  settings.apply_assignment("network.lasers=3");
  const auto encoder = make_encoder(settings, 2, 3);
  std::vector<double> drives(encoder->rows() * 3);
  encoder->encode(std::vector<float>{1, 2, 3, 4, 5, 6}, drives);
  EXPECT_THAT(drives, ElementsAre(1, 2, 0, 4, 5, 0, 3, 0, 0, 6, 0, 0));
}

// The expected values are SciPy's pearsonr and spearmanr.
TEST(CorrelationRule, IsPearsonsOrSpearmans) {
  const LabelledImages references{{1, 5, {1, 2, 3, 4, 5}}, {"ramp"}};
  const Images test{1, 5, {5, 6, 7, 8, 7}};
  Settings settings;
  EXPECT_NEAR(Recogniser::enroll(settings, references, {}, Control::pixels).score(test)[0][0],
              0.83205, 1e-5);
  settings.apply_assignment("decision.rule=spearman");
  EXPECT_NEAR(Recogniser::enroll(settings, references, {}, Control::pixels).score(test)[0][0],
              0.82078, 1e-5);
}

TEST(Signatures, DependOnTheRoleButNotOnTheOrderOfImages) {
  const Images digits = take_per_class(built_in_sample().training, 1).images;
  const SignatureMeter meter(preset_settings("paper"), 28, 28);
  const Matrix all = meter.measure_all(digits, Role::reference);
  EXPECT_THAT(meter.measure(digits[7], Role::reference).values, testing::ElementsAreArray(all[7]));
  const Matrix as_test = meter.measure(digits[7], Role::test);
  for (std::size_t i = 0; i < all.columns; i += 5) EXPECT_NE(as_test[0][i], all[7][i]);
}

TEST(PaperPreset, MeetsItsClosedSetFloors) {
  const LabelledImages references = built_in_sample().training;
  const Recogniser recogniser = Recogniser::enroll(preset_settings("paper"), references);
  for (const auto& [strength, floor] :
       {std::pair(0.3, 99.8), std::pair(0.6, 98.0), std::pair(0.9, 87.0)}) {
    EXPECT_GE(evaluate(recogniser, references, {.strength = strength}, 4).overall().percent(),
              floor);
  }
}

TEST(LiteralPreset, ScoresNearChanceWithNoiseAndFullyWithout) {
  const LabelledImages references = take_per_class(built_in_sample().training, 8);
  Settings settings = preset_settings("literal");
  EXPECT_LT(evaluate(Recogniser::enroll(settings, references), references).overall().percent(), 25);
  settings.apply_assignment("run.noise=shared");
  EXPECT_EQ(evaluate(Recogniser::enroll(settings, references), references).overall().percent(),
            100);
}

TEST(FreeRunningPreset, RecognisesOnSustainedChaos) {
  LabelledImages references = take_per_class(built_in_sample().training, 1);
  references.labels.resize(4);
  references.images.pixels.resize(4 * references.images.area());
  const Recogniser recogniser = Recogniser::enroll(preset_settings("free-running"), references);
  EXPECT_EQ(evaluate(recogniser, references).overall().correct, 4);
}

}  // namespace
}  // namespace laserchorus
