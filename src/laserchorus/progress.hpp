#pragma once

#include <functional>

namespace laserchorus {

/// Hears how much of a job is done, from 0 to 1, always on the thread that started the job.
/// It may be empty. It stops the job by throwing.
using Progress = std::function<void(double fraction)>;

/// Reports a part of a job as the stretch from `from` to `to` of the whole.
inline Progress part_of(const Progress& whole, double from, double to) {
  if (!whole) return {};
  return [whole, from, to](double fraction) { whole(from + (to - from) * fraction); };
}

}  // namespace laserchorus
