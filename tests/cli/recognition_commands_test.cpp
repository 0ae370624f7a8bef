#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <random>
#include <sstream>

#include "laserchorus/io/data_set.hpp"
#include "laserchorus/recognition/evaluation.hpp"
#include "support/array_bytes.hpp"
#include "support/command.hpp"

namespace laserchorus {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using Words = std::vector<std::string>;

const std::string kBars = LASERCHORUS_SOURCE_DIR "/tests/io/bars.csv";
const std::string kBarsModel = LASERCHORUS_SOURCE_DIR "/tests/io/format-1-pearson.model";

std::string output_of(const Words& arguments) {
  const Outcome result = run_command(arguments);
  EXPECT_EQ(result.status, 0) << result.err;
  return result.out;
}

Outcome run_after(const std::string& shell_line, Words arguments) {
  arguments.insert(arguments.begin(),
                   {"sh", "-c", shell_line + R"(; exec "$0" "$@")", LASERCHORUS_COMMAND});
  return run_program(arguments);
}

/// One column of a CSV that has no quotes, without its heading.
Words column_of(const std::string& csv, int column) {
  Words fields;
  std::istringstream lines(csv.substr(csv.find('\n') + 1));
  for (std::string line; std::getline(lines, line);) {
    std::istringstream row(line);
    for (int skipped = 0; skipped <= column; ++skipped) std::getline(row, line, ',');
    fields.push_back(line);
  }
  return fields;
}

std::string npy_of(const Images& images) {
  return npy_bytes("<f4", fmt::format("({}, {}, {})", images.count(), images.height, images.width),
                   images.pixels);
}

/// Spots whose class is only their place, 64 wide and 48 high, in one subfolder a class.
void write_beams(const ScratchFolder& folder, const Words& classes) {
  for (std::size_t place = 0; place < classes.size(); ++place) {
    for (const int size : {20, 25, 30}) {
      std::vector<float> pixels;
      for (int row = 0; row < 48; ++row) {
        for (int column = 0; column < 64; ++column) {
          const double radius = std::hypot(row - 24, column - 12 - 13 * double(place));
          pixels.push_back(static_cast<float>(std::exp(-radius * radius / size)));
        }
      }
      folder.write(fmt::format("beams/{}/{}.npy", classes[place], size),
                   npy_bytes("<f4", "(48, 64)", pixels));
    }
  }
}

TEST(Recognize, GivesTheRateThatEvaluateReports) {
  const ScratchFolder folder;
  output_of(
      {"enroll", "--sample", "--preset", "paper", "--per-class", "20", "--out", folder / "m"});
  LabelledImages noisy = take_per_class(built_in_sample().training, 20);
  std::mt19937 random(1);
  for (float& pixel : noisy.images.pixels)
    pixel += std::normal_distribution<float>(0, 0.9F)(random);
  const Words labels = column_of(
      output_of({"recognize", folder / "m", folder.write("x.npy", npy_of(noisy.images))}), 1);
  ASSERT_EQ(labels.size(), 200);
  Rate rate{.trials = labels.size()};
  for (std::size_t image = 0; image < labels.size(); ++image)
    rate.correct += labels[image] == noisy.labels[image];

  output_of(
      {"evaluate", folder / "m", "--noise", "0.9", "--draws", "1", "--out", folder / "r.csv"});
  const std::string rates = file_contents(folder / "r.csv");
  EXPECT_THAT(rates, HasSubstr("\nclosed set,0.9,lasers,,200,"));
  // Each rate is near 90%, so their difference has a standard deviation of 3.
  EXPECT_NEAR(std::stod(column_of(rates, 6)[0]), rate.percent(), 7);
  EXPECT_THAT(rate.percent(), testing::AllOf(testing::Gt(80), testing::Lt(99)));
}

TEST(Recognize, ReadsAPhotographAndDoubtsABlankPage) {
  const ScratchFolder folder;
  output_of({"enroll", "--sample", "--preset", "paper", "--per-class", "5", "--out", folder / "m"});
  const LabelledImages digits = take_per_class(built_in_sample().training, 1);
  Images photos{120, 160, std::vector<float>(std::size_t{11} * 120 * 160, 0.8F)};
  for (std::size_t digit = 0; digit < 10; ++digit) {
    for (std::size_t row = 0; row < 84; ++row) {
      for (std::size_t column = 0; column < 84; ++column) {
        photos[digit][(row + 5) * 160 + column + 60] -=
            0.6F * digits.images[digit][row / 3 * 28 + column / 3];
      }
    }
  }
  const std::string csv =
      output_of({"recognize", folder / "m", folder.write("x.npy", npy_of(photos))});
  EXPECT_THAT(csv, testing::StartsWith("image,label,score,confident,runner_up,runner_up_score\n"));
  Words labels = column_of(csv, 1);
  labels.pop_back();
  EXPECT_EQ(labels, digits.labels);
  EXPECT_EQ(column_of(csv, 3).front(), "true");
  EXPECT_EQ(column_of(csv, 3).back(), "false");
}

TEST(Recognize, DoesNotDependOnThreadsOrOnTheOtherImages) {
  const std::string alone = output_of({"recognize", kBarsModel, kBars, "--threads", "1"});
  const std::string rows = alone.substr(alone.find('\n') + 1);
  EXPECT_EQ(output_of({"recognize", kBarsModel, kBars, kBars, "--threads", "2"}), alone + rows);
}

TEST(Enroll, KeepsNamesAsTextAndBeamsInTheirPlaces) {
  const ScratchFolder folder;
  write_beams(folder, {"<b>", "=1+1", "a,\"b\"", "`é`\nx"});
  const std::string beams = folder / "beams";
  output_of({"enroll", beams, "--preset", "paper", "--per-class", "1", "--out", folder / "m"});
  const std::string csv = output_of({"recognize", folder / "m", beams});
  for (const char* row : {"<b>/30.npy,<b>,", "=1+1/30.npy,'=1+1,", "/30.npy\",\"a,\"\"b\"\"\",",
                          "x/30.npy\",\"`é`\nx\","}) {
    EXPECT_THAT(csv, HasSubstr(row));
  }
  const std::string json = output_of({"evaluate", folder / "m", beams, "--json"});
  EXPECT_THAT(json, HasSubstr(R"("classes":["<b>","=1+1","`é`\nx","a,\"b\""])"));
  EXPECT_THAT(json, HasSubstr(R"("references_among_tests":4)"));
  EXPECT_THAT(
      json,
      HasSubstr(R"("held out","noise":0.0,"system":"lasers","class":"","trials":8,"correct":8)"));

  output_of({"evaluate", folder / "m", "--out", folder / "r.html"});
  const std::string html = file_contents(folder / "r.html");
  EXPECT_THAT(html, HasSubstr("&#60;b&#62;"));
  EXPECT_THAT(html, Not(HasSubstr("<b>")));
}

TEST(Evaluate, SplitsBySeedAndShowsBothProtocolsBesideTheControls) {
  const Words arguments = {"evaluate", kBars,   "--preset",     "paper",
                           "--noise",  "0.5,0", "--noise-kind", "salt-and-pepper"};
  const std::string text = output_of(arguments);
  for (const char* part :
       {"Held out: 3 images", "Closed set: copies of 3", "lasers +worst class +pixels +row sums",
        "0.5 +30 ", "côté", "Confusion"}) {
    EXPECT_THAT(text, ContainsRegex(part));
  }
  EXPECT_EQ(output_of(arguments), text);

  const LabelledImages all = built_in_sample().training;
  const Split split = split_by_class(all, 0.25, 1);
  EXPECT_EQ(std::ranges::count(split.held_out.labels, "7"), 10);
  EXPECT_EQ(split.references.labels.size(), 300);
  EXPECT_NE(split_by_class(all, 0.25, 2).held_out.images.pixels, split.held_out.images.pixels);
}

TEST(Evaluate, TakesAFolderOfIdxFiles) {
  const ScratchFolder folder;
  for (const std::string part : {"train", "t10k"}) {
    const std::uint8_t white = part == "train" ? 255 : 200;
    folder.write(part + "-images-idx3-ubyte",
                 idx_bytes({2, 2, 2}, {white, white, 0, 0, 0, 0, white, white}));
    folder.write(part + "-labels-idx1-ubyte", idx_bytes({2}, {4, 2}));
  }
  EXPECT_THAT(output_of({"evaluate", folder.path(), "--preset", "paper"}),
              ContainsRegex("Held out: 2 images[^\n]*\n[^\n]*\n +0 +2 +100.0"));
}

TEST(RecognitionCommands, RefuseAHugeClaimWithoutTheMemoryForIt) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "AddressSanitizer cannot start under a limit on address space";
#endif
  const ScratchFolder folder;
  const std::string images = folder.write("images", idx_bytes({1U << 31, 28, 28}, {1, 2, 3}));
  const Outcome result =
      run_after("ulimit -v 500000", {"recognize", kBarsModel, images, "--threads", "1"});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("too small for the shape"));
}

