#include "laserchorus/engine/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <queue>
#include <utility>

#include "laserchorus/error.hpp"

namespace laserchorus {
namespace {

constexpr double kMostHistoryBytes = 8e9;
constexpr double kMostLaserSteps = 1e13;
constexpr double kMostValuesInStep = 1e7;
constexpr std::int64_t kMostStepsOfLead = 16;

bool is_detuned(const Network& network) {
  return std::ranges::any_of(network.lasers,
                             [](const Laser& laser) { return laser.detuning_ghz != 0; });
}

/// Links of one weight into a laser can be added first, and weighed once.
std::vector<std::uint8_t> links_alike(const Network& network) {
  std::vector<std::uint8_t> alike(network.lasers.size(), 1);
  std::vector<const Link*> previous(network.lasers.size());
  for (const Link& link : network.links) {
    const Link* other = std::exchange(previous[link.to], &link);
    if (other != nullptr &&
        (other->strength_per_ns != link.strength_per_ns || other->phase_rad != link.phase_rad))
      alike[link.to] = 0;
  }
  return alike;
}

bool needs_whole_state(const Detector& detector) {
  return std::ranges::any_of(detector.quantities, [](Quantity quantity) {
    return quantity == Quantity::phase || quantity == Quantity::carriers;
  });
}

/// The first time at which a step adds nothing to any sample.
std::int64_t end_of_samples(const Detector& detector, const Grid& grid) {
  const auto last_fs = static_cast<double>(to_fs(detector.time_ns(detector.samples - 1)));
  auto time = std::max<std::int64_t>(static_cast<std::int64_t>(last_fs / grid.unit_fs()) - 1, 0);
  while (grid.fs_at(time) < last_fs || (grid.fs_at(time) == last_fs && !detector.integrating)) {
    ++time;
  }
  return time;
}

}  // namespace

std::vector<std::int64_t> timing_key(const Scenario& scenario, std::size_t drive_rows) {
  const auto& [network, modulator, detector, solver] = scenario;
  std::vector<std::int64_t> key;
  const auto add = [&](auto... values) { (key.push_back(static_cast<std::int64_t>(values)), ...); };
  const auto bits = [](double value) { return std::bit_cast<std::int64_t>(value); };
  add(network.lasers.size(), network.links.size(), is_detuned(network), drive_rows);
  for (const Link& link : network.links) add(link.from, link.to, to_fs(link.delay_ns));
  for (const std::uint8_t same : links_alike(network)) add(same);
  add(modulator.modulation, bits(modulator.hold_ns), bits(modulator.start_ns));
  add(solver.device, solver.noise == Noise::off, solver.precision(), bits(solver.tolerance),
      bits(solver.step_ps));
  add(bits(detector.start_ns), bits(detector.sample_ns), detector.samples, detector.integrating,
      detector.lasers.size());
  for (const std::size_t laser : detector.lasers) add(laser);
  for (const Quantity quantity : detector.quantities) add(quantity);
  return key;
}

Plan::Plan(const Scenario& scenario, std::size_t drive_rows, Grid grid)
    : scenario(scenario), drive_rows(drive_rows), grid(std::move(grid)) {
  tap.assign(scenario.network.lasers.size(), -1);
  for (const std::size_t laser : scenario.detector.lasers) {
    if (tap[laser] < 0) tap[laser] = taps++;
  }
  if (needs_whole_state(scenario.detector)) sample_fields = kSampleFields;
  connect();
  find_stops();
  size_history();
}

void Plan::connect() {
  const auto& [all_lasers, links] = scenario.network;
  link_of_wire.resize(links.size());
  std::iota(link_of_wire.begin(), link_of_wire.end(), 0);
  std::ranges::stable_sort(link_of_wire, {}, [&](std::size_t index) {
    const Link& link = scenario.network.links[index];
    return std::pair(link.to, to_fs(link.delay_ns));
  });
  first_wire.assign(all_lasers.size() + 1, 0);
  emits.assign(all_lasers.size(), 0);
  alike = links_alike(scenario.network);
  for (const std::size_t index : link_of_wire) {
    const Link& link = links[index];
    wires.push_back(
        {.lag = grid.in_units(link.delay_ns), .source = static_cast<std::int32_t>(link.from)});
    ++first_wire[link.to + 1];
    emits[link.from] = 1;
  }
  std::partial_sum(first_wire.begin(), first_wire.end(), first_wire.begin());
}

// A laser runs for as long as its light can still reach a detector by the shortest path.
void Plan::find_stops() {
  end = end_of_samples(scenario.detector, grid);
  const std::int64_t overshoot = grid.lattice() ? 0 : grid.longest_step();
  stop.assign(tap.size(), 0);
  std::priority_queue<std::pair<std::int64_t, std::size_t>> latest_first;
  for (const std::size_t laser : scenario.detector.lasers) latest_first.emplace(end, laser);
  while (!latest_first.empty()) {
    const auto [time, laser] = latest_first.top();
    latest_first.pop();
    if (time <= stop[laser]) continue;
    stop[laser] = time;
    for (std::int32_t wire = first_wire[laser]; wire < first_wire[laser + 1]; ++wire) {
      latest_first.emplace(time + overshoot - wires[wire].lag, wires[wire].source);
    }
  }
}

void Plan::size_history() {
  lead = kMostStepsOfLead * grid.longest_step();

  for (const Wire& wire : wires) {
    lead = std::min(lead, wire.lag);
    longest_lag = std::max(longest_lag, wire.lag);
  }
  const std::int64_t kept =
      std::min(longest_lag, end) + (grid.lattice() ? 1 : lead + 2 * grid.longest_step());
  history_slots = static_cast<std::int64_t>(grid.most_steps_in(kept));
  const double step_ps = static_cast<double>(grid.longest_step()) * grid.unit_fs() / 1e3;
  if (history_bytes_per_run() > kMostHistoryBytes) {
    throw InputError(
        fmt::format("the light in flight needs {:.3g} GB at a step of {:.3g} ps, and "
                    "the limit is {:g} GB; shorten network.delay_ns or use fewer lasers",
                    history_bytes_per_run() / 1e9, step_ps, kMostHistoryBytes / 1e9));
  }
  const double laser_steps = grid.most_steps_in(end) * static_cast<double>(lasers());
  if (laser_steps > kMostLaserSteps) {
    throw InputError(
        fmt::format("one run needs {:.3g} laser steps of {:.3g} ps, and the limit is "
                    "{:g}; shorten run.duration_ns",
                    laser_steps, step_ps, kMostLaserSteps));
  }
  const double samples_in_step = std::min(step_ps / 1e3 / scenario.detector.sample_ns,
                                          static_cast<double>(scenario.detector.samples));
  if (samples_in_step * taps > kMostValuesInStep) {
    throw InputError(
        fmt::format("each step would record {:.3g} values, and the limit is {:g}; "
                    "lengthen run.sample_ns or record fewer lasers",
                    samples_in_step * taps, kMostValuesInStep));
  }
  for (Wire& wire : wires) {
    wire.block_offset = wire.source - std::min(wire.lag, end) * static_cast<std::int64_t>(lasers());
  }
}

double Plan::history_bytes_per_run() const {
  const double value_bytes = scenario.solver.precision() == Precision::float32 ? 4 : 8;
  return static_cast<double>(history_slots) * static_cast<double>(lasers()) * kBlockRows *
         value_bytes;
}

Program Plan::program() const {
  const double first_reading_fs =
      (scenario.detector.start_ns - scenario.detector.sample_ns) * kFsPerNs;
  return {.lasers = static_cast<std::int32_t>(lasers()),
          .taps = taps,
          .sample_fields = sample_fields,
          .lattice = grid.lattice(),
          .noisy = scenario.solver.noise != Noise::off,
          .detuned = is_detuned(scenario.network),
          .modulation = drive_rows > 0 ? scenario.modulator.modulation : Modulation::receiver,
          .unit_ns = grid.unit_fs() / kFsPerNs,
          .history_blocks = history_slots * static_cast<std::int64_t>(lasers()),
          .longest_lag = longest_lag,
          .bridges_from = static_cast<std::int64_t>(first_reading_fs / grid.unit_fs()) -
                          (kRoundsPerDraw + 1) * grid.longest_step(),
          .first_wire = first_wire.data(),
          .wires = wires.data(),
          .stop = stop.data(),
          .tap = tap.data(),
          .emits = emits.data(),
          .alike = alike.data()};
}

}  // namespace laserchorus
