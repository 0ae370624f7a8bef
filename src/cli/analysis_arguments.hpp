#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "laserchorus/experiments/findings.hpp"
#include "laserchorus/io/output_file.hpp"
#include "laserchorus/report/figure.hpp"

namespace laserchorus::cli {

/// What `analyze` and `sweep` both take.
struct AnalysisArguments {
  std::string kind, network, preset, drive, record, data;

  std::vector<Option> options();
  Settings settings(const Common& common) const;
  Analysis analysis(const Settings& settings) const;
  Paths inputs() const { return {network, drive}; }
};

/// Puts `--record`, if it was given, into the settings.
void apply_record(const std::string& lasers, Settings& settings);

/// Refuses, before a long job, a figure's file that cannot be written or is one of `others`.
void check_plot(const std::string& path, const Paths& others);

/// Says so on standard error if gnuplot is missing.
void draw(const Figure& figure, const std::string& path);

}  // namespace laserchorus::cli
