#pragma once

#include <cstdint>
#include <vector>

#include "laserchorus/engine/plan.hpp"

namespace laserchorus {

/// A stretch of rounds, small enough that memory does not grow with the duration.
struct Stretch {
  static constexpr std::size_t kMostValues = 1 << 14;  ///< Recorded in one run, about.

  std::int64_t first_round = 0;
  std::int64_t rounds = 0;
  std::vector<Step> steps;
  std::vector<Piece> pieces;
  std::vector<Reading> readings;
  std::size_t first_sample = 0;      ///< Readings count their samples from here.
  std::size_t touched_samples = 0;   ///< So many get readings,
  std::size_t finished_samples = 0;  ///< and the first so many of them get no more.
  std::int64_t reached = 0;          ///< The slowest laser's time afterwards.
  double share_of_run = 0;
  bool last = false;

  /// Puts this stretch into a plan's program.
  Program in(Program wiring) const;
};

/// Lays a plan's steps out, stretch by stretch. The rounds depend on the grid alone, never on what
/// is recorded, and so neither does the noise.
class Schedule {
 public:
  explicit Schedule(const Plan& plan);

  /// Ends early once every laser has reached the time `until`.
  void next(Stretch& stretch, std::int64_t until = Grid::kNever);

 private:
  /// The lattice has one track for all lasers.
  struct Track {
    std::int64_t time = 0;
    double time_fs = 0;
    std::int64_t next_break = 0;
    std::int64_t slot = 0;
    std::size_t next_sample = 0;
  };

  void add_lattice_round(Stretch& stretch);
  void add_free_round(Stretch& stretch);
  Step& take_step(Track& track, std::int64_t length, bool recorded, Stretch& stretch);
  void add_readings(Track& track, double from_fs, double to_fs, Stretch& stretch) const;
  void add_pieces(std::size_t laser, std::int64_t start, std::int64_t length, Stretch& stretch);
  bool is_full(const Stretch& stretch) const;
  std::size_t samples_finished() const;

  struct PastStep {
    std::int64_t start;
    double length, per_length;
  };
  const Plan* plan_;
  double unit_ns_, first_sample_fs_, sample_fs_;
  std::int64_t round_ = 0;
  std::int64_t slowest_ = 0;
  std::size_t delivered_samples_ = 0;
  std::vector<Track> tracks_;
  std::vector<PastStep> past_;            ///< For each block of the history.
  std::vector<std::int64_t> heard_slot_;  ///< For each wire, the source's slot last read.
};

}  // namespace laserchorus
