#include <memory>

#include "cli/analysis_arguments.hpp"
#include "cli/progress_bar.hpp"
#include "laserchorus/experiments/trace_file.hpp"
#include "laserchorus/report/analysis_figures.hpp"

namespace laserchorus::cli {

Command simulate_command() {
  struct Arguments {
    std::string network, drive, record, quantity, out, plot;
  };
  const auto given = std::make_shared<Arguments>();
  const auto run = [given](const Common& common) {
    Settings settings = common.layered({}, given->network);
    apply_record(given->record, settings);
    if (!given->quantity.empty()) settings.set("detector.quantity", given->quantity, "--quantity");
    const Scenario scenario = scenario_from(settings);
    std::optional<DriveFile> drive;
    if (!given->drive.empty()) drive.emplace(given->drive, scenario.network.lasers.size());
    check_plot(given->plot, {given->network, given->drive, given->out});
    std::optional<TraceSketch> sketch;
    if (!given->plot.empty()) sketch.emplace(scenario.detector);
    ProgressBar bar("Simulating");
    simulate_to_file(scenario, drive, given->out, {given->network, given->drive}, bar.progress(),
                     sketch ? &*sketch : nullptr);
    if (sketch) draw(trace_figure(*sketch), given->plot);
  };
  return {"simulate",
          "Write the traces of a network",
          {{"NETWORK", "The network's TOML file", &given->network, true},
           {"--drive", "A CSV with a column for each laser, or an .npy (runs, rows, lasers)",
            &given->drive},
           {"--record", "The lasers to record, such as 1,8; all by default", &given->record},
           {"--quantity", "amplitude (the default), intensity, phase, carriers or all",
            &given->quantity},
           {"--plot", "Draw the first run in this .svg, .pdf or .png", &given->plot},
           {"--out", "The CSV or .npy file to write; - is standard output", &given->out, true}},
          run};
}

}  // namespace laserchorus::cli