TEST(RecognitionCommands, RefuseBadInputInOneLineAndLoseNothing) {
  const ScratchFolder folder;
  const std::string model = folder.write("m", file_contents(kBarsModel));
  const std::string kept = folder.write("kept", "earlier");
  const std::string labels = folder.write("labels", "a\nb\n");
  const std::string unlabelled = folder.write("images", "0,9,0,9\n");
  for (const auto& [arguments, cause] : std::vector<std::pair<Words, std::string>>{
           {{"enroll", "--out", kept}, "IMAGES is required"},
           {{"enroll", unlabelled, "--out", kept}, "has no class"},
           {{"enroll", kBars, "--labels", labels, "--out", kept}, "2 labels, but there are 6"},
           {{"enroll", labels, "--labels", kBars, "--out", kept}, "labels"},
           {{"enroll", kBars, "--labels", labels, "--out", labels}, "overwrite an input"},
           {{"enroll", kBars, "--set", "images.width=4", "--out", kept}, "images.height"},
           {{"recognize", kBars, model}, "not a saved recogniser"},
           {{"recognize", model, kBars, "--out", model}, "overwrite an input"},
           {{"recognize", model, kBars, folder / "absent", "--out", kept}, "no such file"},
           {{"recognize", model, kBars, labels, "--out", kept}, "no rows of numbers"},
           {{"recognize", model, kBars, "--set", "decision.rule=spearman"}, "enrol again"},
           {{"evaluate", model, "--preset", "paper"}, "enrolled already"},
           {{"evaluate", model, "--noise", "0.1,x"}, "--noise"},
           {{"evaluate", model, "--noise", "25"}, "1 is full scale"},
           {{"evaluate", model, "--noise-kind", "pink"}, "salt-and-pepper"},
           {{"evaluate", kBars, "--split", "20"}, "--split"},
       }) {
    const Outcome result = run_command(arguments);
    EXPECT_EQ(result.status, 2) << cause;
    EXPECT_THAT(result.err, HasSubstr(cause));
    EXPECT_EQ(std::ranges::count(result.err, '\n'), 1) << result.err;
  }
  const Outcome full =
      run_after("ulimit -f 1", {"enroll", kBars, "--preset", "paper", "--out", kept});
  EXPECT_EQ(full.status, 1);
  EXPECT_THAT(full.err, HasSubstr("cannot write"));
  EXPECT_EQ(run_after("exec >/dev/full", {"recognize", model, kBars}).status, 1);

  EXPECT_EQ(file_contents(kept), "earlier");
  EXPECT_EQ(file_contents(model), file_contents(kBarsModel));
  EXPECT_EQ(folder.entry_count(), 4);
}

}  // namespace
}  // namespace laserchorus
