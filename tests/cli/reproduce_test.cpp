#include <gmock/gmock.h>

#include <algorithm>

#include "support/command.hpp"

namespace laserchorus {
namespace {

TEST(Reproduce, WritesEveryFigureAndTheVerdict) {
  const ScratchFolder folder;
  const Outcome outcome = run_command({"reproduce", "--quick", "--set", "signature.shots=1",
                                       "--set", "run.seed=7", "--out", folder / "out"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, testing::ContainsRegex("\n +12.1 +0.9( +[0-9.]+){11}\n"));
  EXPECT_THAT(outcome.out, testing::HasSubstr("no lasers: pixels"));
  EXPECT_THAT(outcome.out, testing::EndsWith((folder / "out/report.html").string() + "\n"));

  const std::string page = file_contents(folder / "out/report.html");
  for (const char* text : {"Fig. 1.", "Fig. 2.", "Fig. 3a.", "Fig. 4a.", "Fig. 5.", "Fig. 6a.",
                           "Fig. 7.", "seed 7", "signature.shots=1", "paper-tuned (fitted)"}) {
    EXPECT_NE(page.find(text), std::string::npos) << text;
  }
  for (const char* extension : {".svg", ".pdf", ".csv"}) {
    EXPECT_TRUE(exists(folder / "out/figures/fig6a-rates-paper" += extension));
  }
  const std::string verdict = file_contents(folder / "out/verdict.csv");
  EXPECT_THAT(verdict, testing::ContainsRegex("k = 12.1, ε ≤ 0.2\",100%,paper,100,[^\n]*,met\n"));
  EXPECT_EQ(std::ranges::count(verdict, '\n'), 1 + 2 * 29);
}

TEST(Reproduce, RefusesAFolderThatItCannotMakeBeforeMeasuring) {
  const ScratchFolder folder;
  const Outcome outcome = run_command({"reproduce", "--out", folder.write("taken", "a file")});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, testing::HasSubstr("taken"));
  EXPECT_EQ(outcome.out, "");
}

}  // namespace
}  // namespace laserchorus
