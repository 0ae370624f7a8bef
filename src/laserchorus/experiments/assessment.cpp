#include "laserchorus/experiments/assessment.hpp"

#include <fmt/core.h>

#include "laserchorus/error.hpp"
#include "laserchorus/recognition/control.hpp"

namespace laserchorus {
namespace {

constexpr std::size_t kClosedSetPerClass = 100;
constexpr std::size_t kClosedSetDraws = 10;
constexpr std::size_t kMostDraws = 1'000'000;

}  // namespace

void validate(const NoisePlan& plan) {
  for (const double level : plan.levels) validate(ImageNoise{plan.kind, level});
  if (plan.draws > kMostDraws) {
    throw InputError(
        fmt::format("{} draws an image are over the limit of {}", plan.draws, kMostDraws));
  }
}

Assessment::Assessment(Recogniser recogniser, const LabelledImages& references, NoisePlan plan,
                       const Progress& progress)
    : plan_(std::move(plan)),
      system_names_{std::string(name_of(Control::none))},
      reference_count_(references.labels.size()) {
  validate(plan_);
  const Settings settings = recogniser.contents().settings;
  systems_.push_back(std::move(recogniser));
  const auto controls = controls_for(settings);
  const double share = 1 / static_cast<double>(controls.size());
  for (const Control control : controls) {
    const double done = share * static_cast<double>(systems_.size() - 1);
    systems_.push_back(
        Recogniser::enroll(settings, references, part_of(progress, done, done + share), control));
    system_names_.emplace_back(name_of(control));
  }
  for (std::size_t image = 0; image < reference_count_; ++image) {
    reference_keys_.insert(key_of_image(references.images[image]));
  }
  const std::vector none(systems_.size(), Confusion(systems_.front().classes().size()));
  held_out_.confusions.assign(plan_.levels.size(), none);
  closed_set_.confusions = held_out_.confusions;
}

void Assessment::run(Trials& trials, const LabelledImages& tests, std::size_t usual_draws,
                     const Progress& progress) const {
  if (tests.labels.empty()) return;
  trials.images += tests.labels.size();
  const std::uint64_t seed = recogniser().contents().settings.integer("run.seed");
  const double share = 1 / static_cast<double>(plan_.levels.size());
  for (std::size_t level = 0; level < plan_.levels.size(); ++level) {
    const ImageNoise noise{plan_.kind, plan_.levels[level], seed};
    // Copies without noise would all give the same answer, and only narrow the interval.
    const std::size_t draws = noise.strength == 0 ? 1
                              : plan_.draws == 0  ? usual_draws
                                                  : plan_.draws;
    const Progress part = part_of(progress, share * double(level), share * double(level + 1));
    for (std::size_t system = 0; system < systems_.size(); ++system) {
      trials.confusions[level][system] +=
          evaluate(systems_[system], tests, noise, draws, system == 0 ? part : Progress());
    }
  }
}

void Assessment::try_closed_set(const LabelledImages& references, const Progress& progress) {
  run(closed_set_, take_per_class(references, kClosedSetPerClass), kClosedSetDraws, progress);
}

void Assessment::try_held_out(const LabelledImages& tests, const Progress& progress) {
  LabelledImages unseen;
  for (std::size_t image = 0; image < tests.labels.size(); ++image) {
    if (!reference_keys_.contains(key_of_image(tests.images[image]))) unseen.add(tests, image);
  }
  references_among_tests_ += tests.labels.size() - unseen.labels.size();
  run(held_out_, unseen, 1, progress);
}

void Assessment::try_held_out(ImageReader& reader, const Progress& progress) {
  reader.for_each_batch(
      [this](ImageBatch batch, const Progress& part) {
        require_labels(batch);
        try_held_out({std::move(batch.images), std::move(batch.labels)}, part);
      },
      progress);
}

std::vector<const Trials*> Assessment::results() const {
  std::vector<const Trials*> results;
  for (const Trials* trials : {&held_out_, &closed_set_}) {
    if (trials->images > 0) results.push_back(trials);
  }
  return results;
}

}  // namespace laserchorus
