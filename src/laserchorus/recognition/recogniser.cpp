#include "laserchorus/recognition/recogniser.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "laserchorus/engine/parallel.hpp"
#include "laserchorus/error.hpp"
#include "laserchorus/recognition/straightening.hpp"

namespace laserchorus {

Recogniser Recogniser::enroll(const Settings& settings, const LabelledImages& references,
                              const Progress& progress, Control control) {
  const auto& [images, labels] = references;
  if (images.count() == 0 || images.count() != labels.size()) {
    throw InputError(
        fmt::format("there are {} images and {} labels; give at least one image, and "
                    "a label for each",
                    images.count(), labels.size()));
  }
  return {with_straightening_decided(settings, references), references, progress, control};
}

Recogniser::Recogniser(const Settings& settings, const LabelledImages& references,
                       const Progress& progress, Control control)
    : contents_{settings, references.images.height, references.images.width,
                classes_of(references.labels)},
      meter_(settings, contents_.height, contents_.width, control),
      rule_(make_decision_rule(settings)) {
  const std::vector<std::uint32_t> indices = class_indices(references.labels, classes());
  contents_.templates =
      rule_->learn({references.images, indices, classes().size(), meter_}, progress);
}

Recogniser::Recogniser(Contents contents, Control control)
    : contents_(std::move(contents)),
      meter_(contents_.settings, contents_.height, contents_.width, control),
      rule_(make_decision_rule(contents_.settings)) {
  const Templates& templates = contents_.templates;
  const auto holds_signatures = [&](const Matrix& matrix) {
    return matrix.rows > 0 && matrix.columns == meter_.length() &&
           matrix.values.size() == matrix.rows * matrix.columns;
  };
  if (!holds_signatures(templates.vectors) || !holds_signatures(templates.landmarks) ||
      templates.classes.size() != templates.vectors.rows ||
      std::ranges::max(templates.classes) >= classes().size() ||
      !rule_->can_use(templates, classes().size())) {
    throw InputError(
        "the recogniser's templates do not fit its settings and classes; enrol it again");
  }
}

void Recogniser::check_size(const Images& images) const {
  if (images.height == contents_.height && images.width == contents_.width) return;
  throw InputError(
      fmt::format("the images are {} wide and {} high, but the references are {} wide "
                  "and {} high; give images of the references' size",
                  images.width, images.height, contents_.width, contents_.height));
}

Verdicts Recogniser::judge(std::span<const float> pixels, const Progress& progress) const {
  return rule_->judge(contents_.templates, classes().size(),
                      meter_.measure(pixels, Role::test, progress));
}

Matrix Recogniser::score(const Images& images, const Progress& progress) const {
  check_size(images);
  Matrix scores{images.count(), classes().size()};
  const auto keep = [&](std::size_t begin, std::size_t end, const Progress& part) {
    const Matrix slice = judge(images.slice(begin, end), part).scores;
    std::ranges::copy(slice.values, scores[begin].data());
  };
  parallel_slices(images.count(), meter_.slice_size(), keep, progress);
  return scores;
}

std::vector<Match> Recogniser::recognize(const Images& images, const Progress& progress) const {
  check_size(images);
  std::vector<Match> matches(images.count());
  const auto keep = [&](std::size_t begin, std::size_t end, const Progress& part) {
    std::ranges::copy(judge(images.slice(begin, end), part).matches, &matches[begin]);
  };
  parallel_slices(images.count(), meter_.slice_size(), keep, progress);
  return matches;
}

}  // namespace laserchorus
