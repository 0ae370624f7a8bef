#include "laserchorus/experiments/findings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "laserchorus/error.hpp"
#include "laserchorus/experiments/analyses.hpp"
#include "laserchorus/io/aligned_text.hpp"
#include "laserchorus/io/json.hpp"
#include "laserchorus/io/text.hpp"

namespace laserchorus {
namespace {

struct KindEntry {
  std::string_view name;
  void (*fill)(const Subjects&);
  std::vector<std::string> columns;
};

const std::vector<KindEntry>& kind_entries() {
  static const std::vector<KindEntry> entries = {
      {"steady",
       find_steady_states,
       {"laser", "threshold_ma", "current_ma", "photons", "power_mw", "carriers", "ringing_ghz",
        "damping_per_ns"}},
      {"spectrum",
       find_spectra,
       {"laser", "mean_photons", "relative_deviation", "rf_peak_ghz", "chaos_bandwidth_ghz",
        "effective_bandwidth_ghz", "optical_peak_ghz"}},
      {"correlation",
       find_correlations,
       {"laser", "delay_signature", "signature_lag_ns", "cross_correlation", "cross_lag_ns",
        "synchrony"}},
      {"lyapunov",
       find_exponents,
       {"rank", "exponent_per_ns", "uncertainty_per_ns", "dimension", "dimension_is_lower_bound"}},
      {"consistency",
       find_consistencies,
       {"laser", "horizon_ns", "horizon_is_lower_bound", "best_consistency", "mean_consistency"}},
      {"extrema",
       find_extrema,
       {"laser", "distinct_heights", "lowest_peak_photons", "highest_peak_photons"}},
      {"recognition",
       find_recognition_rates,
       {"protocol", "features", "rate_percent", "low_percent", "high_percent",
        "worst_class_percent"}},
  };
  return entries;
}

const KindEntry& entry_of(AnalysisKind kind) {
  return kind_entries()[static_cast<std::size_t>(kind)];
}

double drive_end_ns(const Analysis& analysis, const Settings& settings) {
  const std::size_t rows = analysis.drive.size() / settings.laser_count();
  return settings.number("drive.start_ns") +
         static_cast<double>(rows) * settings.number("drive.hold_ns");
}

double usual_duration_ns(const Analysis& analysis, const Settings& settings) {
  // The links do not depend on the transient, which may lie past the default duration.
  Settings whole = settings;
  whole.set("run.transient_ns", 0.0);
  const double delay_ns = scenario_from(whole).network.longest_delay_ns();
  const double wanted_ns = analysis.kind == AnalysisKind::consistency
                               ? std::max(20.0, 10 * delay_ns)
                               : std::max(200.0, 50 * delay_ns);
  return std::max(settings.number("run.transient_ns") + wanted_ns,
                  analysis.drive.empty() ? 0 : drive_end_ns(analysis, settings));
}

void note_short_drive(const Analysis& analysis, const Settings& settings, Findings& findings) {
  const double end_ns = drive_end_ns(analysis, settings);
  if (analysis.drive.empty() || end_ns >= settings.number("run.duration_ns") - 1e-6) return;
  findings.notes.push_back(
      fmt::format("The drive ends at {:g} ns, and the analysis covers {:g} to {:g} ns.", end_ns,
                  settings.number("run.transient_ns"), settings.number("run.duration_ns")));
}

std::vector<Cell> column_of(const Table& table, std::size_t column) {
  std::vector<Cell> cells(table.rows.size());
  std::ranges::transform(table.rows, cells.begin(), [&](const auto& row) { return row[column]; });
  return cells;
}

}  // namespace

AnalysisKind analysis_named(std::string_view name) {
  std::string names;
  for (const KindEntry& entry : kind_entries()) {
    if (entry.name == name) return static_cast<AnalysisKind>(&entry - kind_entries().data());
    names += fmt::format("{}{}", names.empty() ? "" : ", ", entry.name);
  }
  throw InputError(fmt::format("there is no analysis {}; choose from {}", excerpt(name), names));
}

std::string_view name_of(AnalysisKind kind) {
  return entry_of(kind).name;
}

std::vector<std::string> summary_columns(AnalysisKind kind) {
  return entry_of(kind).columns;
}

std::vector<std::string> peak_columns() {
  return {"laser", "time_ns", "peak_photons"};
}

const Table& Findings::table(std::string_view name) const {
  if (name == "summary") return summary;
  std::string names = "summary";
  for (const auto& [own_name, detail] : details) {
    if (own_name == name) return detail;
    names += ", " + own_name;
  }
  throw InputError(
      fmt::format("this analysis has no table {}; choose from {}", excerpt(name), names));
}

Settings settings_for(const Analysis& analysis, Settings settings) {
  using enum AnalysisKind;
  const AnalysisKind kind = analysis.kind;
  if (kind == steady || kind == recognition) return settings;
  const auto choose = [&](std::string_view key, SettingValue value) {
    if (!settings.is_set(key)) settings.set(key, std::move(value));
  };
  if (!settings.is_set("run.duration_ns")) {
    choose("run.duration_ns", usual_duration_ns(analysis, settings));
  }
  if (kind != consistency) {
    const double share = kind == extrema ? 0.5 : 0.2;
    choose("run.transient_ns", std::round(settings.number("run.duration_ns") * share * 100) / 100);
  }
  // An exponent is a long average, which does not move with the error of one waveform.
  if (kind == lyapunov) choose("run.tolerance", 0.1);
  if (kind == spectrum) choose("run.sample_ns", 0.005);
  if (kind == extrema) {
    choose("run.sample_ns", 0.005);
    choose("run.noise", std::string("off"));
  }
  return settings;
}

std::vector<Findings> analyze(const Analysis& analysis, std::span<const Settings> networks,
                              const Progress& progress) {
  std::vector<Findings> findings(networks.size(), {.summary = {summary_columns(analysis.kind)}});
  std::vector<Settings> settings;
  std::vector<Scenario> scenarios;
  std::vector<Run> runs;
  scenarios.reserve(networks.size());
  for (const Settings& network : networks) {
    settings.push_back(settings_for(analysis, network));
    runs.push_back({&scenarios.emplace_back(scenario_from(settings.back())), analysis.drive});
  }
  entry_of(analysis.kind).fill({analysis, settings, runs, findings, progress});
  for (std::size_t i = 0; i < findings.size() && analysis.kind != AnalysisKind::steady; ++i) {
    note_short_drive(analysis, settings[i], findings[i]);
  }
  return findings;
}

std::string to_json(AnalysisKind kind, const Findings& findings) {
  JsonObject object;
  if (kind == AnalysisKind::lyapunov) {
    object = {{"exponents_per_ns", column_of(findings.summary, 1)},
              {"uncertainties_per_ns", column_of(findings.summary, 2)}};
  }
  object.emplace_back("summary", findings.summary);
  for (const auto& [name, detail] : findings.details) object.emplace_back(name, detail);
  object.emplace_back("notes", std::vector<Cell>(findings.notes.begin(), findings.notes.end()));
  return to_json(object);
}

std::string to_text(const Findings& findings) {
  std::string text = to_aligned_text(findings.summary);
  if (!findings.notes.empty()) text += '\n';
  for (const std::string& note : findings.notes) text += note + '\n';
  return text;
}

}  // namespace laserchorus
