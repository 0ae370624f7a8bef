#include "laserchorus/engine/twins.hpp"

#include <algorithm>
#include <cmath>

#include "laserchorus/engine/mixing.hpp"
#include "laserchorus/engine/random.hpp"

namespace laserchorus {
namespace {

constexpr double kStartNudge = 1e-3;
// While a laser downstream leads, the displacement upstream could be rounded to nothing, and would
// never return. A few units in the last place keep it alive.
constexpr double kRevival = 3e-15;
constexpr double kLeastLitFactor = 1.05;
// The light in flight counts at about this many moments, and at four for each twin.
constexpr std::size_t kMomentsInFlight = 16;
// A displacement that the others explain to this share has nothing left but rounding.
constexpr double kLeastOwnShare = 1e-14;

/// Sizes of field and of n that matter about equally when the laser rings.
std::pair<double, double> scales_of(Laser laser) {
  laser.current_factor = std::max(laser.current_factor, kLeastLitFactor);
  return {std::abs(solitary_state(laser).field),
          std::abs(solitary_eigenvalues_per_ns(laser).second) / rate_constants(laser)[kGain]};
}

}  // namespace

Twins::Twins(const Plan& plan, Shape shape, std::span<const Run* const> runs, std::size_t twins)
    : plan_(plan),
      lanes_(shape.runs),
      twins_(twins),
      block_size_(kBlockRows * lanes_),
      part_size_((plan.grid.lattice() ? kLinkTerms : kTerms) * lanes_),
      products_(twins * twins * lanes_),
      growth_(twins * lanes_),
      mixing_(twins * twins * part_size_) {
  for (std::size_t i = 0; i <= twins; ++i) bundles_.emplace_back(plan, shape).load(runs);
  std::fill_n(original().memory().history, plan.history_slots * plan.lasers() * block_size_, 0.0);
  choose_coordinates(runs);
  list_parts();
  add_random(0, kStartNudge, false);
}

void Twins::choose_coordinates(std::span<const Run* const> runs) {
  scales_.resize(plan_.lasers() * 2 * lanes_);
  for (std::size_t lane = 0; lane < lanes_; ++lane) {
    const Scenario& scenario = *runs[std::min(lane, runs.size() - 1)]->scenario;
    seeds_.push_back(scenario.solver.seed);
    for (std::size_t j = 0; j < plan_.lasers(); ++j) {
      std::tie(scales_[2 * j * lanes_ + lane], scales_[(2 * j + 1) * lanes_ + lane]) =
          scales_of(scenario.network.lasers[j]);
    }
  }
  const auto slots = static_cast<std::size_t>(plan_.history_slots);
  const std::size_t stride = slots / std::max(kMomentsInFlight, 4 * twins_) + 1;
  const double weight = std::sqrt(static_cast<double>(stride) / static_cast<double>(slots));
  for (std::size_t j = 0; j < plan_.lasers(); ++j) {
    for (const int row : {kStateX, kStateY, kStateN}) {
      const std::size_t offset = &original().at(j, row, 0) - original().memory().groups;
      coordinates_.push_back({false, offset, (2 * j + (row == kStateN ? 1 : 0)) * lanes_, 1});
    }
    for (std::size_t slot = 0; slot < slots && plan_.emits[j] != 0; slot += stride) {
      const std::size_t block = (slot * plan_.lasers() + j) * block_size_;
      coordinates_.push_back({true, block, 2 * j * lanes_, weight});
      coordinates_.push_back({true, block + kTerms * lanes_, 2 * j * lanes_, weight});
    }
  }
}

void Twins::list_parts() {
  for (const Coordinate& coordinate : coordinates_) {
    if (!coordinate.in_history) state_parts_.push_back(coordinate.offset);
  }
  for (std::size_t block = 0; block < plan_.history_slots * plan_.lasers(); ++block) {
    if (plan_.emits[block % plan_.lasers()] == 0) continue;
    for (const std::size_t row : {0, kTerms})
      history_parts_.push_back(block * block_size_ + row * lanes_);
  }
}

double* Twins::row_of(std::size_t bundle, const Coordinate& coordinate) const {
  const Memory<double>& memory = bundles_[bundle].memory();
  return (coordinate.in_history ? memory.history : memory.groups) + coordinate.offset;
}

void Twins::add_random(std::size_t bundle, double size, bool to_history) {
  std::vector<float> draws(coordinates_.size());
  for (std::size_t lane = 0; lane < lanes_; ++lane) {
    if (lane == 0 || seeds_[lane] != seeds_[lane - 1]) fill_gaussian(seeds_[lane], bundle, draws);
    const float* draw = draws.data();
    for (const Coordinate& coordinate : coordinates_) {
      if (coordinate.in_history && !to_history) continue;
      row_of(bundle, coordinate)[lane] += size * scales_[coordinate.scale + lane] * *draw++;
    }
  }
}

void Twins::advance(const Stretch& stretch) {
  for (std::size_t i = 0; i <= (displaced_ ? twins_ : 0); ++i) bundles_[i].advance(stretch);
}

void Twins::displace() {
  for (std::size_t i = 1; i <= twins_; ++i) {
    std::copy_n(original().memory().history, plan_.history_slots * plan_.lasers() * block_size_,
                bundles_[i].memory().history);
    for (const Coordinate& coordinate : coordinates_) {
      std::copy_n(row_of(0, coordinate), lanes_, row_of(i, coordinate));
    }
    add_random(i, kDisplacement, true);
  }
  displaced_ = true;
  renormalise();
}

void Twins::find_products() {
  std::ranges::fill(products_, 0);
  std::vector<double> scaled(twins_ * lanes_);
  for (const Coordinate& coordinate : coordinates_) {
    const double* origin = row_of(0, coordinate);
    const double* scale = &scales_[coordinate.scale];
    const double weight = coordinate.weight / kDisplacement;
    for (std::size_t i = 0; i < twins_; ++i) {
      const double* twin = row_of(i + 1, coordinate);
      double* own = &scaled[i * lanes_];
      for (std::size_t lane = 0; lane < lanes_; ++lane) {
        own[lane] = weight * (twin[lane] - origin[lane]) / scale[lane];
      }
      double* sums = &products_[i * twins_ * lanes_];
      if (lanes_ == 1) {
        for (std::size_t j = 0; j <= i; ++j) sums[j] += *own * scaled[j];
        continue;
      }
      for (std::size_t j = 0; j <= i * lanes_; j += lanes_) {
        for (std::size_t lane = 0; lane < lanes_; ++lane) {
          sums[j + lane] += own[lane] * scaled[j + lane];
        }
      }
    }
  }
}

// Gram-Schmidt on the products alone: each row of `basis` mixes the twins into a unit vector. The
// twins that rounding has swallowed come last, and leave those before them untouched.
void Twins::factorise(std::size_t lane) {
  std::vector<double> basis(twins_ * twins_);
  for (std::size_t i = 0; i < twins_; ++i) {
    const auto product = [&](std::size_t j) { return products_[(i * twins_ + j) * lanes_ + lane]; };
    double* row = &basis[i * twins_];
    double squared_rest = product(i);
    row[i] = 1;
    for (std::size_t j = 0; j < i; ++j) {
      const double* earlier = &basis[j * twins_];
      double along = 0;
      for (std::size_t k = 0; k <= j; ++k) along += earlier[k] * product(k);
      for (std::size_t k = 0; k <= j; ++k) row[k] -= along * earlier[k];
      squared_rest -= along * along;
    }
    const double growth = std::sqrt(std::max(squared_rest, kLeastOwnShare * (product(i) + 1)));
    growth_[i * lanes_ + lane] = growth;
    for (std::size_t k = 0; k <= i; ++k) {
      row[k] /= growth;
      for (std::size_t place = lane; place < part_size_; place += lanes_) {
        mixing_[(i * twins_ + k) * part_size_ + place] = row[k];
      }
    }
  }
}

void Twins::recombine(double* Memory<double>::* array, std::span<const std::size_t> parts,
                      std::size_t rows) {
  std::vector<double*> twins(twins_);
  for (std::size_t i = 0; i < twins_; ++i) twins[i] = bundles_[i + 1].memory().*array;
  mix(Mixing{original().memory().*array, twins, parts, rows * lanes_, mixing_.data(), part_size_});
}

std::span<const double> Twins::renormalise() {
  find_products();
  for (std::size_t lane = 0; lane < lanes_; ++lane) factorise(lane);
  recombine(&Memory<double>::groups, state_parts_, 1);
  recombine(&Memory<double>::history, history_parts_, part_size_ / lanes_);
  for (std::size_t i = 1; i <= twins_; ++i) add_random(i, kRevival, false);
  return growth_;
}

}  // namespace laserchorus
