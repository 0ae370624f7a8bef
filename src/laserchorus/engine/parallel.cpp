#include "laserchorus/engine/parallel.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <utility>

namespace laserchorus {

namespace {

using Range = tbb::blocked_range<std::size_t>;

/// glibc hands a slice's few megabytes back to the system, and the next slice faults them in again.
/// Once it has seen a larger block freed, it keeps them (see M_MMAP_THRESHOLD in mallopt).
void keep_freed_memory() {
  void* volatile block = std::malloc(16 << 20);
  std::free(block);
}

}  // namespace

ThreadLimit::ThreadLimit(std::size_t threads) {
  if (threads == 0 || threads >= thread_count()) return;
  control_ =
      std::make_shared<tbb::global_control>(tbb::global_control::max_allowed_parallelism, threads);
}

std::size_t thread_count() {
  return tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
}

void parallel_ranges(std::size_t count, const std::function<void(std::size_t, std::size_t)>& body) {
  if (count == 0) return;
  if (count == 1) {  // Waking the other threads would take longer than a short run.
    body(0, 1);
    return;
  }
  tbb::parallel_for(Range(0, count), [&](const Range& range) { body(range.begin(), range.end()); });
}

void parallel_slices(std::size_t count, std::size_t slice_size, const SliceBody& body,
                     const Progress& progress) {
  static std::once_flag first_call;
  std::call_once(first_call, keep_freed_memory);
  ProgressMeter meter(progress, static_cast<double>(count));
  const auto do_slice = [&](std::size_t slice) {
    const std::size_t begin = slice * slice_size;
    const std::size_t end = std::min(begin + slice_size, count);
    double reported = 0;
    const Progress report = [&](double fraction) {
      meter.add((fraction - std::exchange(reported, fraction)) * static_cast<double>(end - begin));
    };
    // A thread that waits inside a slice must not begin another, or memory would pile up.
    tbb::this_task_arena::isolate([&] { body(begin, end, progress ? report : Progress{}); });
    report(1);
  };
  const std::size_t slices = (count + slice_size - 1) / slice_size;
  if (slices == 1) {
    do_slice(0);
  } else {
    tbb::parallel_for(std::size_t{0}, slices, do_slice, tbb::simple_partitioner());
  }
  meter.finish();
}

bool job_abandoned() {
  return tbb::is_current_task_group_canceling();
}

void ProgressMeter::add(double work) {
  if (!progress_) return;
  const double done = done_ += work;
  if (std::this_thread::get_id() != owner_) return;
  const auto now = std::chrono::steady_clock::now();
  if (now < next_report_) return;
  next_report_ = now + std::chrono::milliseconds(50);
  progress_(std::min(done / total_, 1.0));
}

void ProgressMeter::finish() const {
  if (progress_) progress_(1);
}

}  // namespace laserchorus
