#include <gmock/gmock.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "laserchorus/io/aligned_text.hpp"
#include "laserchorus/io/array_header.hpp"
#include "laserchorus/io/csv_writer.hpp"
#include "laserchorus/io/output_file.hpp"
#include "support/array_bytes.hpp"
#include "support/refusal.hpp"
#include "support/scratch_folder.hpp"

namespace laserchorus {
namespace {

using testing::HasSubstr;

TEST(OutputFile, ReplacesTheEarlierFileOnlyOnCommit) {
  const ScratchFolder folder;
  const auto path = folder.write("result", "old");
  OutputFile(path).write("abandoned");
  EXPECT_EQ(folder.entry_count(), 1);

  OutputFile file(path);
  file.write_at(2, "w");
  file.write("ne");
  EXPECT_EQ(file_contents(path), "old");
  file.commit();
  EXPECT_EQ(file_contents(path), "new");
  EXPECT_EQ(folder.entry_count(), 1);
}

TEST(OutputFile, KeepsLinksAndPermissions) {
  const ScratchFolder folder;
  const auto path = folder.write("result", "old");
  const auto private_access = std::filesystem::perms(0640);
  std::filesystem::permissions(path, private_access);
  std::filesystem::create_symlink(path, folder / "link");
  write_file(folder / "link", "new");
  EXPECT_EQ(file_contents(path), "new");
  EXPECT_EQ(std::filesystem::status(path).permissions(), private_access);
}

TEST(OutputFile, RefusesUpFrontWhatItCannotOrMustNotWrite) {
  const ScratchFolder folder;
  const auto input = folder.write("input", "precious");
  std::filesystem::create_symlink(input, folder / "link");
  EXPECT_THAT(refusal([&] { OutputFile(folder / "link", {input}); }), HasSubstr("an input"));
  EXPECT_THAT(refusal([&] { OutputFile(folder / "no/result"); }), HasSubstr("does not exist"));
  EXPECT_THAT(refusal([&] { OutputFile{folder.path()}; }), HasSubstr("directory"));
  EXPECT_THROW(OutputFile(folder / "result").expect_size(UINT64_MAX), std::system_error);
}

TEST(OutputFile, PutsPiecesInOrderForAPipe) {
  std::array<int, 2> ends{};
  ASSERT_EQ(::pipe(ends.data()), 0);
  OutputFile file("/dev/fd/" + std::to_string(ends[1]));
  ::close(ends[1]);
  file.write_at(4, "ef");
  file.write_at(2, "cd");
  file.write("ab");
  file.commit();
  EXPECT_EQ(file_contents("/dev/fd/" + std::to_string(ends[0])), "abcdef");
  ::close(ends[0]);
}

TEST(OutputFileDeathTest, AFullDiskIsAFailureThatLeavesTheEarlierFile) {
  const ScratchFolder folder;
  const auto path = folder.write("result", "old");
  const auto write_past_quota = [&] {
    protect_outputs_from_signals();
    const rlimit quota{100, 100};
    ::setrlimit(RLIMIT_FSIZE, &quota);
    try {
      write_file(path, std::string(200, 'x'));
    } catch (const std::system_error&) {
      std::_Exit(1);
    }
  };
  EXPECT_EXIT(write_past_quota(), testing::ExitedWithCode(1), "");
  EXPECT_EQ(file_contents(path), "old");
  EXPECT_EQ(folder.entry_count(), 1);
}

TEST(OutputFileDeathTest, AnInterruptLeavesNothingBehind) {
  const ScratchFolder folder;
  const auto interrupt = [&](int signal) {
    std::signal(signal, SIG_DFL);
    protect_outputs_from_signals();
    OutputFile file(folder / "result");
    file.write("half");
    std::raise(signal);
  };
  for (const int signal : {SIGINT, SIGTERM}) {
    EXPECT_EXIT(interrupt(signal), testing::KilledBySignal(signal), "");
    EXPECT_EQ(folder.entry_count(), 0);
  }
}

TEST(Csv, KeepsTextAsTextAndNumbersExact) {
  const Table table{{"name", "value"},
                    {{"=1+1", 0.1},
                     {"a,\"b\"", std::int64_t{-3}},
                     {"two\nlines", 1e-20},
                     {"-1", 1.0 / 3},
                     {"-a", 2.0},
                     {" @x", "<b>"}}};
  EXPECT_EQ(to_csv(table),
            "name,value\n'=1+1,0.1\n\"a,\"\"b\"\"\",-3\n\"two\nlines\",1e-20\n"
            "-1,0.3333333333333333\n'-a,2\n' @x,<b>\n");
}

TEST(AlignedText, AlignsByCharacterAndSharesDecimals) {
  const Table table{{"class", "rate"}, {{"café", 100.0}, {"a\nb", 9.5}}};
  EXPECT_EQ(to_aligned_text(table), "class   rate\ncafé   100.0\na\\nb     9.5\n");
}

TEST(NpyHeader, MatchesNumPy) {
  EXPECT_EQ(npy_header(ElementKind::kFloat, 4, {2, 3}), npy_bytes<float>("<f4", "(2, 3)", {}));
}

}  // namespace
}  // namespace laserchorus
