#include "laserchorus/engine/schedule.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace laserchorus {
namespace {

constexpr std::size_t kMostSteps = 1 << 11;
constexpr std::size_t kMostPieces = 1 << 13;

constexpr std::size_t kMostWork = 1 << 20;  // Lasers and links stepped between reports.

// Gauss points and weights that integrate a step's intensity to the order of the method.
constexpr std::pair<double, double> kQuadrature[] = {{0.06943184420297371, 0.17392742256872692},
                                                     {0.33000947820757187, 0.32607257743127305},
                                                     {0.6699905217924281, 0.32607257743127305},
                                                     {0.9305681557970262, 0.17392742256872692}};

}  // namespace

Program Stretch::in(Program wiring) const {
  wiring.first_round = first_round;
  wiring.rounds = rounds;
  wiring.steps = steps.data();
  wiring.pieces = pieces.data();
  wiring.readings = readings.data();
  return wiring;
}

Schedule::Schedule(const Plan& plan)
    : plan_(&plan),
      unit_ns_(plan.grid.unit_fs() / kFsPerNs),
      first_sample_fs_(static_cast<double>(to_fs(plan.scenario.detector.start_ns))),
      sample_fs_(static_cast<double>(to_fs(plan.scenario.detector.sample_ns))),
      tracks_(plan.grid.lattice() ? 1 : plan.lasers()) {
  if (plan.grid.lattice()) return;
  past_.resize(plan.history_slots * plan.lasers());
  heard_slot_.resize(plan.wires.size());
}

void Schedule::next(Stretch& stretch, std::int64_t until) {
  stretch.steps.clear();
  stretch.pieces.clear();
  stretch.readings.clear();
  stretch.first_round = round_;
  stretch.rounds = 0;
  stretch.first_sample = delivered_samples_;
  stretch.touched_samples = 0;
  const std::int64_t began = slowest_;
  for (; slowest_ < std::min(plan_->end, until) && !is_full(stretch); ++round_, ++stretch.rounds) {
    if (plan_->grid.lattice()) {
      add_lattice_round(stretch);
    } else {
      add_free_round(stretch);
    }
  }
  stretch.reached = slowest_;
  stretch.last = slowest_ >= plan_->end;
  stretch.share_of_run =
      static_cast<double>(slowest_ - began) / static_cast<double>(plan_->end + 1);
  delivered_samples_ = stretch.last ? plan_->scenario.detector.samples : samples_finished();
  stretch.finished_samples = delivered_samples_ - stretch.first_sample;
  stretch.touched_samples = std::max(stretch.touched_samples, stretch.finished_samples);
}

bool Schedule::is_full(const Stretch& stretch) const {
  return stretch.steps.size() >= kMostSteps || stretch.pieces.size() >= kMostPieces ||
         stretch.touched_samples * plan_->taps >= Stretch::kMostValues ||
         stretch.rounds * (plan_->lasers() + plan_->wires.size()) >= kMostWork;
}

std::size_t Schedule::samples_finished() const {
  if (plan_->grid.lattice()) return tracks_[0].next_sample;
  std::size_t finished = plan_->scenario.detector.samples;
  for (const std::size_t laser : plan_->scenario.detector.lasers) {
    finished = std::min(finished, tracks_[laser].next_sample);
  }
  return finished;
}

void Schedule::add_lattice_round(Stretch& stretch) {
  take_step(tracks_[0], 1, true, stretch);
  slowest_ = tracks_[0].time;
}

// A laser may step as long as all the light that it will hear has already been emitted.
void Schedule::add_free_round(Stretch& stretch) {
  const Grid& grid = plan_->grid;
  const std::int64_t horizon = slowest_ + plan_->lead;
  slowest_ = Grid::kNever;
  for (std::size_t laser = 0; laser < tracks_.size(); ++laser) {
    Track& track = tracks_[laser];
    if (track.time == track.next_break) track.next_break = grid.next_break(laser, track.time);
    const std::int64_t left = track.next_break - track.time;
    const std::int64_t steps_left = (left - 1) / grid.longest_step() + 1;
    const std::int64_t length = (left - 1) / steps_left + 1;
    if (track.time + length <= horizon) {
      const bool running = track.time < plan_->stop[laser];
      Step& step = take_step(track, length, running && plan_->tap[laser] >= 0, stretch);
      past_[step.first_block + laser] = {step.start, static_cast<double>(length),
                                         1 / static_cast<double>(length)};
      step.first_piece = static_cast<std::uint32_t>(stretch.pieces.size());
      if (running) add_pieces(laser, step.start, length, stretch);
      step.end_piece = static_cast<std::uint32_t>(stretch.pieces.size());
    } else {
      stretch.steps.emplace_back().start = track.time;
    }
    slowest_ = std::min(slowest_, track.time);
  }
}

