#pragma once

#include <initializer_list>
#include <numeric>

#include "laserchorus/engine/simulate.hpp"
#include "laserchorus/io/drive_file.hpp"
#include "laserchorus/io/input_file.hpp"
#include "support/csv_numbers.hpp"
#include "support/random_network.hpp"

namespace laserchorus {

inline Scenario scenario_with(std::initializer_list<std::string_view> assignments,
                              Settings settings = {}) {
  for (const std::string_view assignment : assignments) settings.apply_assignment(assignment);
  return scenario_from(settings);
}

inline constexpr const char* kReferenceCases[] = {"paper-receiver", "paper-source", "self-feedback",
                                                  "unequal-triangle"};

inline std::vector<double> reference_traces(const std::string& name) {
  return numbers_after_header(
      read_text(LASERCHORUS_SOURCE_DIR "/tests/reference/" + name + "/expected.csv"));
}

/// One of the folders in tests/reference.
inline DrivenScenario reference_case(const std::string& name,
                                     std::initializer_list<std::string_view> assignments = {}) {
  const std::string folder = LASERCHORUS_SOURCE_DIR "/tests/reference/" + name;
  Settings settings;
  settings.apply_toml(read_text(folder + "/network.toml"), name);
  DrivenScenario given{scenario_with(assignments, settings)};
  if (!std::filesystem::exists(folder + "/drive.csv")) return given;
  const DriveFile drive(folder + "/drive.csv", given.scenario.network.lasers.size());
  given.drive.resize(drive.rows() * drive.lasers());
  drive.read(0, given.drive);
  return given;
}

inline std::vector<double> traces_of(const DrivenScenario& given) {
  return simulate(given.scenario, given.drive);
}

inline double mean_of(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// The mean of the values' distances from their mean, to a power.
inline double moment_of(std::span<const double> values, int power) {
  const double mean = mean_of(values);
  double sum = 0;
  for (const double value : values) sum += std::pow(value - mean, power);
  return sum / static_cast<double>(values.size());
}

}  // namespace laserchorus
