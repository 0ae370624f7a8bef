#include "laserchorus/engine/bundle.hpp"

#include <algorithm>
#include <cmath>
#include <new>

#include "laserchorus/engine/cpu_kernel.hpp"

namespace laserchorus {
namespace {

constexpr std::align_val_t kCacheLine{64};

}  // namespace

template <class T>
void Bundle<T>::Free::operator()(void* block) const {
  ::operator delete(block, kCacheLine);
}

template <class T>
template <class Value>
Value* Bundle<T>::allocate(std::size_t count, bool zeroed) {
  blocks_.emplace_back().reset(::operator new(count * sizeof(Value), kCacheLine));
  auto* values = static_cast<Value*>(blocks_.back().get());
  if (zeroed) std::fill_n(values, count, Value{});
  return values;
}

template <class T>
Bundle<T>::Bundle(const Plan& plan, Shape shape, bool with_history)
    : plan_(plan),
      wiring_(plan.program()),
      shape_(shape),
      loaded_(shape.runs),
      start_carriers_(plan.lasers() * shape.runs) {
  const std::size_t runs = shape.runs;
  const std::size_t groups = (plan.lasers() - 1) / shape.lasers_per_group + 1;
  const std::size_t lanes = groups * shape.width();
  const std::size_t row_size = plan.lasers() * runs;
  memory_.groups = allocate<T>(lanes * kGroupRows, true);
  memory_.random = allocate<std::uint32_t>(lanes * kRandomRows, true);
  memory_.weights = allocate<T>(plan.wires.size() * 2 * runs, false);
  memory_.drive = allocate<T>((plan.drive_rows + 1) * row_size, false);
  std::fill_n(memory_.drive + plan.drive_rows * row_size, row_size, T{1});
  memory_.scratch = allocate<T>(shape.scratch_size(), true);
  if (with_history)
    memory_.history = allocate<T>(plan.history_slots * kBlockRows * row_size, false);
}

template <class T>
void Bundle<T>::load(std::span<const Run* const> runs) {
  for (int run = 0; run < shape_.runs; ++run) {
    const Run& source = *runs[std::min<std::size_t>(run, runs.size() - 1)];
    if (loaded_[run] != source.scenario) load_parameters(*source.scenario, run);
    loaded_[run] = source.scenario;
    load_start(source, run);
  }
}

template <class T>
void Bundle<T>::load_parameters(const Scenario& scenario, int run) {
  const auto& [lasers, links] = scenario.network;
  for (std::size_t j = 0; j < lasers.size(); ++j) {
    const Laser& laser = lasers[j];
    const auto constants = rate_constants(laser);
    for (int row = 0; row < kRateConstants; ++row) at(j, row, run) = static_cast<T>(constants[row]);
    const LaserState prepared = start_state(laser);
    at(j, kPreparedX, run) = static_cast<T>(prepared.field.real());
    at(j, kPreparedY, run) = static_cast<T>(prepared.field.imag());
    at(j, kDetuning, run) = static_cast<T>(laser.detuning_rad_per_ns());
    start_carriers_[j * shape_.runs + run] =
        static_cast<T>((prepared.carriers - laser.threshold_carriers()) / kCarriersPerUnit);
  }
  for (std::size_t wire = 0; wire < links.size(); ++wire) {
    const Link& link = links[plan_.link_of_wire[wire]];
    std::complex<double> weight = link_weight(link, lasers[link.to]);
std::complex<double> shared = 1;
if (plan_.alike[link.to] != 0) std::swap(weight, shared);
at(link.to, kSharedWeightX, run) = static_cast<T>(shared.real());
at(link.to, kSharedWeightY, run) = static_cast<T>(shared.imag());
    memory_.weights[2 * wire * shape_.runs + run] = static_cast<T>(weight.real());
    memory_.weights[(2 * wire + 1) * shape_.runs + run] = static_cast<T>(weight.imag());
  }
}

template <class T>
void Bundle<T>::load_start(const Run& source, int run) {
  const Solver& solver = source.scenario->solver;
  const std::uint64_t key = solver.noise == Noise::shared ? 0 : source.noise_key;
  const std::ptrdiff_t width = shape_.width();
  for (std::size_t j = 0; j < plan_.lasers(); ++j) {
    T* rows = &at(j, 0, run);
    rows[kStateX * width] = rows[kPreparedX * width];
    rows[kStateY * width] = rows[kPreparedY * width];
    rows[kStateN * width] = start_carriers_[j * shape_.runs + run];
    rows[kWorstTerm * width] = 0;
    std::uint32_t* words = memory_.random + shape_.place(static_cast<int>(j), kRandomRows) + run;
    for (const std::uint64_t word : {solver.seed, solver.seed >> 32, key, key >> 32, j}) {
      *words = static_cast<std::uint32_t>(word);
      words += width;
    }
  }
  const Modulator modulator = source.scenario->modulator;
  for (std::size_t i = 0; i < source.drive.size(); ++i) {
    memory_.drive[i * shape_.runs + run] = static_cast<T>(modulator.weight(source.drive[i]));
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
  const std::ptrdiff_t width = shape_.width();
  bool sound = true;
  for (std::size_t j = 0; j < plan_.lasers(); ++j) {
    const T* rows = &at(j, 0, run);
    sound &= std::isfinite(rows[kStateX * width] + rows[kStateY * width] + rows[kStateN * width]) &&
             rows[kWorstTerm * width] <= largest_last_term * largest_last_term;
  }
  return sound;
}

template class Bundle<float>;
template class Bundle<double>;

}  // namespace laserchorus
