#include <fmt/core.h>

#include <memory>

#include "cli/command.hpp"
#include "cli/progress_bar.hpp"
#include "laserchorus/error.hpp"
#include "laserchorus/experiments/paper_rates.hpp"
#include "laserchorus/experiments/paper_verdict.hpp"
#include "laserchorus/io/aligned_text.hpp"
#include "laserchorus/report/figure.hpp"
#include "laserchorus/report/paper_report.hpp"

namespace laserchorus::cli {
namespace {

struct ReproduceArguments {
  std::string data;
  std::string out = "report";
  bool table = false;
  bool quick = false;
  bool full = false;
};

Measurements measure_and_print(const PaperStudy& study, Scope scope) {
  Measurements measurements = measure_paper(study, scope, ProgressBar("Recognising").progress());
  print(fmt::format(
      "Preset paper, closed set: percent of each digit recognised in {} trials\n{}\n{}\n{}",
      study.effort().trials, to_aligned_text(rates_by_digit(measurements, kPaper)), kComparisonKey,
      to_aligned_text(readings_compared(measurements))));
  return measurements;
}

void reproduce(const ReproduceArguments& arguments, const Common& common) {
  if (arguments.quick && arguments.full) throw InputError("give --quick or --full, not both");
  const PaperStudy study(arguments.data.empty() ? built_in_sample() : read_data_set(arguments.data),
                         arguments.quick  ? Effort::quick()
                         : arguments.full ? Effort::full()
                                          : Effort{},
                         common.assignments);
  if (arguments.table) {
    measure_and_print(study, Scope::rate_table);
    return;
  }
  const std::filesystem::path page = prepare_paper_report(arguments.out);
  const Measurements measurements = measure_and_print(study, Scope::whole_paper);
  const std::string data_name = arguments.data.empty()
                                    ? "the built-in sample of MNIST (LeCun, Cortes and Burges)"
                                    : arguments.data;
  if (!write_paper_report(study, measurements, data_name, arguments.out)) {
    fmt::print(stderr, "laserchorus: {}\n", kGnuplotMissing);
  }
  std::string summary = "\n";
  for (const std::string& sentence : verdict_summary(measurements)) summary += sentence + "\n";
  print(fmt::format("{}Report: {}\n", summary, std::filesystem::absolute(page).string()));
}

}  // namespace

Command reproduce_command() {
  const auto arguments = std::make_shared<ReproduceArguments>();
  return {
      "reproduce",
      "Test the paper's claims, and write a report with all of its figures",
      {{"--data", "A folder with MNIST's IDX files, in place of the built-in sample",
        &arguments->data},
       {"--out", "The folder for the report (default: report)", &arguments->out},
       {"--table", "Only print the rates of preset paper and the controls", &arguments->table},
       {"--quick", "A trial run, with 5 references and 5 trials a digit", &arguments->quick},
       {"--full", "Give the slow presets more trials; takes several minutes", &arguments->full}},
      [arguments](const Common& common) { reproduce(*arguments, common); }};
}

}  // namespace laserchorus::cli
