#include "laserchorus/engine/gpu/fleet.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "laserchorus/engine/parallel.hpp"
#include "laserchorus/error.hpp"

namespace laserchorus {
namespace {

constexpr std::size_t kWarpLanes = kWarpShape.runs;
// Enough to fill a large card twice over.
constexpr double kMostBundlesInFleet = 4096;
constexpr double kShareOfCard = 0.5;
// What a thread stages on the host for one fleet.
constexpr double kMostStagedBytes = 2.5e8;

BundleStrides strides_of(const Plan& plan) {
  const std::size_t row = plan.lasers() * kWarpLanes;
  return {.groups = kGroupRows * row,
          .random = kRandomRows * row,
          .weights = 2 * plan.wires.size() * kWarpLanes,
          .drive = (plan.drive_rows + 1) * row,
          .history = plan.history_slots * kBlockRows * row};
}

}  // namespace

std::size_t runs_in_fleet(const Plan& plan) {
  const BundleStrides strides = strides_of(plan);
  const std::size_t samples =
      std::min(plan.scenario.detector.samples * plan.taps, Stretch::kMostValues);
  const double value_bytes = plan.scenario.solver.precision() == Precision::float32 ? 4 : 8;
  const double staged =
      value_bytes * static_cast<double>(strides.groups + strides.random + strides.weights +
                                        strides.drive + samples * plan.sample_fields * kWarpLanes);
  const double bytes = staged + value_bytes * static_cast<double>(strides.history);
  const double room = kShareOfCard * static_cast<double>(open_card()->total_bytes()) /
                      static_cast<double>(thread_count());
  if (bytes > room) {
    throw InputError(
        fmt::format("{} runs of this network need {:.3g} GB of the GPU, and each thread "
                    "has {:.3g} GB; use fewer --threads, or --device cpu",
                    kWarpLanes, bytes / 1e9, room / 1e9));
  }
  const double bundles =
      std::min({room / bytes, kMostStagedBytes / staged + 1, kMostBundlesInFleet});
  return static_cast<std::size_t>(bundles) * kWarpLanes;
}

template <class T>
template <class Value>
Value* Fleet<T>::allocate(std::size_t count, std::vector<Block>& owner) {
  count = std::max(count, kWarpLanes);  // Every thread adds its lane to the address, used or not.
  Block& block = owner.emplace_back(nullptr, [this](void* memory) { card_->release(memory); });
  block.reset(card_->allocate(count * sizeof(Value)));
  return static_cast<Value*>(block.get());
}

// CUDA has taken its copy of pageable memory by the time that it returns.
template <class T>
template <class Value>
Value* Fleet<T>::upload(const std::vector<Value>& values, std::vector<Block>& owner) {
  auto* copy = allocate<Value>(values.size(), owner);
  if (!values.empty()) card_->copy(copy, values.data(), values.size() * sizeof(Value));
  return copy;
}

template <class T>
Fleet<T>::Fleet(const Plan& plan, Shape shape)
    : plan_(plan), packer_(plan, shape, false), card_(open_card()) {
  Program& program = launch_.program = plan.program();
  program.first_wire = upload(plan.first_wire, wiring_);
  program.wires = upload(plan.wires, wiring_);
  program.stop = upload(plan.stop, wiring_);
  program.tap = upload(plan.tap, wiring_);
  program.emits = upload(plan.emits, wiring_);
  program.alike = upload(plan.alike, wiring_);
  launch_.strides = strides_of(plan);
}

template <class T>
void Fleet<T>::load(std::span<const Run* const> runs) {
  const BundleStrides& strides = launch_.strides;
  const std::size_t bundles = launch_.bundles = (runs.size() - 1) / kWarpLanes + 1;
  std::vector<T> groups(bundles * strides.groups);
  std::vector<std::uint32_t> random(bundles * strides.random);
  std::vector<T> weights(bundles * strides.weights);
  std::vector<T> drive(bundles * strides.drive);
  for (std::size_t i = 0; i < bundles; ++i) {
    packer_.load(runs.subspan(i * kWarpLanes, std::min(kWarpLanes, runs.size() - i * kWarpLanes)));
    const Memory<T>& packed = packer_.memory();
    std::copy_n(packed.groups, strides.groups, groups.data() + i * strides.groups);
    std::copy_n(packed.random, strides.random, random.data() + i * strides.random);
    std::copy_n(packed.weights, strides.weights, weights.data() + i * strides.weights);
    std::copy_n(packed.drive, strides.drive, drive.data() + i * strides.drive);
  }
  loaded_.clear();
  launch_.first = {.groups = upload(groups, loaded_),
                   .random = upload(random, loaded_),
                   .weights = upload(weights, loaded_),
                   .drive = upload(drive, loaded_),
                   .history = allocate<T>(bundles * strides.history, loaded_)};
  worst_terms_.resize(bundles * kWarpLanes);
  launch_.worst_terms = allocate<T>(worst_terms_.size(), loaded_);
}

template <class T>
void Fleet<T>::advance(const Stretch& stretch) {
  std::vector<Block> blocks;
  Program& program = launch_.program = stretch.in(launch_.program);
  program.steps = upload(stretch.steps, blocks);
  program.pieces = upload(stretch.pieces, blocks);
  program.readings = upload(stretch.readings, blocks);
  launch_.strides.samples = stretch.touched_samples * plan_.taps * plan_.sample_fields * kWarpLanes;
  samples_.resize(std::max(launch_.bundles * launch_.strides.samples, kWarpLanes));
  launch_.first.samples = allocate<T>(samples_.size(), blocks);
  card_->zero(launch_.first.samples, samples_.size() * sizeof(T));
  card_->run(launch_);
  card_->copy(samples_.data(), launch_.first.samples, samples_.size() * sizeof(T));
  card_->copy(worst_terms_.data(), launch_.worst_terms, worst_terms_.size() * sizeof(T));
  card_->wait();
}

template <class T>
bool Fleet<T>::is_sound(int run, double largest_last_term) const {
  return worst_terms_[run] <= largest_last_term * largest_last_term;
}

template <class T>
const T* Fleet<T>::samples_of(std::size_t run) const {
  return &samples_[run / kWarpLanes * launch_.strides.samples + run % kWarpLanes];
}

template class Fleet<float>;
template class Fleet<double>;

}  // namespace laserchorus
