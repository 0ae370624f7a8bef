#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <vector>

#include "laserchorus/experiments/findings.hpp"
#include "support/scratch_folder.hpp"

namespace laserchorus {

/// A file of the repository, unless `file` is empty, with `--set` assignments over it.
inline Settings network_of(const std::string& file,
                           const std::vector<std::string>& assignments = {}) {
  Settings settings;
  if (!file.empty()) settings.apply_toml(file_contents(LASERCHORUS_SOURCE_DIR "/" + file), file);
  for (const std::string& assignment : assignments) settings.apply_assignment(assignment);
  return settings;
}

inline Findings findings_of(AnalysisKind kind, const Settings& settings,
                            std::vector<double> drive = {}) {
  return analyze({kind, std::move(drive)}, std::span(&settings, 1)).front();
}

inline double number_in(const Table& table, const std::string& column, std::size_t row = 0) {
  const Cell& cell =
      table.rows.at(row).at(std::ranges::find(table.columns, column) - table.columns.begin());
  const auto* whole = std::get_if<std::int64_t>(&cell);
  return whole != nullptr ? static_cast<double>(*whole) : std::get<double>(cell);
}

}  // namespace laserchorus
