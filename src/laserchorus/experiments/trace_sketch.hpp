#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "laserchorus/io/table.hpp"
#include "laserchorus/model/scenario.hpp"

namespace laserchorus {

/// A figure shows at most this many of the recorded lasers.
inline constexpr std::size_t kMostDrawnLasers = 12;

/// Enough of a run's traces to draw them, however long they are: the lowest and the highest sample
/// of each short stretch.
class TraceSketch {
 public:
  explicit TraceSketch(const Detector& detector);

  /// Takes samples as a SampleSink does.
  void add(std::size_t first_sample, std::span<const double> values);

  /// With the columns laser, time_ns and value, for one of the detector's quantities.
  Table table(std::size_t quantity) const;
  const Detector& detector() const { return detector_; }

 private:
  struct Sample {
    std::size_t index;
    double value;
  };
  struct Extremes {
    Sample lowest, highest;
  };

  Detector detector_;
  std::size_t lasers_;
  std::size_t stretch_;
  std::vector<std::vector<Extremes>> channels_;
};

}  // namespace laserchorus
