#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "laserchorus/io/data_set.hpp"
#include "laserchorus/io/table.hpp"
#include "laserchorus/progress.hpp"
#include "laserchorus/settings/settings.hpp"

namespace laserchorus {

enum class AnalysisKind {
  steady,
  spectrum,
  correlation,
  lyapunov,
  consistency,
  extrema,
  recognition
};

/// Throws an InputError that lists the kinds.
AnalysisKind analysis_named(std::string_view name);
std::string_view name_of(AnalysisKind kind);

/// A question to put to any number of networks.
struct Analysis {
  AnalysisKind kind;
  std::vector<double> drive;            ///< Rows of one value for each laser. It may be empty.
  std::shared_ptr<const DataSet> data;  ///< For recognition; none means the built-in sample.
  bool with_details = true;
};

struct Findings {
  Table summary;
  std::vector<std::pair<std::string, Table>> details;
  std::vector<std::string> notes;  ///< What a reader should know about these numbers.

  /// "summary", or a detail. Throws an InputError that lists the names.
  const Table& table(std::string_view name) const;
};

std::vector<std::string> summary_columns(AnalysisKind kind);
/// Of the detail of `extrema`.
std::vector<std::string> peak_columns();

/// The settings whose defaults suit a short trace, and which an analysis chooses unless they are
/// set.
inline constexpr std::string_view kKeysChosenByAnalysis[] = {
    "run.duration_ns", "run.transient_ns", "run.sample_ns", "run.noise", "run.tolerance"};
Settings settings_for(const Analysis& analysis, Settings settings);

/// Analyses the networks together, in shared lanes. No result depends on the others.
std::vector<Findings> analyze(const Analysis& analysis, std::span<const Settings> networks,
                              const Progress& progress = {});

/// Every table under its name. Exponents come as plain lists too.
std::string to_json(AnalysisKind kind, const Findings& findings);

/// The summary for a terminal, then the notes.
std::string to_text(const Findings& findings);

}  // namespace laserchorus
