#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "laserchorus/experiments/trace_sketch.hpp"
#include "laserchorus/io/drive_file.hpp"
#include "laserchorus/io/output_file.hpp"
#include "laserchorus/model/scenario.hpp"
#include "laserchorus/progress.hpp"

namespace laserchorus {

/// Such as "amplitude_8", for each value of a sample.
std::vector<std::string> channel_names(const Detector& detector);

/// Simulates each run of the drive, or one run without a drive, into an .npy or else a CSV.
/// Memory grows with neither the duration nor the number of runs.
void simulate_to_file(const Scenario& scenario, const std::optional<DriveFile>& drive,
                      const std::filesystem::path& path, const Paths& inputs,
                      const Progress& progress = {}, TraceSketch* first_run = nullptr);

}  // namespace laserchorus
