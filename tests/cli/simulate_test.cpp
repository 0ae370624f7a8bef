#include <gmock/gmock.h>

#include <cstring>

#include "laserchorus/io/array_header.hpp"
#include "support/command.hpp"
#include "support/csv_numbers.hpp"
#include "support/random_network.hpp"

namespace laserchorus {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

std::filesystem::path reference_file(const char* name, const char* file) {
  return std::filesystem::path(LASERCHORUS_SOURCE_DIR "/tests/reference") / name / file;
}

TEST(SimulateCommand, MatchesEveryReference) {
  for (const char* name : {"paper-receiver", "paper-source", "self-feedback", "unequal-triangle"}) {
    const std::string expected = file_contents(reference_file(name, "expected.csv"));
    std::vector<std::string> arguments = {"simulate", reference_file(name, "network.toml"), "--out",
                                          "-"};
    if (const auto drive = reference_file(name, "drive.csv"); exists(drive)) {
      arguments.insert(arguments.end(), {"--drive", drive});
    }
    for (const double bound : {1e-3, 1e-6}) {
      const Outcome outcome = run_command(arguments);
      ASSERT_THAT(outcome.out, StartsWith(expected.substr(0, expected.find('\n') + 1)))
          << outcome.err;
      const std::vector<double> found = numbers_after_header(outcome.out);
      ASSERT_EQ(found.size(), numbers_after_header(expected).size());
      EXPECT_LT(relative_error(found, numbers_after_header(expected)), bound) << name;
      arguments.insert(arguments.end(),
                       {"--set", "run.precision=double", "--set", "run.tolerance=1e-8"});
    }
  }
}

TEST(SimulateCommand, WritesABatchAlikeAsNpyAndCsvOnAnyThreads) {
  const ScratchFolder folder;
  constexpr std::size_t kRuns = 300;
  const auto drive = folder.write("drive.npy", npy_header(ElementKind::kFloat, 4, {kRuns, 2, 8}) +
                                                   std::string(kRuns * 2 * 8 * 4, '\0'));
  const auto simulate_to = [&](const char* name, const char* threads) {
    const Outcome outcome =
        run_command({"simulate", "--set", "run.noise=independent", "--set", "run.duration_ns=0.1",
                     reference_file("paper-source", "network.toml"), "--drive", drive, "--record",
                     "8,1", "--threads", threads, "--out", folder / name});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return file_contents(folder / name);
  };
  const std::string npy = simulate_to("one.npy", "1");
  EXPECT_TRUE(npy == simulate_to("two.npy", "2"));
  const std::string header = npy_header(ElementKind::kFloat, 4, {kRuns, 11, 2});
  ASSERT_TRUE(npy.starts_with(header));
  const std::string csv = simulate_to("all.csv", "2");
  EXPECT_THAT(csv, StartsWith("run,time_ns,amplitude_8,amplitude_1\n1,0,"));
  const std::vector<double> listed = numbers_after_header(csv, 2);
  std::vector<float> stored(listed.size());
  ASSERT_EQ(npy.size(), header.size() + stored.size() * sizeof(float));
  std::memcpy(stored.data(), &npy[header.size()], stored.size() * sizeof(float));
  EXPECT_TRUE(stored == std::vector<float>(listed.begin(), listed.end()));
}

TEST(SimulateCommand, RefusesBadInputInOneLineAndKeepsEarlierFiles) {
  const ScratchFolder folder;
  const auto out = folder.write("out.csv", "earlier");
  const auto network = folder.write("mine.toml", "[laser]\ncarrier_lifetime_ns = -2\n");
  const Outcome outcome = run_command({"simulate", network, "--out", out});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("mine.toml: laser.carrier_lifetime_ns = -2"));
  EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1);

  const std::string good = reference_file("paper-source", "network.toml");
  EXPECT_EQ(run_command({"simulate", good, "--set", "run.step_ps=50", "--out", out}).status, 2);
  EXPECT_EQ(run_command({"simulate", good, "--record", "9", "--out", out}).status, 2);
  EXPECT_EQ(run_command({"simulate", good}).status, 2);
  EXPECT_EQ(run_command({"simulate", good, "--out", "/dev/full"}).status, 1);
  EXPECT_EQ(file_contents(out), "earlier");
  EXPECT_EQ(folder.entry_count(), 2);
}

TEST(PresetCommand, PrintsFilesThatSimulateAccepts) {
  const ScratchFolder folder;
  EXPECT_THAT(run_command({"preset"}).out, HasSubstr("free-running"));
  const auto network = folder.write("paper.toml", run_command({"preset", "paper"}).out);
  EXPECT_THAT(run_command({"simulate", network, "--out", "-"}).out,
              HasSubstr("amplitude_8\n0,301.295"));
  EXPECT_THAT(run_command({"preset", "papr"}).err, HasSubstr("choose one of"));
  EXPECT_THAT(run_command({"--version"}).out, StartsWith("laserchorus 0."));
}

}  // namespace
}  // namespace laserchorus
