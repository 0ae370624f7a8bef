#include "laserchorus/experiments/paper_study.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "laserchorus/error.hpp"
#include "laserchorus/experiments/paper_claims.hpp"
#include "laserchorus/settings/presets.hpp"

namespace laserchorus {
namespace {

constexpr std::string_view kInjectionKey = "network.injection_per_ns";

constexpr std::array kScannedInjections = {1.5, 4.5, 8.0, 11.0, 13.0, 15.0};

struct NoiseLevel {
  Protocol protocol;
  double noise;
  std::size_t per_digit;

  double count() const { return double(per_digit) * (protocol == Protocol::digit_zero ? 1 : 10); }
};

/// One recogniser, and all that it is tried on.
struct Examination {
  std::string_view reading;
  double injection_per_ns;
  std::size_t references;
  std::vector<NoiseLevel> trials;
};

Control control_of(std::string_view reading) {
  return reading == kRowSums  ? Control::row_sums
         : reading == kPixels ? Control::pixels
                              : Control::none;
}

std::vector<NoiseLevel> at_every_noise(const Effort& effort) {
  std::vector<NoiseLevel> trials = {{Protocol::held_out, 0, effort.held_out}};
  for (int tenths = 1; tenths <= 9; ++tenths) {
    trials.push_back({Protocol::closed_set, tenths / 10.0, effort.trials});
  }
  return trials;
}

std::vector<NoiseLevel> for_tuned(const Effort& effort, const PublishedRates& published) {
  std::vector<NoiseLevel> trials;
  if (published.injection_per_ns == kUsualInjection) {
    trials.push_back({Protocol::held_out, 0, effort.held_out});
  }
  for (int tenths = 1; tenths <= 6; ++tenths) {
    const double noise = tenths / 10.0;
    const bool has_floor = noise == published.perfect_up_to_noise || noise == kMediumNoise;
    if (has_floor || (effort.every_claim && noise > published.perfect_up_to_noise)) {
      trials.push_back({Protocol::closed_set, noise, effort.few_trials});
    }
  }
  trials.push_back({Protocol::closed_set, kStrongNoise, effort.trials});
  return trials;
}

std::vector<NoiseLevel> for_digit_zero(std::size_t count) {
  std::vector<NoiseLevel> trials;
  for (const double noise : {0.2, 0.4, 0.6, 0.8}) {
    trials.push_back({Protocol::digit_zero, noise, count});
  }
  return trials;
}

Examination in_brief(const PaperStudy& study, std::string_view preset, std::size_t references,
                     std::size_t count, const std::vector<double>& noise_levels) {
  Examination examination{preset,
                          study.settings(preset).number(kInjectionKey),
                          references,
                          {{Protocol::held_out, 0, std::min(count, study.effort().held_out)}}};
  for (const double noise : noise_levels) {
    examination.trials.push_back({Protocol::closed_set, noise, count});
  }
  return examination;
}

std::vector<Examination> plan_examinations(const PaperStudy& study, Scope scope) {
  const Effort& effort = study.effort();
  std::vector<Examination> plan;
  const auto add = [&](std::string_view reading, double injection, std::vector<NoiseLevel> trials) {
    plan.push_back({reading, injection, effort.references, std::move(trials)});
  };
  for (const PublishedRates& published : kPublishedRates) {
    add(kPaper, published.injection_per_ns, at_every_noise(effort));
  }
  if (scope == Scope::whole_paper) {
    for (const PublishedRates& published : kPublishedRates) {
      add(kPaperTuned, published.injection_per_ns, for_tuned(effort, published));
    }
    plan.push_back(in_brief(study, kLiteral, effort.references, effort.few_trials,
                            {kMildNoise, kMediumNoise, kStrongNoise}));
    if (const std::size_t few = effort.free_running_references; few > 0) {
      plan.push_back(in_brief(study, kFreeRunning, few, few, {kMediumNoise}));
    }
    for (const double injection : kScannedInjections) {
      add(kPaper, injection, for_digit_zero(effort.trials));
      if (effort.every_claim) add(kPaperTuned, injection, for_digit_zero(effort.few_trials));
    }
  }
  add(kRowSums, 0, at_every_noise(effort));
  add(kPixels, 0, at_every_noise(effort));
  return plan;
}

/// Roughly, and only to pace the progress bar.
double cost_of_an_image(std::string_view reading) {
  if (control_of(reading) != Control::none) return 0.1;
  return reading == kFreeRunning ? 400 : reading == kPaperTuned ? 8 : 1;
}

LabelledImages only_zeros(const LabelledImages& all) {
  LabelledImages zeros{{all.images.height, all.images.width, {}}, {}};
  for (std::size_t image = 0; image < all.labels.size(); ++image) {
    if (all.labels[image] != "0") continue;
    std::ranges::copy(all.images[image], std::back_inserter(zeros.images.pixels));
    zeros.labels.emplace_back("0");
  }
  return zeros;
}

Confusion run_trials(const PaperStudy& study, const Recogniser& recogniser,
                     const NoiseLevel& trials, const Progress& progress) {
  const bool held_out = trials.protocol == Protocol::held_out;
  LabelledImages tests =
      take_per_class(held_out ? study.held_out() : study.references(), trials.per_digit);
  if (trials.protocol == Protocol::digit_zero) tests = only_zeros(tests);
  const std::size_t draws =
      held_out ? 1 : std::max<std::size_t>(trials.per_digit / study.effort().references, 1);
  return evaluate(recogniser, tests, study.noise(trials.noise), draws, progress);
}

}  // namespace

PaperStudy::PaperStudy(const DataSet& data, Effort effort, std::vector<std::string> assignments)
    : effort_(effort),
      references_(take_per_class(data.training, effort.references)),
      held_out_(take_per_class(data.test, effort.held_out)),
      assignments_(std::move(assignments)),
      seed_(settings(kPaper).integer("run.seed")) {
  const std::vector<std::string> digits = {"0", "1", "2", "3", "4", "5", "6", "7", "8", "9"};
  if (classes_of(references_.labels) != digits ||
      references_.labels.size() != digits.size() * effort.references) {
    throw InputError(fmt::format(
        "--data: the paper needs the classes 0 to 9, with {} training images of each; use "
        "`evaluate` for other data",
        effort.references));
  }
  if (settings(kPaper).number(kInjectionKey) != preset_settings(kPaper).number(kInjectionKey)) {
    throw InputError(fmt::format(
        "--set: {} is what the paper's experiments vary; use `evaluate` for a strength of your own",
        kInjectionKey));
  }
}

Settings PaperStudy::settings(std::string_view preset) const {
  Settings settings = preset_settings(preset);
  for (const std::string& assignment : assignments_) settings.apply_assignment(assignment);
  return settings;
}

Measurements measure_paper(const PaperStudy& study, Scope scope, const Progress& progress) {
  const std::vector<Examination> plan = plan_examinations(study, scope);

  double total = 0;
  for (const Examination& examination : plan) {
    double images = 10 * double(examination.references);
    for (const NoiseLevel& trials : examination.trials) images += trials.count();
    total += images * cost_of_an_image(examination.reading);
  }

  Measurements measurements;
  double done = 0;
  for (const Examination& examination : plan) {
    const auto next_part = [&](double images) {
      const double from = done;
      done += images * cost_of_an_image(examination.reading);
      return part_of(progress, from / total, done / total);
    };
    const auto& [reading, injection, references, all_trials] = examination;
    const Control control = control_of(reading);
    Settings settings = study.settings(control == Control::none ? reading : kPaper);
    settings.set(kInjectionKey, injection);
    const Recogniser recogniser =
        Recogniser::enroll(settings, take_per_class(study.references(), references),
                           next_part(10 * double(references)), control);
    for (const NoiseLevel& trials : all_trials) {
      measurements.push_back({reading, injection, references, trials.protocol, trials.noise,
                              run_trials(study, recogniser, trials, next_part(trials.count()))});
    }
  }
  return measurements;
}

}  // namespace laserchorus
