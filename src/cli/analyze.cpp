#include <memory>
#include <optional>

#include "cli/analysis_arguments.hpp"
#include "cli/progress_bar.hpp"
#include "laserchorus/error.hpp"
#include "laserchorus/io/csv_writer.hpp"
#include "laserchorus/report/analysis_figures.hpp"

namespace laserchorus::cli {
namespace {

struct AnalyzeArguments : AnalysisArguments {
  std::string out, table, plot;
  bool json = false;
};

Findings find(const Analysis& analysis, const Settings& settings) {
  ProgressBar bar("Analysing");
  return std::move(analyze(analysis, std::span(&settings, 1), bar.progress()).front());
}

void run_analyze(const AnalyzeArguments& given, const Common& common) {
  const Settings settings = given.settings(common);
  Analysis analysis = given.analysis(settings);
  const std::string out = given.out.empty() && !given.table.empty() ? "-" : given.out;
  if (given.json && out == "-") {
    throw InputError("--json and a CSV cannot share standard output; give --out a file");
  }
  const std::string table = given.table.empty() ? "summary" : given.table;
  analysis.with_details = given.json || table != "summary" || !given.plot.empty();
  check_plot(given.plot, {given.network, given.drive, out});
  std::optional<OutputFile> file;
  if (!out.empty()) file.emplace(out, given.inputs());

  const Findings findings = find(analysis, settings);
  if (file) {
    file->write(to_csv(findings.table(table)));
    file->commit();
  }
  if (out != "-") print(given.json ? to_json(analysis.kind, findings) : to_text(findings));
  if (!given.plot.empty()) draw(findings_figure(analysis.kind, findings), given.plot);
}

}  // namespace

Command analyze_command() {
  const auto given = std::make_shared<AnalyzeArguments>();
  std::vector<Option> options = given->options();
  options.insert(
      options.end(),
      {{"--json", "Print every table as JSON", &given->json},
       {"--out", "Write a table as CSV; - is standard output", &given->out},
       {"--table",
        "Which: summary (the default), light_curve, rf, optical, auto, cross, synchronisation, "
        "consistency or peaks",
        &given->table},
       {"--plot", "Draw a figure in this .svg, .pdf or .png", &given->plot}});
  return {"analyze", "Measure a network's dynamics", options,
          [given](const Common& common) { run_analyze(*given, common); }};
}

}  // namespace laserchorus::cli
