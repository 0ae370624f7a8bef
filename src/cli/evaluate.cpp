#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "cli/progress_bar.hpp"
#include "cli/recogniser_source.hpp"
#include "laserchorus/error.hpp"
#include "laserchorus/experiments/assessment_tables.hpp"
#include "laserchorus/io/csv_writer.hpp"
#include "laserchorus/io/data_set.hpp"
#include "laserchorus/io/number_csv.hpp"
#include "laserchorus/io/text.hpp"
#include "laserchorus/report/assessment_page.hpp"

namespace laserchorus::cli {
namespace {

constexpr double kUsualSplit = 0.2;

struct EvaluateArguments {
  std::string source, test_labels, noise = "0", noise_kind = "gaussian", out = "-";
  std::vector<std::string> tests;
  EnrolmentArguments enrolment;
  std::size_t draws = 0;
  double split = 0;
  bool json = false;
};

NoisePlan noise_plan(const EvaluateArguments& given) {
  NoisePlan plan{image_noise_named(given.noise_kind), {}, given.draws};
  for (std::size_t start = 0, end = 0; start <= given.noise.size(); start = end + 1) {
    end = std::min(given.noise.find(',', start), given.noise.size());
    const auto level = parse_decimal(trimmed(given.noise.substr(start, end - start)));
    if (!level) {
      throw InputError(
          fmt::format("--noise is {}; give levels such as 0,0.3,0.6", excerpt(given.noise)));
    }
    plan.levels.push_back(*level);
  }
  validate(plan);
  std::ranges::sort(plan.levels);
  plan.levels.erase(std::unique(plan.levels.begin(), plan.levels.end()), plan.levels.end());
  return plan;
}

ImageInput find_tests(const std::vector<std::string>& tests, const std::string& labels) {
  if (tests.empty() && !labels.empty())
    throw InputError("there are test labels but no TEST images");
  return find_images({tests.begin(), tests.end()}, labels, DataSetPart::test);
}

/// Holds the output from before the long job until the results are in.
class AssessmentOutput {
 public:
  AssessmentOutput(const EvaluateArguments& given, const ImageInput& references,
                   const ImageInput& tests)
      : path_(given.out),
        format_(given.json ? ".json" : lower_case(path_.extension().native())),
        file_(path_, inputs_of(given, references, tests)) {}

  void write(const Assessment& assessment) {
    if (format_ == ".html" || format_ == ".htm") {
      if (!write_page(assessment_page(assessment), path_))
        fmt::print(stderr, "{}\n", kGnuplotMissing);
      return;
    }
    file_.write(format_ == ".json"  ? assessment_json(assessment)
                : format_ == ".csv" ? to_csv(rates_table(assessment))
                                    : assessment_text(assessment));
    file_.commit();
  }

 private:
  static Paths inputs_of(const EvaluateArguments& given, const ImageInput& references,
                         const ImageInput& tests) {
    Paths inputs = references.paths();
    std::ranges::move(tests.paths(), std::back_inserter(inputs));
    inputs.insert(inputs.end(), {given.source, given.enrolment.config});
    return inputs;
  }

