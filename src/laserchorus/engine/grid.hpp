#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "laserchorus/model/scenario.hpp"

namespace laserchorus {

/// Where the steps of a run begin and end.
///
/// If the delays and the hold share a divisor of a useful size, all lasers step together on a
/// *lattice*, and the unit of time is the step. Otherwise the unit is 1 fs, and each laser's steps
/// end on its own *breaks*: the jumps of its injection, and their echoes through the links.
class Grid {
 public:
  static constexpr std::int64_t kNever = std::numeric_limits<std::int64_t>::max() / 4;

  Grid(const Scenario& scenario, std::size_t drive_rows, double longest_step_fs);

  bool lattice() const { return divisions_ > 0; }
  /// In the grid's unit.
  std::int64_t longest_step() const { return longest_step_; }
  double unit_fs() const;
  double fs_at(std::int64_t time) const;
  /// For a delay, the hold or the start of the drive.
  std::int64_t in_units(double time_ns) const;

  /// The row after the last stands for no drive.
  std::int32_t drive_row(std::int64_t time) const;

  /// Off the lattice: a laser's first break after `time`, or kNever.
  std::int64_t next_break(std::size_t laser, std::int64_t time) const;
  /// The most steps that any laser takes in a stretch of this length.
  double most_steps_in(std::int64_t length) const;

  bool operator==(const Grid&) const = default;

 private:
  using Times = std::vector<std::vector<std::int64_t>>;  // For each laser, in order.

  void find_breaks(const Scenario& scenario);

  std::int64_t divisor_fs_ = 0;
  std::int64_t divisions_ = 0;
  std::int64_t longest_step_ = 1;
  std::int64_t rows_;
  std::int64_t drive_start_ = 0;
  std::int64_t hold_ = kNever;
  Times single_breaks_;
  Times breaks_in_hold_;
  std::int64_t last_held_break_ = 0;
};

}  // namespace laserchorus
