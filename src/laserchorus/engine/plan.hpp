#pragma once

#include <cstdint>
#include <vector>

#include "laserchorus/engine/grid.hpp"
#include "laserchorus/engine/kernel/program.hpp"

namespace laserchorus {

/// All that runs must have in common to share lanes. They may differ in the lasers' parameters,
/// the links' strengths and phases, the drive's values and the noise.
std::vector<std::int64_t> timing_key(const Scenario& scenario, std::size_t drive_rows);

/// A network as the kernel needs it on one grid: who hears whom, and who runs until when.
struct Plan {
  /// Throws an InputError if the run is past the limits of time or memory.
  Plan(const Scenario& scenario, std::size_t drive_rows, Grid grid);

  /// The wiring, with no steps yet.
  Program program() const;
  std::size_t lasers() const { return stop.size(); }
  double history_bytes_per_run() const;

  const Scenario& scenario;
  std::size_t drive_rows;
  Grid grid;
  std::vector<std::int32_t> first_wire;
  std::vector<Wire> wires;
  std::vector<std::size_t> link_of_wire;
  std::vector<std::int64_t> stop;
  std::vector<std::int32_t> tap;
  std::vector<std::uint8_t> emits;
  std::vector<std::uint8_t> alike;
  std::int32_t taps = 0;
  std::int32_t sample_fields = 1;
  std::int64_t end = 0;   ///< The latest stop.
  std::int64_t lead = 0;  ///< How far a laser may be ahead of the slowest.
  std::int64_t longest_lag = 0;
  std::int64_t history_slots = 1;  ///< The steps that are kept of each laser.

 private:
  void connect();
  void find_stops();
  void size_history();
};

}  // namespace laserchorus
