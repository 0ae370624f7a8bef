#include "laserchorus/io/drive_file.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "support/array_bytes.hpp"
#include "support/refusal.hpp"
#include "support/scratch_folder.hpp"

namespace laserchorus {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<double> last_drive(std::string_view bytes, std::size_t lasers = 2) {
  const ScratchFolder folder;
  const DriveFile drive(folder.write("drive", bytes), lasers);
  std::vector<double> values(drive.rows() * lasers);
  drive.read(drive.runs() - 1, values);
  return values;
}

TEST(DriveFile, ReadsCsvAsPeopleSaveIt) {
  for (const char* text : {
           "0.5,-1\n2,0.25",
           "\xef\xbb\xbflaser_1,laser_2\r\n0.5,-1\r\n\r\n2,0.25\r\n,\r\n",
           "0.5,-1\r2,0.25\r",
           "sep=;\nlaser_1;laser_2\n0,5;-1\n2;0,25\n",
           "\"0,5\",\"-1\"\n\"2\",\"0,25\"\n",
           "Drive; run 7\nExported,2024\n\na,b\n(V),(V)\n0.5, -1,\n  \n2, 0.25,\n",
           "# laser_2 laser_1\n-1.0e+00   5e-1\n +0.25 2\n",
           "time_ns\tLaser 2\tLaser 1\tnote\n0\t−1\t0.5\tfirst\n1\t0.25\t2\t\n",
           ",0,1\n0,0.5,-1\n1,2,0.25\n",
       }) {
    EXPECT_THAT(last_drive(text), ElementsAre(0.5, -1, 2, 0.25)) << text;
  }
}

TEST(DriveFile, NamesWhatIsWrongWithACsv) {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"", "empty"},
           {"a,b\n", "no rows"},
           {"1,2,3\n", "3 columns for 2 lasers"},
           {"1,2\r\n\r\n3\r\n", "line 3: column 2 has no value"},
           {"a,b\n1,2\n0,5,0,25\n", "semicolons"},
           {"n/a,n/a\n1,2\n", "line 1: column 1 holds \"n/a\""},
           {"about 1,2\n1,2\n", "about 1"},
           {"1,nan\n", "finite"},
           {"1,5;2.5\n", "decimal mark"},
           {"time,laser_1\n0,1\n", "laser_1 to laser_2"},
           {"time,sigma\n0,1\n", "a time"},
           {"1,2\n\"3,4\n5,6\n", "never closed"},
           {"<!DOCTYPE html>", "web page"},
       }) {
    EXPECT_THAT(refusal([bytes = text] { last_drive(bytes); }), HasSubstr(cause)) << text;
  }
  EXPECT_THAT(refusal([] { last_drive("0,1,2\n0.5,0,0\n", 3); }), HasSubstr("names or values"));
}

TEST(DriveFile, ReadsAnyRunOfAnNpyInEitherOrder) {
  for (const std::string& bytes : {
           npy_bytes<float>("<f4", "(2, 2, 2)", {1, 2, 3, 4, 5, 6, 7, 8}),
           npy_bytes<double>("<f8", "(2, 2, 2)", {1, 5, 3, 7, 2, 6, 4, 8}, true),
           npy_bytes<std::int64_t>("<i8", "(2, 2)", {5, 7, 6, 8}, true),
           npy_bytes<std::uint8_t>(">i2", "(2, 2)", {0, 5, 0, 6, 0, 7, 0, 8}),
           npy_bytes<std::uint16_t>("<f2", "(2, 2)", {0x4500, 0x4600, 0x4700, 0x4800}),
       }) {
    EXPECT_THAT(last_drive(bytes), ElementsAre(5, 6, 7, 8));
  }
}

TEST(DriveFile, NamesWhatIsWrongWithAnNpy) {
  for (const auto& [bytes, cause] : std::vector<std::pair<std::string, std::string>>{
           {npy_bytes<float>("<f4", "(1, 3)", {1, 2, 3}), "(runs, rows, 2)"},
           {npy_bytes<float>("<f4", "(2, 1, 2)", {1, 2, 3, NAN}), "run 2, row 1, laser 2"},
           {npy_bytes<float>("<f4", "(9999999999, 9999999999, 2)", {1}), "cut off"},
           {npy_bytes<float>("<f4", "(1, 2)", {1, 2, 3}), "more data"},
           {npy_bytes<float>("<f4", "(0, 2)", {}), "empty"},
           {npy_bytes<double>("<c8", "(1, 2)", {1, 2}), "<c8"},
       }) {
    EXPECT_THAT(refusal([file = bytes] { last_drive(file); }), HasSubstr(cause));
  }
}

}  // namespace
}  // namespace laserchorus
