#include "laserchorus/recognition/recogniser.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "laserchorus/engine/parallel.hpp"
#include "laserchorus/error.hpp"

namespace laserchorus {
namespace {

Match match_of(std::span<const float> scores) {
  const auto best = static_cast<std::uint32_t>(std::ranges::max_element(scores) - scores.begin());
  std::uint32_t second = best;
  for (std::uint32_t other = 0; other < scores.size(); ++other) {
    if (other != best && (second == best || scores[other] > scores[second])) second = other;
  }
  return {best, scores[best], second, scores[second]};
}

}  // namespace

Recogniser Recogniser::enroll(const Settings& settings, const LabelledImages& references,
                              const Progress& progress, Control control) {
  const auto& [images, labels] = references;
  if (images.count() == 0 || images.count() != labels.size()) {
    throw InputError(
        fmt::format("there are {} images and {} labels; give at least one image, and "
                    "a label for each",
                    images.count(), labels.size()));
  }
  Recogniser recogniser({settings, images.height, images.width, classes_of(labels), {}}, control);
  const std::vector<std::uint32_t> classes = class_indices(labels, recogniser.classes());
  recogniser.contents_.templates = recogniser.rule_->learn(
      {images, classes, recogniser.classes().size(), recogniser.meter_}, progress);
  return recogniser;
}

Recogniser::Recogniser(Contents contents, Control control)
    : contents_(std::move(contents)),
      meter_(contents_.settings, contents_.height, contents_.width, control),
      rule_(make_decision_rule(contents_.settings)) {}

void Recogniser::check_size(const Images& images) const {
  if (images.height == contents_.height && images.width == contents_.width) return;
  throw InputError(
      fmt::format("the images are {} wide and {} high, but the references are {} wide "
                  "and {} high; give images of the references' size",
                  images.width, images.height, contents_.width, contents_.height));
}

Matrix Recogniser::score_slice(std::span<const float> pixels, const Progress& progress) const {
  return rule_->score(contents_.templates, classes().size(),
                      meter_.measure(pixels, Role::test, progress));
}

Matrix Recogniser::score(const Images& images, const Progress& progress) const {
  check_size(images);
  Matrix scores{images.count(), classes().size()};
  const auto keep = [&](std::size_t begin, std::size_t end, const Progress& part) {
    const Matrix slice = score_slice(images.slice(begin, end), part);
    std::ranges::copy(slice.values, scores[begin].data());
  };
  parallel_slices(images.count(), meter_.slice_size(), keep, progress);
  return scores;
}

std::vector<Match> Recogniser::recognize(const Images& images, const Progress& progress) const {
  check_size(images);
  std::vector<Match> matches(images.count());
  const auto keep = [&](std::size_t begin, std::size_t end, const Progress& part) {
    const Matrix scores = score_slice(images.slice(begin, end), part);
    for (std::size_t i = begin; i < end; ++i) matches[i] = match_of(scores[i - begin]);
  };
  parallel_slices(images.count(), meter_.slice_size(), keep, progress);
  return matches;
}

}  // namespace laserchorus
