#include <gmock/gmock.h>
#include <sys/file.h>

#include <sstream>

#include "laserchorus/experiments/sweep.hpp"
#include "support/command.hpp"
#include "support/refusal.hpp"

namespace laserchorus {
namespace {

using SweepWords = std::vector<std::string>;

SweepWords joined_words(SweepWords first, const SweepWords& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::string example_network(const std::string& name) {
  return LASERCHORUS_SOURCE_DIR "/examples/" + name + ".toml";
}

class SweepCommand : public testing::Test {
 protected:
  SweepWords map(const SweepWords& more = {}) const {
    return joined_words(
        {LASERCHORUS_COMMAND, "sweep", "lyapunov", example_network("ring"), "--no-plot", "--set",
         "run.duration_ns=20", "--vary", "network.injection_per_ns=1:20:8", "--vary",
         "laser.detuning_ghz[2]=-2:2:13", "--out", out_},
        more);
  }

  std::string csv_after(const SweepWords& words) const {
    std::filesystem::remove(out_);
    const Outcome outcome = run_program(words);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return file_contents(out_);
  }

  /// Kills the map with SIGKILL once its journal holds a point.
  void kill_midway() const {
    const std::string script =
        R"("$@" & until grep -qs '^#[1-9]' "$0" || ! kill -0 $!; do sleep 0.002; done; kill -9 $!; wait)";
    run_program(joined_words({"sh", "-c", script, journal_}, map({"--threads", "1"})));
    ASSERT_TRUE(std::filesystem::exists(journal_));
    ASSERT_FALSE(std::filesystem::exists(out_));
  }

  std::filesystem::path build_ =
      std::filesystem::path(LASERCHORUS_COMMAND).parent_path().parent_path();
  ScratchFolder folder_;
  std::string out_ = folder_ / "map.csv";
  std::string journal_ = out_ + ".journal";
};

TEST_F(SweepCommand, GivesTheSameBytesWithAnyThreadsAndAfterAKill) {
  kill_midway();
  std::ofstream(journal_, std::ios::app) << "#103 60 0badf00d\n20,2,1,7.7";
  const std::string resumed = csv_after(map());
  EXPECT_EQ(folder_.entry_count(), 1);
  EXPECT_EQ(std::ranges::count(resumed, '\n'), 1 + 8 * 13);
  EXPECT_EQ(csv_after(map({"--threads", "1"})), resumed);
  EXPECT_EQ(csv_after(map({"--threads", "2"})), resumed);
}

TEST_F(SweepCommand, GivesTheSameBytesOnThreeRanks) {
  if (!exists(build_ / "liblaserchorus_mpi.so")) GTEST_SKIP() << "built without MPI";
  // MPI's libraries keep memory to the end, which a leak checker would hold against the command.
  const SweepWords launcher = {"env",
                               "ASAN_OPTIONS=detect_leaks=0",
                               "mpirun",
                               "-n",
                               "3",
                               "--oversubscribe",
                               "--allow-run-as-root",
                               "--bind-to",
                               "none",
                               "--mca",
                               "pml",
                               "ob1",
                               "--mca",
                               "btl",
                               "self,vader"};
  kill_midway();
  EXPECT_EQ(csv_after(joined_words(launcher, map())), csv_after(map()));
}

TEST_F(SweepCommand, RefusesRanksWithoutMpi) {
  for (const auto& entry : std::filesystem::directory_iterator(build_)) {
    const std::string name = entry.path().filename();
    if (name.starts_with("liblaserchorus.so")) create_symlink(entry.path(), folder_ / name);
  }
  const Outcome outcome = run_program(joined_words(
      {"env", "LD_LIBRARY_PATH=" + folder_.path().native(), "OMPI_COMM_WORLD_SIZE=3"}, map()));
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, testing::HasSubstr("started as 3 ranks, but this build has no MPI"));
}

TEST_F(SweepCommand, RefusesToMixSettings) {
  kill_midway();
  const std::string before = file_contents(journal_);
  const Outcome reseeded = run_program(map({"--set", "run.seed=2"}));
  EXPECT_EQ(reseeded.status, 2);
  EXPECT_THAT(reseeded.err, testing::HasSubstr("another run.seed"));
  const std::string drive = folder_.write("drive.csv", "0.1,0,0,0\n");
  EXPECT_EQ(run_program(map({"--drive", drive})).status, 2);
  EXPECT_EQ(file_contents(journal_), before);
}

TEST_F(SweepCommand, LeavesAlonePathsThatAreNotItsOwn) {
  folder_.write("map.csv.journal", "my notes");
  EXPECT_EQ(run_program(map()).status, 2);
  EXPECT_EQ(file_contents(journal_), "my notes");

  const int held = ::open(folder_.write("map.csv.journal", "").c_str(), O_RDONLY | O_CLOEXEC);
  ASSERT_EQ(::flock(held, LOCK_EX), 0);
  EXPECT_THAT(run_program(map()).err, testing::HasSubstr("another sweep"));
  ::close(held);
}

// The file lacks most settings, as an old one lacks the newest. Its point is made up, to show that
// it is not computed again.
TEST_F(SweepCommand, ResumesAJournalOfFormat1) {
  std::filesystem::copy(LASERCHORUS_SOURCE_DIR "/tests/cli/format-1.journal", journal_);
  const std::string csv =
      csv_after({LASERCHORUS_COMMAND, "sweep", "steady", folder_.write("one.toml", "[laser]"),
                 "--vary", "laser.current_factor=1.5,2", "--no-plot", "--out", out_});
  EXPECT_THAT(csv, testing::HasSubstr("\n1.5,1,2,3,4,5,6,7,8\n2,1,14.68"));
}

TEST_F(SweepCommand, EachPointEqualsItsSingleRun) {
  const std::string drive = folder_.write("drive.csv", "0.1,0,0.3\n0,-0.2,0\n");
  for (const char* kind :
       {"steady", "spectrum", "correlation", "lyapunov", "consistency", "extrema"}) {
    const SweepWords common = {kind,      example_network("measured-device"),
                               "--drive", drive,
                               "--set",   "run.transient_ns=1",
                               "--set",   "run.duration_ns=15",
                               "--out",   "-"};
    const std::string swept =
        run_command(joined_words(joined_words({"sweep"}, common),
                                 {"--vary", "network.phase_rad=0:2:9", "--vary", "run.seed=7"}))
            .out;
    std::istringstream single(
        run_command(joined_words(joined_words({"analyze"}, common),
                                 {"--set", "network.phase_rad=0.75", "--set", "run.seed=7"}))
            .out);
    std::string line;
    ASSERT_TRUE(std::getline(single, line)) << kind;
    EXPECT_TRUE(swept.starts_with("network.phase_rad,run.seed," + line)) << kind;
    while (std::getline(single, line))
      EXPECT_THAT(swept, testing::HasSubstr("\n0.75,7," + line + "\n")) << kind;
  }
}

TEST_F(SweepCommand, DrawsABifurcationDiagramBesideTheCsv) {
  const std::string csv =
      csv_after({LASERCHORUS_COMMAND, "sweep", "extrema", example_network("feedback"), "--vary",
                 "network.injection_per_ns=0:10:3", "--out", out_});
  EXPECT_THAT(csv, testing::StartsWith(
                       "network.injection_per_ns,laser,time_ns,peak_photons\n0,1,200,90778."));
  EXPECT_THAT(file_contents(folder_ / "map.svg"), testing::HasSubstr("</svg>"));
}

TEST_F(SweepCommand, RatesStandBesideTheirControl) {
  const Table rates =
      sweep_table(csv_after({LASERCHORUS_COMMAND, "sweep", "recognition", "--preset", "paper",
                             "--set", "analysis.references=2", "--set", "analysis.image_noise=0",
                             "--vary", "detector.noise_photons=0,1e6", "--out", out_}));
  ASSERT_EQ(rates.rows.size(), 8U);
  EXPECT_THAT(std::vector(rates.rows[0].begin() + 1, rates.rows[0].begin() + 4),
              testing::ElementsAre(Cell("closed set"), Cell("lasers"), Cell(100.0)));
  EXPECT_LT(rates.rows[5][3], Cell(20.0));
  EXPECT_EQ(rates.rows[7][2], Cell("pixels"));
  EXPECT_EQ(rates.rows[7][3], rates.rows[3][3]);
}

TEST_F(SweepCommand, RefusesBadPointsBeforeAnyWork) {
  for (const char* axis : {"laser.current_factor=1:200:3", "laser.curent_factor=1:2:3",
                           "run.noise=off,loud", "laser.alpha[9]=1,2", "network.delay_ns=0:1:3"}) {
    const Outcome outcome =
        run_command({"sweep", "steady", example_network("ring"), "--vary", axis, "--out", out_});
    EXPECT_EQ(outcome.status, 2) << axis;
    EXPECT_EQ(folder_.entry_count(), 0) << axis;
  }
}

TEST(SweepAxis, ReadsRangesAndLists) {
  using Cells = std::vector<Cell>;
  EXPECT_EQ(parse_sweep_axis("a=-0.1:0.2:4").values, (Cells{-0.1, 0.0, 0.1, 0.2}));
  EXPECT_EQ(parse_sweep_axis("a=0.01:10:4:log").values, (Cells{0.01, 0.1, 1.0, 10.0}));
  EXPECT_EQ(parse_sweep_axis("a = [.5, 2e1]").values, (Cells{0.5, 20.0}));
  EXPECT_EQ(parse_sweep_axis("a=source,receiver").values, (Cells{"source", "receiver"}));
  for (const char* bad :
       {"a", "a=1:2", "a=1:2:0.1", "a=0:1:5:log", "a=1:2:1e9", "a=1,1", "a=1:nan:3"}) {
    EXPECT_THAT(refusal([&] { parse_sweep_axis(bad); }), testing::StartsWith("--vary")) << bad;
  }
}

TEST(AnalyzeCommand, GivesEachKindAsTextJsonAndAFigure) {
  const ScratchFolder folder;
  for (const std::string kind :
       {"steady", "spectrum", "correlation", "lyapunov", "consistency", "extrema"}) {
    const std::string plot = folder / (kind + ".svg");
    const Outcome outcome = run_command({"analyze", kind, example_network("ring"), "--set",
                                         "run.duration_ns=15", "--json", "--plot", plot});
    EXPECT_THAT(outcome.out, testing::StartsWith(kind == "lyapunov" ? R"({"exponents_per_ns":[)"
                                                                    : R"({"summary":[{"laser":1,)"))
        << outcome.err;
    EXPECT_THAT(outcome.out, testing::Not(testing::HasSubstr("null")));
    EXPECT_THAT(file_contents(plot), testing::HasSubstr("</svg>")) << kind;
  }
  EXPECT_THAT(run_command({"analyze", "steady", "--preset", "paper"}).out,
              testing::HasSubstr("ringing_ghz"));
  EXPECT_THAT(run_command({"analyze", "chaos", "--preset", "paper"}).err,
              testing::HasSubstr("choose from steady"));
}

TEST(SimulateCommand, WritesAndDrawsEveryQuantity) {
  const ScratchFolder folder;
  const Outcome outcome = run_command({"simulate", example_network("measured-device"), "--record",
                                       "2", "--quantity", "all", "--set", "run.duration_ns=51",
                                       "--out", "-", "--plot", folder / "traces.svg"});
  EXPECT_THAT(outcome.out,
              testing::StartsWith("time_ns,amplitude_2,intensity_2,phase_rad_2,carriers_2\n50,"));
  EXPECT_THAT(file_contents(folder / "traces.svg"), testing::HasSubstr("Carriers"));
}

}  // namespace
}  // namespace laserchorus
