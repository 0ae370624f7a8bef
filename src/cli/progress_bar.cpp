#include "cli/progress_bar.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>

namespace laserchorus::cli {
namespace {

constexpr double kQuietSeconds = 1;
constexpr int kBarWidth = 30;

bool on_terminal() {
  return ::isatty(STDERR_FILENO) != 0;
}

}  // namespace

ProgressBar::~ProgressBar() {
  if (shown_ >= 0 && on_terminal()) std::fputs("\r\033[K", stderr);
}

void ProgressBar::show(double fraction) {
  const double seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - began_).count();
  const int mark = static_cast<int>(fraction * (on_terminal() ? 1000 : 10));
  if (seconds < kQuietSeconds || fraction <= 0 || mark <= shown_) return;
  shown_ = mark;
  const std::string filled(static_cast<std::size_t>(fraction * kBarWidth), '#');
  const std::string line =
      fmt::format("{} [{:<{}}] {:3.0f}%, {:.0f} s left", job_, filled, kBarWidth, 100 * fraction,
                  seconds * (1 - fraction) / fraction);
  std::fprintf(stderr, on_terminal() ? "\r%s\033[K" : "%s\n", line.c_str());
}

}  // namespace laserchorus::cli
