#include <gmock/gmock.h>

#include "laserchorus/settings/settings.hpp"
#include "support/refusal.hpp"

namespace laserchorus {
namespace {

TEST(ForeignText, IsFreeInCommentsAndNamedElsewhere) {
  Settings settings;
  settings.apply_toml("\xef\xbb\xbf# 5 µm, 光\r\n[run]\r\nseed = 7  # caf\xe9\r\n", "file");
  EXPECT_EQ(settings.integer("run.seed"), 7);
  for (const std::string line : {"duration_ns = 5µ", "seed\u00a0= 7", "noise = “off”"}) {
    EXPECT_THAT(refusal([&] { settings.apply_toml("[run]\n" + line, "file"); }),
                testing::ContainsRegex("line 2.*not ASCII"));
  }
}

}  // namespace
}  // namespace laserchorus
