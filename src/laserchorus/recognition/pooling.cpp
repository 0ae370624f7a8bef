#include "laserchorus/recognition/pooling.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "laserchorus/engine/random.hpp"
#include "laserchorus/recognition/patch_encoder.hpp"

namespace laserchorus {
namespace {

constexpr std::size_t kMasksInCell = PatchEncoder::kMasks;

/// Each value must give exactly one reading, in the same order.
void check_one_reading_each(const Settings& settings) {
  if (settings.word("encoder.presentation") != "per-row") {
    settings.refuse("encoder.presentation", "must be per-row for the patches encoder");
  }
  if (settings.flag("encoder.multiplexed")) {
    settings.refuse("encoder.multiplexed", "must be false for the patches encoder");
  }
  if (settings.integer("signature.samples") != 1) {
    settings.refuse("signature.samples", "must be 1 for the patches encoder");
  }
  const std::vector<std::size_t> read = settings.laser_indices("signature.lasers");
  if (!read.empty() && read != driven_lasers(settings)) {
    settings.refuse("signature.lasers",
                    "must list the driven lasers for the patches encoder; or leave it out");
  }
}

float bell_at(float distance, float width) {
  return std::exp(-distance * distance / (2 * width * width));
}

Matrix cell_windows(std::size_t cells, std::size_t frame) {
  Matrix windows{cells, frame};
  const float pitch = static_cast<float>(frame) / static_cast<float>(cells);
  for (std::size_t cell = 0; cell < cells; ++cell) {
    const std::span<float> window = windows[cell];
    const float centre = (static_cast<float>(cell) + 0.5F) * pitch - 0.5F;
    for (std::size_t i = 0; i < frame; ++i) {
      const float distance = static_cast<float>(i) - centre;
      window[i] = std::abs(distance) < 3 * pitch ? bell_at(distance, pitch / 2) : 0;
    }
    const float total = std::reduce(window.begin(), window.end());
    for (float& weight : window) weight /= total;
  }
  return windows;
}

/// Gaussian weights round a random spot. They sum to 0 in each cell, so that they sense which
/// masks answered there, and their mean square is 1.
void draw_mixture(std::uint64_t seed, std::uint64_t index, std::size_t cells,
                  std::span<float> weights) {
  std::array<std::uint32_t, 2> spot{};
  fill_random_words(seed, mix_key(index, 0), spot);
  fill_gaussian(seed, mix_key(index, 1), weights);
  const auto nearness = [&](std::size_t cell, std::uint32_t word) {
    const float place = (static_cast<float>(cell) + 0.5F) / static_cast<float>(cells);
    return bell_at(place - (1 + 4 * static_cast<float>(word) * 0x1p-32F) / 6, 0.22F);
  };
  for (std::size_t cell = 0; cell < cells * cells; ++cell) {
    const std::span<float> of_cell = weights.subspan(cell * kMasksInCell, kMasksInCell);
    const float mean = std::reduce(of_cell.begin(), of_cell.end()) / kMasksInCell;
    const float envelope = nearness(cell / cells, spot[0]) * nearness(cell % cells, spot[1]);
    for (float& weight : of_cell) weight = (weight - mean) * envelope;
  }
  const float scale = std::sqrt(static_cast<float>(weights.size()) / dot(weights, weights));
  for (float& weight : weights) weight *= scale;
}

Matrix random_mixtures(const Settings& settings) {
  const std::size_t cells = settings.integer("signature.cells");
  const std::uint64_t seed = settings.integer("signature.mixture_seed");
  Matrix mixtures{settings.integer("signature.mixtures"), cells * cells * kMasksInCell};
  for (std::size_t i = 0; i < mixtures.rows; ++i) draw_mixture(seed, i, cells, mixtures[i]);
  return mixtures;
}

/// A square root that is straight near 0, where it would otherwise magnify spontaneous emission.
float soft_root(float change) {
  constexpr float kKnee = 0.005F;
  return std::copysign(std::sqrt(std::abs(change) + kKnee) - std::sqrt(kKnee), change);
}

}  // namespace

Pooling::Pooling(const Settings& settings, Control control)
    : frame_(settings.integer("encoder.frame")),
      windows_(cell_windows(settings.integer("signature.cells"), frame_)),
      mixtures_(random_mixtures(settings)),
      layout_(settings, settings.number("signature.mixture_gain")) {
  check_one_reading_each(settings);
  if (mixtures_.rows > 0) bank_.emplace(settings, layout_.rows_for(mixtures_.rows), control);
}

void Pooling::pool(std::span<const float> changes, std::span<float> pooled) const {
  const Matrix bands = product(windows_, changes.first(frame_ * frame_ * kMasksInCell));
  auto next = pooled.begin();
  for (std::size_t band = 0; band < bands.rows; ++band) {
    next = std::ranges::transform(product(windows_, bands[band]).values, next, soft_root).out;
  }
  // A blank image is not stretched to the length of a real one, which is about 2.
  standardise(pooled, 0.3);
}

Matrix Pooling::with_mixtures(Matrix pooled, std::span<const std::uint64_t> keys) const {
  if (!bank_) return pooled;
  const Matrix mixed = dot_products(pooled, mixtures_, 0, mixtures_.rows);
  const std::size_t drive_count = bank_->drive_count();
  std::vector<double> drives(keys.size() * drive_count);
  std::vector<std::uint64_t> second_keys;
  for (std::size_t image = 0; image < keys.size(); ++image) {
    layout_.deal(mixed[image], std::span(drives).subspan(image * drive_count, drive_count));
    second_keys.push_back(mix_key(0, keys[image]));
  }
  const Matrix changes = bank_->read_changes(drives, second_keys);

  // This makes a cell vary about as much as a second reading does.
  constexpr float kCellWeight = 3;
  Matrix signatures{keys.size(), length()};
  for (float& value : pooled.values) value *= kCellWeight;
  for (std::size_t image = 0; image < keys.size(); ++image) {
    const auto rest = std::ranges::copy(pooled[image], signatures[image].begin()).out;
    std::ranges::copy(changes[image].first(mixtures_.rows), rest);
  }
  return signatures;
}

}  // namespace laserchorus
