#pragma once

// What the kernel reads and writes: plain data, the same for the CPU and a GPU.

#include <cstdint>

#include "laserchorus/model/rate_constants.hpp"
#include "laserchorus/model/scenario.hpp"

namespace laserchorus {

/// The order of the method. A step keeps its field as a *block*: terms 0 to kOrder + 1 of x, then
/// of y, in powers of the fraction of the step.
inline constexpr int kOrder = 6;
inline constexpr int kTerms = kOrder + 2;
inline constexpr int kBlockRows = 2 * kTerms;

/// On the lattice a link carries only the first terms of a block, the last of which takes over the
/// integral of those after it. Injection is a small part of the rates, so that is as accurate, and
/// cheaper.
inline constexpr int kLinkTerms = 5;

/// Off the lattice, the injection is sampled at these Gauss points of a step, then fitted.
inline constexpr int kNodes = kLinkTerms;
constexpr double node_at(int node) {
  constexpr double kAt[kNodes] = {0.046910077030668004, 0.23076534494715845, 0.5,
                                  0.7692346550528415, 0.953089922969332};
  return kAt[node];
}

/// One draw of the generator gives a byte to each quadrature for this many rounds.
inline constexpr int kRoundsPerDraw = 8;

/// A link as its receiver sees it. Times are in the grid's unit.
struct Wire {
  std::int64_t lag;
  std::int64_t block_offset;  ///< On the lattice: from the round's first block to the delayed one.
  std::int32_t source;
};

/// What a laser does in one round. On the lattice all lasers share it.
struct Step {
  std::int64_t start;
  double length_ns;          ///< 0 while the laser waits for its sources.
  std::int64_t first_block;  ///< Laser j's block is j further on.
  std::int32_t drive_row;
  std::uint32_t first_reading, end_reading;
  std::uint32_t first_piece, end_piece;
};

/// Off the lattice: the nodes of a step whose delayed times fall in one block of a source.
struct Piece {
  static constexpr std::int64_t kPrepared = -1;
  std::int64_t block;
  double offset, scale;  ///< From the fraction of this step to that of the source's.
  std::int32_t wire;
  std::int16_t first_node, end_node;
};

/// Adds the state at a fraction of the step, times a weight, to a sample.
struct Reading {
  double at;
  double weight;
  double bridge;  ///< sqrt(at·(1 − at)): the spread of a Brownian path that is pinned at both ends
  std::int32_t sample;
};

/// A sample holds the first of these, or all of them.
enum SampleField : int { kIntensity, kFieldX, kFieldY, kCarriers, kSampleFields };

/// A *group* is the lanes that step together. These are its rows, after the RateConstants.
enum GroupRow : int {
  kPreparedX = kRateConstants,
  kPreparedY,
  kDetuning,
  kSharedWeightX,  ///< The weight of a laser's links if they are alike, and otherwise 1.
  kSharedWeightY,
  kOpeningX,  ///< The sum over its links while all of them carry prepared light.
  kOpeningY,
  kStateX,
  kStateY,
  kStateN,
  kWorstTerm,  ///< The largest squared size that the series' last term has had.
  kBridgeX,
  kBridgeY,
  kCarrierTerms,
  kGroupRows = kCarrierTerms + kOrder + 1
};

/// Takes one more laser into the largest kWorstTerm of a run. A state that is not finite gives NaN.
template <class T>
constexpr T worse_term(T so_far, const T* rows, std::int64_t width) {
  const T own = rows[kWorstTerm * width];
  return (own > so_far ? own : so_far) +
         0 * (rows[kStateX * width] + rows[kStateY * width] + rows[kStateN * width]);
}

/// A group's rows of 32-bit words.
enum RandomRow : int { kKey = 0, kLaser = 4, kKicks = 5, kBridges = 9, kRandomRows = 13 };

/// A network's wiring and a stretch of its schedule.
struct Program {
  std::int32_t lasers, taps, sample_fields;
  bool lattice, noisy, detuned;
  Modulation modulation;
  double unit_ns;
  std::int64_t history_blocks;
  std::int64_t longest_lag;
  std::int64_t bridges_from;       ///< A draw before this time serves no reading.
  const std::int32_t* first_wire;  ///< Laser j receives wires first_wire[j] to first_wire[j + 1],
  const Wire* wires;               ///< shortest first.
  const std::int64_t* stop;        ///< A laser takes no step that starts at or after its stop.
  const std::int32_t* tap;         ///< A laser's place among those recorded, or -1.
  const std::uint8_t* emits;       ///< Whether any link carries its light.
  const std::uint8_t* alike;       ///< Whether the links into it all have one weight.

  std::int64_t first_round, rounds;
  const Step* steps;
  const Piece* pieces;
  const Reading* readings;
};

/// How lanes are filled: with many runs of one laser, or with many lasers of one run.
struct Shape {
  int runs;
  int lasers_per_group;

  constexpr int width() const { return runs * lasers_per_group; }
  /// Where a laser's first run lies in an array of groups that have `rows` rows each.
  constexpr std::int64_t place(int laser, int rows) const {
    return std::int64_t{laser / lasers_per_group} * rows * width() + laser % lasers_per_group;
  }
  /// Blocks for injections and series on their way to or from the stepper, and one to spare.
  constexpr int scratch_size() const { return kBlockRows * (3 * width() + runs); }
};

/// The memory of the runs that share lanes. Runs or lanes are always the last index.
template <class T>
struct Memory {
  T* groups;              ///< [group][GroupRow]
  std::uint32_t* random;  ///< [group][RandomRow]
  T* weights;             ///< [wire][real, imaginary]
  T* drive;               ///< [row][laser], as weights; the last row is all 1
  T* history;             ///< [block][row]
  T* samples;             ///< [sample][tap][SampleField]
  T* scratch;
};

}  // namespace laserchorus
