#include "laserchorus/experiments/trace_sketch.hpp"

#include <algorithm>

namespace laserchorus {

constexpr std::size_t kSketchStretches = 4000;

TraceSketch::TraceSketch(const Detector& detector)
    : detector_(detector),
      lasers_(std::min(detector.lasers.size(), kMostDrawnLasers)),
      stretch_(detector.samples / kSketchStretches + 1),
      channels_(lasers_ * detector.quantities.size(),
                std::vector<Extremes>((detector.samples - 1) / stretch_ + 1)) {}

void TraceSketch::add(std::size_t first_sample, std::span<const double> values) {
  for (std::size_t drawn = 0; drawn < channels_.size(); ++drawn) {
    std::size_t index = first_sample;
    for (std::size_t i = drawn / lasers_ * detector_.lasers.size() + drawn % lasers_;
         i < values.size(); i += detector_.channels(), ++index) {
      auto& [lowest, highest] = channels_[drawn][index / stretch_];
      const bool opens = index % stretch_ == 0;
      if (opens || values[i] < lowest.value) lowest = {index, values[i]};
      if (opens || values[i] > highest.value) highest = {index, values[i]};
    }
  }
}

Table TraceSketch::table(std::size_t quantity) const {
  Table table{{"laser", "time_ns", "value"}};
  for (std::size_t j = 0; j < lasers_; ++j) {
    const auto add_row = [&](const Sample& sample) {
      table.rows.push_back({static_cast<std::int64_t>(detector_.lasers[j] + 1),
                            detector_.time_ns(sample.index), sample.value});
    };
    for (const auto& [lowest, highest] : channels_[quantity * lasers_ + j]) {
      add_row(lowest.index < highest.index ? lowest : highest);
      if (lowest.index != highest.index) add_row(lowest.index < highest.index ? highest : lowest);
    }
  }
  return table;
}

}  // namespace laserchorus
