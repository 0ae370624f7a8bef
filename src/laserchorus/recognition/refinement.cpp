#include "laserchorus/recognition/refinement.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace laserchorus {
namespace {

// Chosen on a split of MNIST's training set.
constexpr double kPenalty = 0.4;
constexpr float kSharpness = 12;  // From a score to the logarithm of a probability.
constexpr float kRatePerExample = 6e-5F;

/// For each class, a row of what each example's probability lacks.
Matrix shortfalls(Matrix scores, std::span<const std::uint32_t> classes) {
  Matrix lacking{scores.columns, scores.rows};
  for (std::size_t example = 0; example < scores.rows; ++example) {
    const std::span<float> odds = scores[example];
    const float best = std::ranges::max(odds);
    for (float& value : odds) value = std::exp(kSharpness * (value - best));
    const float total = std::reduce(odds.begin(), odds.end());
    for (std::size_t index = 0; index < odds.size(); ++index) {
      lacking[index][example] = (index == classes[example] ? 1.0F : 0.0F) - odds[index] / total;
    }
  }
  return lacking;
}

void move_towards(std::span<float> values, std::span<const float> targets, float share) {
  for (std::size_t i = 0; i < values.size(); ++i) values[i] += share * (targets[i] - values[i]);
}

}  // namespace

Refinement::Refinement(const LeastSquares& fit, Readout start)
    : factor_(fit.factor(kPenalty).value()),
      mean_(fit.mean()),
      count_(fit.count()),
      latest_(std::move(start)),
      average_(latest_) {}

void Refinement::add(const Matrix& signatures, std::span<const std::uint32_t> classes) {
  const Matrix lacking = shortfalls(latest_.scores(signatures), classes);
  Matrix steps = product(lacking, signatures.values);
  for (std::size_t index = 0; index < steps.rows; ++index) {
    const float total = std::reduce(lacking[index].begin(), lacking[index].end());
    for (std::size_t i = 0; i < steps.columns; ++i) {
      steps[index][i] = static_cast<float>(count_ * (steps[index][i] - total * mean_[i]));
    }
    latest_.offsets[index] += kRatePerExample * total;
  }
  solve_with(factor_, steps);
  for (std::size_t index = 0; index < steps.rows; ++index) {
    double at_mean = 0;
    for (std::size_t i = 0; i < steps.columns; ++i) {
      latest_.weights[index][i] += kRatePerExample * steps[index][i];
      at_mean += steps[index][i] * mean_[i];
    }
    latest_.offsets[index] -= static_cast<float>(kRatePerExample * at_mean);
  }
  const float share = 2 / (++steps_ + 1);
  move_towards(average_.weights.values, latest_.weights.values, share);
  move_towards(average_.offsets, latest_.offsets, share);
}

}  // namespace laserchorus
