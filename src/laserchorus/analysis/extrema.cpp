#include "laserchorus/analysis/extrema.hpp"

#include <algorithm>
#include <cmath>

namespace laserchorus {
namespace {

// A ripple under this share of the intensity is rounding, or a transient that has all but died.
constexpr double kLeastProminence = 1e-4;
constexpr double kSameHeight = 0.01;

/// The top of the parabola through a maximum and its neighbours.
Peak peak_near(std::span<const double> trace, std::size_t top) {
  const double slope = trace[top + 1] - trace[top - 1];
  const double offset = slope / (2 * (2 * trace[top] - trace[top - 1] - trace[top + 1]));
  return {static_cast<double>(top) + offset, trace[top] + slope * offset / 4};
}

}  // namespace

std::vector<Peak> last_peaks(std::span<const double> trace, std::size_t most) {
  const double prominence = kLeastProminence * std::ranges::max(trace);
  std::vector<Peak> peaks;
  bool rising = false;
  std::size_t turn = 0;
  for (std::size_t i = 1; i < trace.size(); ++i) {
    const double onwards = rising ? trace[i] - trace[turn] : trace[turn] - trace[i];
    if (onwards > 0) turn = i;
    if (onwards >= -prominence) continue;
    if (rising) peaks.push_back(peak_near(trace, turn));
    rising = !rising;
    turn = i;
  }
  if (peaks.empty()) return {{static_cast<double>(trace.size() - 1), trace.back()}};
  peaks.erase(peaks.begin(),
              peaks.end() - static_cast<std::ptrdiff_t>(std::min(most, peaks.size())));
  return peaks;
}

std::size_t distinct_heights(std::span<const double> trace, std::span<const Peak> peaks) {
  if (peaks.front().sample == static_cast<double>(trace.size() - 1)) return 0;
  const auto [least, most] = std::ranges::minmax(trace);
  std::vector<double> heights(peaks.size());
  std::ranges::transform(peaks, heights.begin(), &Peak::height);
  std::ranges::sort(heights);
  std::size_t count = 0;
  double level = -HUGE_VAL;
  for (const double height : heights) {
    if (height - level <= kSameHeight * (most - least)) continue;
    level = height;
    ++count;
  }
  return count;
}

}  // namespace laserchorus
