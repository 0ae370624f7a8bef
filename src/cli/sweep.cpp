#include <memory>

#include "cli/analysis_arguments.hpp"
#include "cli/progress_bar.hpp"
#include "cli/ranks.hpp"
#include "laserchorus/report/analysis_figures.hpp"

namespace laserchorus::cli {
namespace {

struct SweepArguments : AnalysisArguments {
  std::vector<std::string> axes;
  std::string out, plot, show;
  bool no_plot = false;

  std::string figure_path() const {
    if (no_plot) return {};
    if (!plot.empty() || is_stream(out)) return plot;
    return std::filesystem::path(out).replace_extension(".svg");
  }
};

void run_sweep_command(const SweepArguments& given, const Common& common) {
  Sweep sweep{.settings = given.settings(common)};
  sweep.analysis = given.analysis(sweep.settings);
  for (const std::string& axis : given.axes) sweep.axes.push_back(parse_sweep_axis(axis));
  const std::string column = shown_column(sweep, given.show);
  const Launch launch = join_launch();
  const bool leads = launch.ranks.own == 0;
  const std::string plot = leads ? given.figure_path() : "";
  if (leads && !is_stream(given.out)) static_cast<void>(OutputFile(given.out, given.inputs()));
  check_plot(plot, {given.network, given.drive, given.out});

  ProgressBar bar("Sweeping");
  const std::string csv = run_sweep(sweep, given.out, given.inputs(), launch.ranks,
                                    leads ? bar.progress() : Progress{});
  launch.leave();
  if (!plot.empty()) draw(sweep_figure(sweep, sweep_table(csv), column), plot);
}

}  // namespace

Command sweep_command() {
  const auto given = std::make_shared<SweepArguments>();
  std::vector<Option> options = given->options();
  options.insert(
      options.end(),
      {{"--vary", "KEY=FROM:TO:COUNT, KEY=FROM:TO:COUNT:log or KEY=A,B,C (once or twice)",
        &given->axes, true},
       {"--out", "The CSV to write; the same command resumes a sweep that was stopped", &given->out,
        true},
       {"--plot", "The figure's .svg, .pdf or .png; by default an .svg beside the CSV",
        &given->plot},
       {"--show", "The column that the figure shows", &given->show},
       {"--no-plot", "Draw no figure", &given->no_plot}});
  return {"sweep", "Repeat an analysis over one or two settings, under mpirun too", options,
          [given](const Common& common) { run_sweep_command(*given, common); }};
}

}  // namespace laserchorus::cli
