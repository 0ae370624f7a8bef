#include <memory>

#include "cli/command.hpp"
#include "cli/progress_bar.hpp"
#include "laserchorus/experiments/trace_file.hpp"

namespace laserchorus::cli {

Command simulate_command() {
  struct Arguments {
    std::string network, drive, record, out;
  };
  const auto given = std::make_shared<Arguments>();
  const auto run = [given](const Common& common) {
    Settings settings = common.layered({}, given->network);
    if (!given->record.empty()) {
      settings.apply_assignment("detector.lasers=[" + given->record + "]", "--record");
    }
    const Scenario scenario = scenario_from(settings);
    std::optional<DriveFile> drive;
    if (!given->drive.empty()) drive.emplace(given->drive, scenario.network.lasers.size());
    ProgressBar bar("Simulating");
    simulate_to_file(scenario, drive, given->out, {given->network, given->drive}, bar.progress());
  };
  return {"simulate",
          "Write the traces of a network",
          {{"NETWORK", "The network's TOML file", &given->network, true},
           {"--drive", "A CSV with a column for each laser, or an .npy (runs, rows, lasers)",
            &given->drive},
           {"--record", "The lasers to record, such as 1,8; all by default", &given->record},
           {"--out", "The CSV or .npy file to write; - is standard output", &given->out, true}},
          run};
}

}  // namespace laserchorus::cli
