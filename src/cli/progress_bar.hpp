#pragma once

#include <chrono>
#include <string>

#include "laserchorus/progress.hpp"

namespace laserchorus::cli {

/// Shows a job's progress on standard error, once it has lasted long enough to wonder about: one
/// line that redraws itself on a terminal, and a line for each tenth in a log.
class ProgressBar {
 public:
  explicit ProgressBar(std::string job) : job_(std::move(job)) {}
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  Progress progress() {
    return [this](double fraction) { show(fraction); };
  }

 private:
  void show(double fraction);

  std::string job_;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  int shown_ = -1;
};

}  // namespace laserchorus::cli
