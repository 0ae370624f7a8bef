#include "laserchorus/recognition/ridge_rule.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "laserchorus/engine/parallel.hpp"
#include "laserchorus/error.hpp"
#include "laserchorus/recognition/least_squares.hpp"
#include "laserchorus/recognition/raster.hpp"
#include "laserchorus/recognition/refinement.hpp"

namespace laserchorus {
namespace {

constexpr std::size_t kLongestFittedSignature = 16384;
constexpr std::size_t kExamplesAtOnce = 3072;
/// The first wins a tie, as when nothing could be held back.
constexpr std::array kPenalties = {1e-1, 1.0, 1e-2, 1e-3, 1e-4};
constexpr float kConfidentLead = 0.2F;

std::vector<std::uint32_t> classes_of_examples(const Enrolment& enrolment,
                                               std::span<const Example> examples) {
  std::vector<std::uint32_t> classes;
  for (const Example example : examples) classes.push_back(enrolment.classes[example.reference]);
  return classes;
}

double squared_error(const Readout& readout, const Matrix& signatures,
                     std::span<const std::uint32_t> classes) {
  Matrix errors = readout.scores(signatures);
  double sum = 0;
  for (std::size_t row = 0; row < errors.rows; ++row) {
    errors[row][classes[row]] -= 1;
    sum += dot(errors[row], errors[row]);
  }
  return sum;
}

double best_penalty(const LeastSquares& fit, const Matrix& held_back,
                    std::span<const std::uint32_t> classes) {
  std::array<double, kPenalties.size()> errors{};
  parallel_ranges(errors.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const std::optional<Readout> readout = fit.solve(kPenalties.at(i));
      errors.at(i) = readout ? squared_error(*readout, held_back, classes) : HUGE_VAL;
    }
  });
  return kPenalties.at(std::ranges::min_element(errors) - errors.begin());
}

/// For each class, a little under the correlation with its landmark that nearly all examples reach.
std::vector<float> least_likeness_of(const Matrix& landmarks, Matrix held_back,
                                     std::span<const std::uint32_t> classes) {
  constexpr float kAllowance = 0.9F;
  constexpr float kAboveChance = 0.2F;
  std::vector<std::vector<float>> likenesses(landmarks.rows);
  for (std::size_t row = 0; row < held_back.rows; ++row) {
    standardise(held_back[row]);
    likenesses[classes[row]].push_back(dot(held_back[row], landmarks[classes[row]]));
  }
  std::vector<float> least;
  for (const std::vector<float>& of_class : likenesses) {
    const float usual = of_class.empty() ? 0 : quantile(of_class, 0.01);
    least.push_back(std::max(kAllowance * usual, kAboveChance));
  }
  return least;
}

void check_fitted_length(std::size_t length) {
  if (length <= kLongestFittedSignature) return;
  throw InputError(
      fmt::format("decision.rule = ridge takes signatures of up to {} values, but these have {}; "
                  "use smaller images, the patches encoder, or fewer signature.samples, "
                  "signature.cells or signature.mixtures",
                  kLongestFittedSignature, length));
}

}  // namespace

RidgeRule::RidgeRule(const Settings& settings)
    : copying_(settings), penalty_(settings.number("decision.regularisation")) {}

Templates RidgeRule::learn(const Enrolment& enrolment, const Progress& progress) const {
  check_fitted_length(enrolment.meter.length());
  const auto [fitted, held_back, refining] = split_examples(enrolment, copying_);
  const auto total = static_cast<double>(fitted.size() + held_back.size() + refining.size());
  double done = 0;
  const auto measure = [&](std::span<const Example> examples) {
    const double from = std::exchange(done, done + static_cast<double>(examples.size()) / total);
    return measure_examples(enrolment, copying_, examples,
                            part_of(progress, from, std::min(done, 1.0)));
  };

  const auto feed = [&](auto& learner, std::span<const Example> left) {
    while (!left.empty()) {
      const std::span<const Example> block = left.first(std::min(kExamplesAtOnce, left.size()));
      learner.add(measure(block), classes_of_examples(enrolment, block));
      left = left.subspan(block.size());
    }
  };

  LeastSquares fit(enrolment.meter.length(), enrolment.class_count);
  feed(fit, fitted);
  Matrix held_signatures = measure(held_back);
  const std::vector<std::uint32_t> held_classes = classes_of_examples(enrolment, held_back);
  const double penalty = penalty_ > 0 ? penalty_ : best_penalty(fit, held_signatures, held_classes);
  fit.add(held_signatures, held_classes);
  std::optional<Readout> readout = fit.solve(penalty);
  if (!readout) {
    throw InputError(fmt::format(
        "a decision.regularisation of {:g} is too small for these images; set a larger one",
        penalty));
  }

  if (!refining.empty()) {
    Refinement refinement(fit, *readout);
    feed(refinement, refining);
    readout = refinement.readout();
  }

  Templates templates{.vectors = std::move(readout->weights),
                      .classes = std::vector<std::uint32_t>(enrolment.class_count),
                      .landmarks = fit.class_means(),
                      .offsets = std::move(readout->offsets)};
  std::iota(templates.classes.begin(), templates.classes.end(), 0);
  for (const std::uint32_t index : templates.classes) standardise(templates.landmarks[index]);
  templates.least_likeness =
      least_likeness_of(templates.landmarks, std::move(held_signatures), held_classes);
  return templates;
}

bool RidgeRule::can_use(const Templates& templates, std::size_t class_count) const {
  return templates.vectors.rows == class_count && templates.landmarks.rows == class_count &&
         templates.offsets.size() == class_count && templates.least_likeness.size() == class_count;
}

Verdicts RidgeRule::judge(const Templates& templates, std::size_t class_count,
                          Matrix signatures) const {
  Verdicts verdicts = rank_classes(read_out(signatures, templates.vectors, templates.offsets));
  for (std::size_t row = 0; row < signatures.rows; ++row) {
    Match& match = verdicts.matches[row];
    standardise(signatures[row]);
    const float likeness = dot(signatures[row], templates.landmarks[match.best]);
    match.confident = likeness >= templates.least_likeness[match.best] &&
                      (class_count == 1 || match.score - match.runner_up_score >= kConfidentLead);
  }
  return verdicts;
}

}  // namespace laserchorus
