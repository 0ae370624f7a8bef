#include "laserchorus/engine/bundle.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "laserchorus/engine/cpu_kernel.hpp"

namespace laserchorus {

// Aligned by hand: glibc 2.36 never reuses an aligned block, so each would be faulted in afresh.
template <class T>
template <class Value>
Value* Bundle<T>::allocate(std::size_t count, bool zeroed) {
  constexpr std::size_t kCacheLine = 64;
  const std::size_t bytes = count * sizeof(Value);
  std::size_t room = bytes + kCacheLine;
  void* block = blocks_.emplace_back(std::make_unique_for_overwrite<std::byte[]>(room)).get();
  auto* values = static_cast<Value*>(std::align(kCacheLine, bytes, block, room));
  if (zeroed) std::fill_n(values, count, Value{});
  return values;
}

template <class T>
Bundle<T>::Bundle(const Plan& plan, Shape shape, bool with_history)
    : plan_(plan), wiring_(plan.program()), shape_(shape), loaded_(shape.runs) {
  for (int j = 0; j < static_cast<int>(plan.lasers()); ++j) {
    places_.push_back(shape.place(j, kGroupRows));
    random_places_.push_back(shape.place(j, kRandomRows));
  }
  const std::size_t runs = shape.runs;
  const std::size_t groups = (plan.lasers() - 1) / shape.lasers_per_group + 1;
  const std::size_t lanes = groups * shape.width();
  const std::size_t row_size = plan.lasers() * runs;
  start_.resize(lanes * kGroupRows);
  memory_.groups = allocate<T>(start_.size(), false);
  memory_.random = allocate<std::uint32_t>(lanes * kRandomRows, true);
  memory_.weights = allocate<T>(plan.wires.size() * 2 * runs, false);
  memory_.drive = allocate<T>((plan.drive_rows + 1) * row_size, false);
  std::fill_n(memory_.drive + plan.drive_rows * row_size, row_size, T{1});
  memory_.scratch = allocate<T>(shape.scratch_size(), true);
  if (with_history) {
    memory_.history = allocate<T>(plan.history_slots * kBlockRows * row_size, false);
  }
}

template <class T>
void Bundle<T>::load(std::span<const Run* const> runs) {
  const auto run_in = [&](int lane) { return runs[std::min<std::size_t>(lane, runs.size() - 1)]; };
  for (int first = 0, end = 0; first < shape_.runs; first = end) {
    const Scenario* scenario = run_in(first)->scenario;
    bool loaded = true;
    for (; end < shape_.runs && run_in(end)->scenario == scenario; ++end) {
      loaded &= std::exchange(loaded_[end], scenario) == scenario;
    }
    if (!loaded) load_parameters(*scenario, first, end - first);
  }
  std::ranges::copy(start_, memory_.groups);
  for (int lane = 0; lane < shape_.runs; ++lane) load_run(*run_in(lane), lane);
}

template <class T>
void Bundle<T>::load_parameters(const Scenario& scenario, int first, int count) {
  const auto& [lasers, links] = scenario.network;
  const std::ptrdiff_t width = shape_.width();
  const auto set = [&](std::size_t laser, int row, double value) {
    std::fill_n(&start_[places_[laser] + row * width + first], count, static_cast<T>(value));
  };
  const std::uint64_t seed = scenario.solver.seed;
  for (std::size_t j = 0; j < lasers.size(); ++j) {
    const Laser& laser = lasers[j];
    const auto constants = rate_constants(laser);
    for (int row = 0; row < kRateConstants; ++row) set(j, row, constants[row]);
    const LaserState prepared = start_state(laser);
    for (const int row : {kPreparedX, kStateX}) set(j, row, prepared.field.real());
    for (const int row : {kPreparedY, kStateY}) set(j, row, prepared.field.imag());
    set(j, kStateN, (prepared.carriers - laser.threshold_carriers()) / kCarriersPerUnit);
    set(j, kDetuning, laser.detuning_rad_per_ns());
    std::uint32_t* words = memory_.random + random_places_[j] + first;
    std::fill_n(words + kKey * width, count, static_cast<std::uint32_t>(seed));
    std::fill_n(words + (kKey + 1) * width, count, static_cast<std::uint32_t>(seed >> 32));
    std::fill_n(words + kLaser * width, count, static_cast<std::uint32_t>(j));
  }
  std::vector<std::complex<double>> openings(lasers.size());
  for (std::size_t wire = 0; wire < links.size(); ++wire) {
    const Link& link = links[plan_.link_of_wire[wire]];
    std::complex<double> weight = link_weight(link, lasers[link.to]);
    std::complex<double> shared = 1;
    if (plan_.alike[link.to] != 0) std::swap(weight, shared);
    set(link.to, kSharedWeightX, shared.real());
    set(link.to, kSharedWeightY, shared.imag());
    openings[link.to] += weight * start_state(lasers[link.from]).field;
    set(link.to, kOpeningX, openings[link.to].real());
    set(link.to, kOpeningY, openings[link.to].imag());
    T* weights = memory_.weights + 2 * wire * shape_.runs + first;
    std::fill_n(weights, count, static_cast<T>(weight.real()));
    std::fill_n(weights + shape_.runs, count, static_cast<T>(weight.imag()));
  }
}

template <class T>
void Bundle<T>::load_run(const Run& run, int lane) {
  const std::uint64_t key = run.scenario->solver.noise == Noise::shared ? 0 : run.noise_key;
  const std::ptrdiff_t width = shape_.width();
  std::uint32_t* keys = memory_.random + (kKey + 2) * width + lane;
  for (const std::int64_t place : random_places_) {
    keys[place] = static_cast<std::uint32_t>(key);
    keys[place + width] = static_cast<std::uint32_t>(key >> 32);
  }
  const Modulator modulator = run.scenario->modulator;
  const std::ptrdiff_t runs = shape_.runs;
  T* weight = memory_.drive + lane;
  for (const double value : run.drive) {
    *weight = static_cast<T>(modulator.weight(value));
    weight += runs;
  }
}

template <class T>
void Bundle<T>::clear_samples(const Stretch& stretch) {
  const std::size_t size = stretch.touched_samples * plan_.taps * plan_.sample_fields * shape_.runs;
  if (size > sample_room_) {
    if (sample_room_ > 0) blocks_.pop_back();
    sample_room_ = size;
    memory_.samples = allocate<T>(size, false);
  }
  std::fill_n(memory_.samples, size, T{});
}

template <class T>
void Bundle<T>::advance(const Stretch& stretch) {
  clear_samples(stretch);
  run_on_cpu(stretch.in(wiring_), shape_, memory_);
}

template <class T>
bool Bundle<T>::is_sound(int run, double largest_last_term) const {
  T worst = 0;
  for (const std::int64_t place : places_) {
    worst = worse_term(worst, memory_.groups + place + run, shape_.width());
  }
  return worst <= largest_last_term * largest_last_term;
}

template class Bundle<float>;
template class Bundle<double>;

}  // namespace laserchorus