// Records are filled in place: copying one that was just written field by field stalls the core.
Step& Schedule::take_step(Track& track, std::int64_t length, bool recorded, Stretch& stretch) {
  const Grid& grid = plan_->grid;
  Step& step = stretch.steps.emplace_back();
  step.start = track.time;
  step.length_ns = static_cast<double>(length) * unit_ns_;
  step.first_block = track.slot * static_cast<std::int64_t>(plan_->lasers());
  step.drive_row = grid.drive_row(track.time);
  step.first_reading = static_cast<std::uint32_t>(stretch.readings.size());
  track.time += length;
  if (++track.slot == plan_->history_slots) track.slot = 0;
  const double from_fs = std::exchange(track.time_fs, grid.fs_at(track.time));
  if (recorded) add_readings(track, from_fs, track.time_fs, stretch);
  step.end_reading = static_cast<std::uint32_t>(stretch.readings.size());
  return step;
}

void Schedule::add_readings(Track& track, double from_fs, double to_fs, Stretch& stretch) const {
  const Detector& detector = plan_->scenario.detector;
  const auto add = [&](double time_fs, double weight) {
    const double at = std::min((time_fs - from_fs) / (to_fs - from_fs), 1.0);
    const std::size_t sample = track.next_sample - stretch.first_sample;
    stretch.readings.emplace_back() = {at, weight, std::sqrt(at * (1 - at)),
                                       static_cast<std::int32_t>(sample)};
    stretch.touched_samples = std::max(stretch.touched_samples, sample + 1);
  };
  for (; track.next_sample < detector.samples; ++track.next_sample) {
    const double time_fs = first_sample_fs_ + static_cast<double>(track.next_sample) * sample_fs_;
    if (!detector.integrating) {
      if (time_fs >= to_fs) return;
      add(time_fs, 1);
      continue;
    }
    const double begin_fs = std::max(from_fs, time_fs - sample_fs_);
    const double overlap_fs = std::min(to_fs, time_fs) - begin_fs;
    if (overlap_fs > 0) {
      for (const auto& [at, weight] : kQuadrature) {
        add(begin_fs + at * overlap_fs, weight * overlap_fs / sample_fs_);
      }
    }
    if (time_fs > to_fs) return;
  }
}

void Schedule::add_pieces(std::size_t laser, std::int64_t start, std::int64_t length,
                          Stretch& stretch) {
  const auto lasers = static_cast<std::int64_t>(plan_->lasers());
  const auto span = static_cast<double>(length);
  double node_times[kNodes];
  for (int node = 0; node < kNodes; ++node) node_times[node] = node_at(node) * span;
  for (std::int32_t index = plan_->first_wire[laser]; index < plan_->first_wire[laser + 1];
       ++index) {
    const Wire& wire = plan_->wires[index];
    if (start < wire.lag) {
      stretch.pieces.push_back({Piece::kPrepared, 0, 1, index, 0, kNodes});
      continue;
    }
    std::int64_t& slot = heard_slot_[index];
    for (std::int16_t node = 0;;) {
      const std::int64_t block = slot * lasers + wire.source;
      const PastStep& past = past_[block];
      const auto into = static_cast<double>(start - wire.lag - past.start);
      const std::int16_t first = node;
      node = 0;
      for (const double at : node_times)
        node = static_cast<std::int16_t>(node + (at < past.length - into ? 1 : 0));
      if (node > first) {
        stretch.pieces.emplace_back() = {
            block, into * past.per_length, span * past.per_length, index, first, node};
      }
      if (node == kNodes) break;
      if (++slot == plan_->history_slots) slot = 0;
    }
  }
}

}  // namespace laserchorus
