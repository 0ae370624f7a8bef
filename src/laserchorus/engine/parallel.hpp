#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <thread>

#include "laserchorus/progress.hpp"

namespace laserchorus {

/// Limits the threads of the whole process while it lives. 0 means every core.
class ThreadLimit {
 public:
  explicit ThreadLimit(std::size_t threads);

 private:
  std::shared_ptr<void> control_;
};

std::size_t thread_count();

/// Calls `body(begin, end)` on ranges that cover 0 to `count`, across threads. The first exception
/// stops the rest, and is thrown again here.
void parallel_ranges(std::size_t count, const std::function<void(std::size_t, std::size_t)>& body);

/// The same for slices of a fixed size, whatever the thread count. Each has its own progress.
using SliceBody = std::function<void(std::size_t begin, std::size_t end, const Progress& progress)>;
void parallel_slices(std::size_t count, std::size_t slice_size, const SliceBody& body,
                     const Progress& progress = {});

/// Whether the enclosing parallel loop has failed, so that long work in it is in vain.
bool job_abandoned();

/// Adds up work from any thread, and reports it now and then on the thread that made the meter.
class ProgressMeter {
 public:
  ProgressMeter(const Progress& progress, double total) : progress_(progress), total_(total) {}
  void add(double work);
  void finish() const;

 private:
  const Progress& progress_;
  double total_;
  std::atomic<double> done_ = 0;
  std::thread::id owner_ = std::this_thread::get_id();
  std::chrono::steady_clock::time_point next_report_;
};

}  // namespace laserchorus
