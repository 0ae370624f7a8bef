#include "laserchorus/engine/grid.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "laserchorus/error.hpp"

namespace laserchorus {
namespace {

// A step off the lattice costs about this many on it.
constexpr double kLatticeAdvantage = 3;
// Past this many breaks in a step, shorter steps cost less than ending on all of them.
constexpr double kMostBreaksPerStep = 3;
constexpr double kMostSingleBreaks = 2000;

using Times = std::vector<std::vector<std::int64_t>>;

/// Each pass through a link smooths a jump by one derivative, and shrinks the error of stepping
/// over it about a hundredfold.
int echoes_that_matter(const Solver& solver) {
  if (solver.step_ps > 0 || solver.tolerance < 1e-6) return 3;
  return solver.tolerance < 1e-4 ? 2 : 1;
}

/// Adds each time of a link's source, a delay later and modulo `period`, to those of its receiver.
/// Gives up, and changes nothing, if a laser would have more than `most`.
bool add_echoes(Times& times, const Network& network, std::int64_t period, double most) {
  Times echoed = times;
  const auto within_limit = [&](std::vector<std::int64_t>& list) {
    std::ranges::sort(list);
    list.erase(std::unique(list.begin(), list.end()), list.end());
    return static_cast<double>(list.size()) <= most;
  };
  for (const Link& link : network.links) {
    std::vector<std::int64_t>& list = echoed[link.to];
    for (const std::int64_t time : times[link.from]) {
      list.push_back((time + to_fs(link.delay_ns)) % period);
    }
    if (static_cast<double>(list.size()) > 2 * most && !within_limit(list)) return false;
  }
  if (!std::ranges::all_of(echoed, within_limit)) return false;
  times = std::move(echoed);
  return true;
}

}  // namespace

Grid::Grid(const Scenario& scenario, std::size_t drive_rows, double longest_step_fs)
    : rows_(static_cast<std::int64_t>(drive_rows)) {
  const Modulator& modulator = scenario.modulator;
  const bool held = rows_ > 0 && std::isfinite(modulator.hold_ns);
  if (rows_ > 0)
    divisor_fs_ = std::gcd(to_fs(modulator.start_ns), held ? to_fs(modulator.hold_ns) : 0);
  for (const Link& link : scenario.network.links) {
    divisor_fs_ = std::gcd(divisor_fs_, to_fs(link.delay_ns));
    longest_step_fs = std::min(longest_step_fs, static_cast<double>(to_fs(link.delay_ns)));
  }
  if (longest_step_fs < 1) {
    throw InputError(fmt::format(
        "this run needs a step of {:.2g} fs, and the shortest is 1 fs; check the units of the "
        "[laser] settings and the size of the injection and the drive",
        longest_step_fs));
  }
  if (divisor_fs_ == 0) divisor_fs_ = static_cast<std::int64_t>(longest_step_fs);
  const double steps_in_divisor = static_cast<double>(divisor_fs_) / longest_step_fs;
  if (steps_in_divisor * kLatticeAdvantage >= 1) {
    divisions_ = static_cast<std::int64_t>(std::ceil(steps_in_divisor * (1 - 1e-12)));
  } else {
    longest_step_ = static_cast<std::int64_t>(longest_step_fs);
  }
  if (rows_ > 0) drive_start_ = in_units(modulator.start_ns);
  if (held) hold_ = in_units(modulator.hold_ns);
  if (!lattice()) find_breaks(scenario);
}

void Grid::find_breaks(const Scenario& scenario) {
  const Network& network = scenario.network;
  const bool held = hold_ != kNever;
  const bool at_source = scenario.modulator.modulation == Modulation::source;
  const auto echo = [&](Times& times, std::int64_t period, double most) {
    return add_echoes(times, network, period, most);
  };
  // The jumps themselves are never skipped: injection starts at 0, and the drive changes.
  single_breaks_.assign(network.lasers.size(), {drive_start_});
  breaks_in_hold_.assign(network.lasers.size(), held ? Times::value_type{0} : Times::value_type{});
  if (rows_ > 0 && at_source) {
    echo(single_breaks_, kNever, HUGE_VAL);
    echo(breaks_in_hold_, hold_, HUGE_VAL);
  }
  for (auto& list : single_breaks_) list.insert(list.begin(), 0);
  // Nor is the moment when the prepared light runs out, which a step must not straddle.
  Times ends_of_prepared(network.lasers.size(), {0});
  echo(ends_of_prepared, kNever, HUGE_VAL);

  const int echoes = echoes_that_matter(scenario.solver);
  const double most_in_hold =
      std::max(1.0, static_cast<double>(hold_) / static_cast<double>(longest_step_)) *
      kMostBreaksPerStep;
  int skipped = 0;
  for (int level = 0; level < echoes; ++level) {
    const bool single = echo(single_breaks_, kNever, kMostSingleBreaks);
    const bool periodic = echo(breaks_in_hold_, hold_, most_in_hold);
    skipped += single && periodic ? 0 : 1;
  }
  if (scenario.solver.step_ps == 0)
    longest_step_ = std::max<std::int64_t>(longest_step_ >> skipped, 1);
  for (std::size_t j = 0; j < single_breaks_.size(); ++j) {
    auto& list = single_breaks_[j];
    list.insert(list.end(), ends_of_prepared[j].begin(), ends_of_prepared[j].end());
    std::ranges::sort(list);
  }

  double longest_delay_fs = 0;
  for (const Link& link : network.links) {
    longest_delay_fs = std::max(longest_delay_fs, link.delay_ns * kFsPerNs + 1);
  }
  const double drive_end_fs =
      static_cast<double>(drive_start_) + static_cast<double>(rows_) * static_cast<double>(hold_);
  last_held_break_ = static_cast<std::int64_t>(
      std::min(drive_end_fs + (echoes + 1) * longest_delay_fs, static_cast<double>(kNever)));
}

double Grid::unit_fs() const {
  return lattice() ? static_cast<double>(divisor_fs_) / static_cast<double>(divisions_) : 1;
}

double Grid::fs_at(std::int64_t time) const {
  if (!lattice()) return static_cast<double>(time);
  const std::int64_t whole_fs = time / divisions_ * divisor_fs_;
  return static_cast<double>(whole_fs) + static_cast<double>(time % divisions_) *
                                             static_cast<double>(divisor_fs_) /
                                             static_cast<double>(divisions_);
}

std::int64_t Grid::in_units(double time_ns) const {
  return lattice() ? to_fs(time_ns) / divisor_fs_ * divisions_ : to_fs(time_ns);
}

std::int32_t Grid::drive_row(std::int64_t time) const {
  return static_cast<std::int32_t>(
      time < drive_start_ ? rows_ : std::min((time - drive_start_) / hold_, rows_));
}

std::int64_t Grid::next_break(std::size_t laser, std::int64_t time) const {
  const auto single = std::ranges::upper_bound(single_breaks_[laser], time);
  const std::int64_t next = single == single_breaks_[laser].end() ? kNever : *single;
  const std::vector<std::int64_t>& offsets = breaks_in_hold_[laser];
  if (offsets.empty() || time < drive_start_ || time >= last_held_break_) return next;
  const std::int64_t into_hold = (time - drive_start_) % hold_;
  const auto offset = std::ranges::upper_bound(offsets, into_hold);
  return std::min(next, time - into_hold + (offset == offsets.end() ? hold_ : *offset));
}

double Grid::most_steps_in(std::int64_t length) const {
  const auto span = static_cast<double>(length);
  double breaks = 0;
  for (std::size_t j = 0; j < single_breaks_.size(); ++j) {
    const double holds = span / static_cast<double>(hold_) + 1;
    breaks = std::max(breaks, static_cast<double>(single_breaks_[j].size()) +
                                  static_cast<double>(breaks_in_hold_[j].size()) * holds);
  }
  return std::ceil(span / static_cast<double>(longest_step_) + breaks) + (lattice() ? 0 : 2);
}

}  // namespace laserchorus
