#include "cli/analysis_arguments.hpp"

#include <fmt/core.h>

#include "laserchorus/error.hpp"
#include "laserchorus/io/drive_file.hpp"
#include "laserchorus/io/input_file.hpp"
#include "laserchorus/settings/presets.hpp"

namespace laserchorus::cli {

std::vector<Option> AnalysisArguments::options() {
  return {
      {"KIND", "steady, spectrum, correlation, lyapunov, consistency, extrema or recognition",
       &kind, true},
      {"NETWORK", "The network's TOML file", &network},
      {"--preset", "A preset to start from, in place of the file or under it", &preset},
      {"--drive", "A CSV with a column for each laser, or an .npy of one run", &drive},
      {"--record", "The lasers to look at, such as 1,8; all by default", &record},
      {"--data", "For recognition: a folder of MNIST's IDX files, in place of the sample", &data}};
}

Settings AnalysisArguments::settings(const Common& common) const {
  const bool recognises = analysis_named(kind) == AnalysisKind::recognition;
  if (network.empty() && preset.empty()) {
    throw InputError("there is no network; give its TOML file, or --preset NAME");
  }
  if (!recognises && !data.empty()) throw InputError("--data is for recognition; leave it out");
  Settings settings =
      common.layered(preset.empty() ? Settings{} : preset_settings(preset), network);
  apply_record(record, settings);
  return settings;
}

Analysis AnalysisArguments::analysis(const Settings& settings) const {
  Analysis analysis{analysis_named(kind)};
  if (!data.empty()) analysis.data = std::make_shared<DataSet>(read_data_set(data));
  if (drive.empty()) return analysis;
  const DriveFile file(drive, settings.laser_count());
  if (file.runs() != 1) {
    refuse_file(drive, fmt::format("it holds {} runs; give an analysis one", file.runs()));
  }
  analysis.drive.resize(file.rows() * file.lasers());
  file.read(0, analysis.drive);
  return analysis;
}

void apply_record(const std::string& lasers, Settings& settings) {
  if (!lasers.empty()) settings.apply_assignment("detector.lasers=[" + lasers + "]", "--record");
}

void check_plot(const std::string& path, const Paths& others) {
  if (path.empty()) return;
  check_figure_path(path);
  static_cast<void>(OutputFile(path, others));
  const auto place_of = [](const std::filesystem::path& file) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(file));
  };
  for (const std::filesystem::path& other : others) {
    if (other.empty() || place_of(other) != place_of(path)) continue;
    refuse_file(path, "the figure would overwrite the numbers; give it a name of its own");
  }
}

void draw(const Figure& figure, const std::string& path) {
  if (!write_figure(figure, path)) fmt::print(stderr, "laserchorus: {}\n", kGnuplotMissing);
}

}  // namespace laserchorus::cli
