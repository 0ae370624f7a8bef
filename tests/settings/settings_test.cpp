#include "laserchorus/settings/settings.hpp"

#include <gmock/gmock.h>

#include "laserchorus/model/scenario.hpp"
#include "laserchorus/settings/declarations.hpp"
#include "laserchorus/settings/presets.hpp"
#include "support/refusal.hpp"
#include "support/scratch_folder.hpp"

namespace laserchorus {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::string refusal_of(std::string_view toml) {
  return refusal([&] {
    Settings settings;
    settings.apply_toml(toml, "mine.toml");
    scenario_from(settings);
  });
}

TEST(Settings, LaterLayersWin) {
  Settings settings = preset_settings("paper");
  settings.apply_toml("[network]\ninjection_per_ns = 3\ndelay_ns = 2", "mine.toml");
  settings.apply_assignment("network.delay_ns = .5");
  settings.apply_assignment("run.noise=off");
  EXPECT_EQ(settings.number("network.injection_per_ns"), 3);
  EXPECT_EQ(settings.number("network.delay_ns"), 0.5);
  EXPECT_EQ(settings.word("run.noise"), "off");
  EXPECT_EQ(settings.laser_count(), 8);
}

TEST(Settings, OneLaserCanBeSet) {
  Settings settings;
  settings.apply_assignment("network.lasers=3");
  settings.apply_assignment("laser.detuning_ghz[2]=4");
  EXPECT_THAT(settings.per_laser("laser.detuning_ghz"), ElementsAre(0, 4, 0));
  EXPECT_THAT(refusal([&] { settings.apply_assignment("laser.detuning_ghz[4]=1"); }),
              HasSubstr("from 1 to 3"));
}

TEST(Settings, BadFilesGetOneLineWithTheFileTheKeyAndTheRemedy) {
  const struct {
    const char *toml, *key, *remedy;
  } cases[] = {
      {"[network]\ninjektion_per_ns = 1", "injektion", "did you mean network.injection_per_ns"},
      {"[network]\ndelay = 1", "network.delay", "did you mean network.delay_ns"},
      {"[laser]\nduration_ns = 1", "laser.duration_ns", "did you mean run.duration_ns"},
      {"[network]\nadjacency = [[0, 1], [1]]", "network.adjacency", "give every row 2"},
      {"[laser]\nphoton_lifetime_ps = -2", "laser.photon_lifetime_ps", "give a number from 0.01"},
      {"[laser]\ncurrent_factor = nan", "laser.current_factor", "give a number from"},
      {"[network]\ndelay_ns = 9e-10", "network.delay_ns", "seconds, write 0.9"},
      {"[network]\ninjection_per_ns = 6.7e9", "network.injection_per_ns", "1/s, write 6.7"},
      {"[laser]\nphoton_lifetime_ps = 2e-12", "laser.photon_lifetime_ps", "seconds, write 2"},
      {"[network]\nadjacency = [[1]]\ndelay_ns = 0", "network.delay_ns", "smallest delay is 1e-05"},
      {"[run]\nnoise = 'loud'", "run.noise", "one of independent, shared, off"},
      {"[run]\nseed = 1.5", "run.seed", "whole number"},
      {"[run]\nduration_ns = '3'", "run.duration_ns", "without quotes"},
      {"[run]\nduration_ns = 3,5", "duration_ns", "not valid TOML"},
      {"network.lasers = 2\nlaser.detuning_ghz = [1, 2, 3]", "laser.detuning_ghz", "for 2 lasers"},
      {"network.links = [[0, 1, 1]]", "network.links", "lasers from 1"},
      {"detector.lasers = [2]", "detector.lasers", "from 1 to 1"},
  };
  for (const auto& [toml, key, remedy] : cases) {
    EXPECT_THAT(refusal_of(toml), AllOf(HasSubstr("mine.toml"), HasSubstr(key), HasSubstr(remedy),
                                        Not(HasSubstr("\n"))));
  }
}

TEST(Settings, AKeyOfVeryManyPartsIsRefused) {
  for (const char* part : {"a.", "\",\"."}) {
    std::string toml;
    for (int i = 0; i < 200'000; ++i) toml += part;
    EXPECT_THAT(refusal_of(toml + "a = 1"), HasSubstr("parts"));
  }
}

TEST(Settings, ListedLinksEqualTheMatrix) {
  Settings settings;
  settings.apply_toml("[network]\ninjection_per_ns = 2\nlinks = [[1, 3, 0.5], [3, 2, 1, 0.4, 3]]",
                      "");
  const Network network = scenario_from(settings).network;
  ASSERT_EQ(network.lasers.size(), 3);
  EXPECT_THAT(network.links, ElementsAre(testing::FieldsAre(0, 2, 1.0, 0.9, 1.0663807668),
                                         testing::FieldsAre(2, 1, 2.0, 0.4, 3.0)));
}

TEST(Presets, SurviveBeingWrittenOut) {
  for (const Preset& preset : presets()) {
    const Settings original = preset_settings(preset.name);
    Settings again;
    again.apply_toml(original.to_toml(), "written");
    for (const Declaration& setting : declarations()) {
      EXPECT_TRUE(again.value(setting.key) == original.value(setting.key)) << setting.key;
    }
  }
}

TEST(Manual, ListsTheSettingsAsTheyAreDeclared) {
  EXPECT_TRUE(
      file_contents(LASERCHORUS_SOURCE_DIR "/docs/settings.md").ends_with(describe_settings()))
      << "replace the table in docs/settings.md with the output of: laserchorus preset --keys";
}

}  // namespace
}  // namespace laserchorus
