#include "laserchorus/recognition/correlation_rule.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "laserchorus/engine/parallel.hpp"

namespace laserchorus {
namespace {

constexpr std::size_t kReferencesAtOnce = 2048;

/// Equal values share the mean of their ranks.
void replace_by_ranks(std::span<float> values) {
  std::vector<std::pair<float, std::size_t>> sorted;
  sorted.reserve(values.size());
  for (const float value : values) sorted.emplace_back(value, sorted.size());
  std::ranges::sort(sorted);
  for (std::size_t first = 0, end = 0; first < sorted.size(); first = end) {
    for (++end; end < sorted.size() && sorted[end].first == sorted[first].first;) ++end;
    for (std::size_t i = first; i < end; ++i) {
      values[sorted[i].second] = static_cast<float>(first + end - 1) / 2;
    }
  }
}

}  // namespace

void CorrelationRule::standardise(std::span<float> signature) const {
  if (on_ranks_) replace_by_ranks(signature);
  const double mean = std::accumulate(signature.begin(), signature.end(), 0.0) /
                      static_cast<double>(signature.size());
  double squares = 0;
  for (const float value : signature) squares += (value - mean) * (value - mean);
  const double scale = squares > 0 ? 1 / std::sqrt(squares) : 0;
  for (float& value : signature) value = static_cast<float>((value - mean) * scale);
}

Templates CorrelationRule::learn(const Enrolment& enrolment, const Progress& progress) const {
  Matrix references = enrolment.meter.measure_all(enrolment.images, Role::reference, progress);
  parallel_ranges(references.rows, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) standardise(references[row]);
  });
  return {std::move(references), enrolment.classes};
}

Matrix CorrelationRule::score(const Templates& templates, std::size_t class_count,
                              Matrix signatures) const {
  for (std::size_t row = 0; row < signatures.rows; ++row) standardise(signatures[row]);
  Matrix scores{signatures.rows, class_count};
  std::ranges::fill(scores.values, -1.0F);
  for (std::size_t first = 0; first < templates.vectors.rows; first += kReferencesAtOnce) {
    const std::size_t count = std::min(kReferencesAtOnce, templates.vectors.rows - first);
    const Matrix correlations = dot_products(signatures, templates.vectors, first, count);
    for (std::size_t row = 0; row < signatures.rows; ++row) {
      for (std::size_t i = 0; i < count; ++i) {
        float& best = scores[row][templates.classes[first + i]];
        best = std::max(best, correlations[row][i]);
      }
    }
  }
  for (float& score : scores.values) score = std::min(score, 1.0F);
  return scores;
}

}  // namespace laserchorus
