#pragma once

#include <span>
#include <vector>

#include "laserchorus/engine/schedule.hpp"

namespace laserchorus {

/// Turns the kernel's sums for one run into the detector's quantities. A sample that spans
/// stretches is added up here, in double precision.
class Recorder {
 public:
  void start(const Plan& plan, const Scenario& scenario);

  /// `sums` is the run's first value, and `stride` the distance between its values. Returns the
  /// samples that the stretch finished, which stay valid until the next call.
  template <class T>
  std::span<const double> collect(const Stretch& stretch, const T* sums, std::size_t stride);

 private:
  template <class T>
  std::span<const double> finish(std::size_t samples);

  const Plan* plan_ = nullptr;
  const Scenario* scenario_ = nullptr;
  std::vector<double> sums_;
  std::vector<double> values_;
};

}  // namespace laserchorus
