#include "laserchorus/recognition/correlation_rule.hpp"

#include <algorithm>

#include "laserchorus/engine/parallel.hpp"

namespace laserchorus {
namespace {

constexpr std::size_t kReferencesAtOnce = 2048;
/// Of the best match's shortfall from a perfect correlation to that of its nearest rival.
constexpr float kConfidentShortfall = 0.9F;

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

/// Black, grey and white images: rivals of every class.
Images featureless_like(const Images& images) {
  Images flat{images.height, images.width};
  for (const float level : {0.0F, 0.125F, 0.25F, 0.375F, 0.5F, 0.75F, 1.0F}) {
    flat.pixels.insert(flat.pixels.end(), images.area(), level);
  }
  return flat;
}

Matrix best_of_each_class(const Templates& templates, std::size_t class_count,
                          const Matrix& signatures) {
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

}  // namespace

void CorrelationRule::prepare(Matrix& signatures) const {
  parallel_ranges(signatures.rows, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) {
      if (on_ranks_) replace_by_ranks(signatures[row]);
      standardise(signatures[row]);
    }
  });
}

Templates CorrelationRule::learn(const Enrolment& enrolment, const Progress& progress) const {
  const SignatureMeter& meter = enrolment.meter;
  Templates templates{
      .vectors = meter.measure_all(enrolment.images, Role::reference, progress),
      .classes = enrolment.classes,
      .landmarks = meter.measure_all(featureless_like(enrolment.images), Role::reference)};
  prepare(templates.vectors);
  prepare(templates.landmarks);
  return templates;
}

Verdicts CorrelationRule::judge(const Templates& templates, std::size_t class_count,
                                Matrix signatures) const {
  prepare(signatures);
  Verdicts verdicts = rank_classes(best_of_each_class(templates, class_count, signatures));
  for (std::size_t row = 0; row < signatures.rows; ++row) {
    Match& match = verdicts.matches[row];
    float rival = class_count > 1 ? match.runner_up_score : 0;
    for (std::size_t flat = 0; flat < templates.landmarks.rows; ++flat) {
      rival = std::max(rival, dot(signatures[row], templates.landmarks[flat]));
    }
    match.confident = 1 - match.score < kConfidentShortfall * (1 - rival);
  }
  return verdicts;
}

}  // namespace laserchorus
