#pragma once

#include <memory>
#include <span>
#include <vector>

#include "laserchorus/engine/schedule.hpp"
#include "laserchorus/engine/simulate.hpp"

namespace laserchorus {

/// The runs that share lanes: lays their parameters, drives and state out for the kernel.
template <class T>
class Bundle {
 public:
  /// A back end that keeps the history elsewhere asks for none here.
  Bundle(const Plan& plan, Shape shape, bool with_history = true);

  /// Puts runs in their prepared state. Spare lanes repeat the last run.
  void load(std::span<const Run* const> runs);

  /// Carries out a stretch on the CPU.
  void advance(const Stretch& stretch);

  /// Whether a run is finite, and no last term of its series has been above `largest_last_term`.
  bool is_sound(int run, double largest_last_term) const;

  /// The run's first value in the stretch just done. Its others lie `shape().runs` apart.
  const T* samples_of(std::size_t run) const { return memory_.samples + run; }

  Shape shape() const { return shape_; }
  const Memory<T>& memory() const { return memory_; }
  T& at(std::size_t laser, int row, int run) const {
    return memory_.groups[places_[laser] + std::int64_t{row} * shape_.width() + run];
  }

 private:
  template <class Value>
  Value* allocate(std::size_t count, bool zeroed);
  void clear_samples(const Stretch& stretch);
  void load_parameters(const Scenario& scenario, int first, int count);
  void load_run(const Run& run, int lane);

  const Plan& plan_;
  Program wiring_;
  Shape shape_;
  Memory<T> memory_{};
  std::vector<std::unique_ptr<std::byte[]>> blocks_;
  std::size_t sample_room_ = 0;
  std::vector<const Scenario*> loaded_;
  std::vector<T> start_;                              ///< The groups at t = 0.
  std::vector<std::int64_t> places_, random_places_;  ///< Of each laser.
};

extern template class Bundle<float>;
extern template class Bundle<double>;

}  // namespace laserchorus
