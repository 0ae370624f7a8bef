#include "laserchorus/io/recogniser_file.hpp"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "laserchorus/io/references.hpp"
#include "support/refusal.hpp"
#include "support/scratch_folder.hpp"

namespace laserchorus {
namespace {

using testing::HasSubstr;

// The fixtures were made from bars.csv, and must never be made again: they stand for users' files.
const std::filesystem::path kFixtures = LASERCHORUS_SOURCE_DIR "/tests/io";

RecogniserFile open_bytes(std::string_view bytes) {
  return RecogniserFile(InputFile("saved.model", bytes));
}

TEST(RecogniserFile, FormatOneAlwaysOpensAndRecognises) {
  const LabelledImages bars = read_references({{{kFixtures / "bars.csv"}}}, {}).set;
  for (const char* name : {"format-1-pearson.model", "format-1-ridge.model"}) {
    const RecogniserFile file(InputFile(kFixtures / name));
    EXPECT_EQ(file.references().images.pixels, bars.images.pixels);
    EXPECT_EQ(file.references().labels, bars.labels);
    const Recogniser recogniser(file.contents());
    std::vector<std::string> labels;
    for (const Match& match : recogniser.recognize(bars.images)) {
      labels.push_back(recogniser.classes()[match.best]);
    }
    EXPECT_EQ(labels, bars.labels) << name;
  }
}

TEST(RecogniserFile, RefusesDamageAndNewerFormatsByName) {
  const std::string whole = file_contents(kFixtures / "format-1-ridge.model");
  for (std::size_t place = 12; place < whole.size(); place += 37) {
    std::string flipped = whole;
    flipped[place] ^= 4;
    for (const std::string& bytes : {flipped, whole.substr(0, place)}) {
      EXPECT_THAT(refusal([&] { open_bytes(bytes); }),
                  testing::ContainsRegex("saved.model: .*damaged"));
    }
  }
  std::string newer = whole;
  newer[16] = 2;
  EXPECT_THAT(refusal([&] { open_bytes(newer); }), HasSubstr("format 2, which is newer"));
  EXPECT_THAT(refusal([&] { open_bytes("1,2,3"); }), HasSubstr("not a saved recogniser"));
}

TEST(RecogniserFile, SavingThenLoadingChangesNothing) {
  const auto property = [](const std::string& name, float pixel, float weight, std::uint32_t seed) {
    Recogniser::Contents saved =
        RecogniserFile(InputFile(kFixtures / "format-1-ridge.model")).contents();
    saved.classes[1] = "#" + name;
    saved.templates.vectors.values[0] = weight;
    saved.settings.set("run.seed", static_cast<double>(seed));
    saved.settings.set("network.phase_rad", seed / 7.0);
    const LabelledImages references{{4, 4, std::vector(16, pixel)}, {saved.classes[1]}};

    const std::string bytes = recogniser_bytes(saved, references);
    const RecogniserFile file = open_bytes(bytes);
    const Recogniser::Contents loaded = file.contents();
    RC_ASSERT(loaded.classes == saved.classes);
    RC_ASSERT(loaded.settings.number("network.phase_rad") == seed / 7.0);
    RC_ASSERT(loaded.templates.vectors.values == saved.templates.vectors.values);
    RC_ASSERT(loaded.templates.landmarks.values == saved.templates.landmarks.values);
    RC_ASSERT(loaded.templates.offsets == saved.templates.offsets);
    RC_ASSERT(loaded.templates.least_likeness == saved.templates.least_likeness);
    RC_ASSERT(file.references().images.pixels == references.images.pixels);
    RC_ASSERT(recogniser_bytes(loaded, file.references()) == bytes);
  };
  EXPECT_TRUE(rc::check(property));
}

}  // namespace
}  // namespace laserchorus