  std::filesystem::path path_;
  std::string format_;
  OutputFile file_;
};

Assessment assess(Recogniser recogniser, const LabelledImages& references, const NoisePlan& plan,
                  const ImageInput& test_files, const LabelledImages& tests_in_memory) {
  // Opened first, so that a fault in the labels shows before the long work.
  std::optional<ImageReader> reader;
  if (!test_files.files.empty()) reader.emplace(open_for(recogniser, test_files));
  Assessment assessment(std::move(recogniser), references, plan,
                        ProgressBar("Controls").progress());
  if (reader) assessment.try_held_out(*reader, ProgressBar("Held out").progress());
  assessment.try_held_out(tests_in_memory, ProgressBar("Held out").progress());
  assessment.try_closed_set(references, ProgressBar("Closed set").progress());
  return assessment;
}

void evaluate_saved(const EvaluateArguments& given, const NoisePlan& plan, const Common& common) {
  const EnrolmentArguments& enrolment = given.enrolment;
  if (!enrolment.preset.empty() || !enrolment.config.empty() || enrolment.per_class != 0 ||
      enrolment.expects_noise() || given.split != 0) {
    refuse_file(given.source,
                "it is enrolled already; leave out --preset, --config, --per-class, "
                "--image-noise and --split, or give IMAGES in its place");
  }
  const RecogniserFile file{InputFile(given.source)};
  Recogniser recogniser = restore(file, common);
  const ImageInput tests =
      find_tests(given.tests, given.test_labels.empty() ? enrolment.labels : given.test_labels);
  AssessmentOutput output(given, {}, tests);
  LabelledImages sample;
  if (enrolment.sample) {
    sample = make_references(built_in_sample().test, recogniser.contents().settings).set;
  }
  output.write(assess(std::move(recogniser), file.references(), plan, tests, sample));
}

void evaluate_fresh(EvaluateArguments given, const NoisePlan& plan, const Common& common) {
  const EnrolmentArguments& enrolment = given.enrolment;
  const Settings settings = enrolment.settings(common);
  if (given.split != 0 && !given.tests.empty()) {
    throw InputError("--split makes its own test images; leave out either it or TEST");
  }
  const bool finds_tests = given.tests.empty() && given.split == 0;
  if (finds_tests && is_data_set(given.source)) given.tests = {given.source};
  const bool tests_sample = finds_tests && enrolment.sample;
  const bool splits = given.tests.empty() && !tests_sample;
  const ImageInput input = enrolment.find(given.source);
  const ImageInput tests = find_tests(given.tests, given.test_labels);
  AssessmentOutput output(given, input, tests);

  References references = enrolment.read(input, settings, splits ? 0 : enrolment.per_class);
  LabelledImages held_out;
  if (splits) {
    Split split = split_by_class(references.set, given.split == 0 ? kUsualSplit : given.split,
                                 settings.integer("run.seed"));
    references.set = enrolment.per_class == 0
                         ? std::move(split.references)
                         : take_per_class(split.references, enrolment.per_class);
    held_out = std::move(split.held_out);
  } else if (tests_sample) {
    held_out = built_in_sample().test;
    held_out.images = prepare(std::move(held_out.images), references.form);
  }
  output.write(assess(enrolment.enroll(references, common), references.set, plan, tests, held_out));
}

void run_evaluate(const EvaluateArguments& given, const Common& common) {
  const NoisePlan plan = noise_plan(given);
  const bool is_share = given.split >= 0 && given.split < 1;
  if (!is_share) {
    throw InputError(
        fmt::format("--split is {}; give the share to hold out, such as 0.2", given.split));
  }
  // A pipe can be read only once, so only a regular file is looked into.
  std::error_code ignored;
  if (std::filesystem::is_regular_file(given.source, ignored)) {
    if (InputFile file(given.source); is_recogniser_file(file)) {
      evaluate_saved(given, plan, common);
      return;
    }
  }
  evaluate_fresh(given, plan, common);
}

}  // namespace

Command evaluate_command() {
  const auto given = std::make_shared<EvaluateArguments>();
  std::vector<Option> options = given->enrolment.options();
  options.insert(
      options.end(),
      {{"IMAGES", "Images to enrol, a folder of MNIST-style IDX files, or a saved MODEL",
        &given->source},
       {"TEST", "Images to test on; by default, the data set's own, or a split", &given->tests},
       {"--test-labels", "The classes of TEST; with a MODEL, --labels does too",
        &given->test_labels},
       {"--split", "The share of each class to hold out, chosen by run.seed (0.2)", &given->split},
       {"--noise", "Levels of noise to add to the test images, such as 0,0.3,0.6", &given->noise},
       {"--noise-kind", "gaussian (the default), clipped or salt-and-pepper", &given->noise_kind},
       {"--draws", "Noisy copies of each image (10 in the closed set, 1 held out)", &given->draws},
       {"--json", "Write JSON in place of tables", &given->json},
       {"--out", "The file to write: .html for a report, .json, .csv, or else text", &given->out}});
  return {"evaluate", "Measure a recogniser's rates beside its no-laser controls", options,
          [given](const Common& common) { run_evaluate(*given, common); }};
}

}  // namespace laserchorus::cli
