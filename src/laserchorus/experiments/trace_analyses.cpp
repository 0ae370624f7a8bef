// The analyses of whole traces.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "laserchorus/analysis/correlation.hpp"
#include "laserchorus/analysis/extrema.hpp"
#include "laserchorus/analysis/spectrum.hpp"
#include "laserchorus/analysis/traces.hpp"
#include "laserchorus/experiments/analyses.hpp"

namespace laserchorus {
namespace {

constexpr double kFloorDb = -300;
constexpr std::size_t kMostCorrelatedLasers = 2000;
// The echo of a delay comes a little late, and never this much early.
constexpr double kEarliestEcho = 0.9;
constexpr double kLeastDefaultLagNs = 2;
constexpr double kDelaysInDefaultLag = 2.5;

double decibels(double ratio) {
  return std::max(10 * std::log10(ratio), kFloorDb);
}

void check_trace_lengths(const Subjects& subjects) {
  for (std::size_t i = 0; i < subjects.runs.size(); ++i) {
    if (subjects.detector(i).samples >= kFewestSpectrumSamples) continue;
    subjects.settings[i].refuse(
        "run.duration_ns",
        fmt::format(
            "leaves {} samples after the transient, and this analysis needs {}; lengthen it",
            subjects.detector(i).samples, kFewestSpectrumSamples));
  }
}

// Lines lie at each detuning, and beats at their differences.
void check_sampling_rate(const Settings& settings, const Scenario& scenario) {
  double lowest_ghz = 0;
  double highest_ghz = 0;
  for (const Laser& laser : scenario.network.lasers) {
    lowest_ghz = std::min(lowest_ghz, laser.detuning_ghz);
    highest_ghz = std::max(highest_ghz, laser.detuning_ghz);
  }
  const double span_ghz = highest_ghz - lowest_ghz;
  if (2 * span_ghz * scenario.detector.sample_ns < 1) return;
  settings.refuse("run.sample_ns",
                  fmt::format("= {:g} would fold detunings that span {:g} GHz into the spectrum; "
                              "give {:.1g}",
                              scenario.detector.sample_ns, span_ghz, 1 / (4 * span_ghz)));
}

void add_spectrum(const Cell& laser, const Spectrum& spectrum, double scale, Table& table) {
  for (std::size_t bin = 0; bin < spectrum.per_ghz.size(); ++bin) {
    table.rows.push_back(
        {laser, spectrum.frequency_ghz(bin), decibels(scale * spectrum.per_ghz[bin])});
  }
}

void tabulate_rf_spectra(const Subjects& subjects, std::size_t i, const Traces& traces) {
  constexpr double kGhzPerHz = 1e-9;
  Findings& findings = subjects.findings[i];
  Table table{{"laser", "frequency_ghz", "rin_db_per_hz"}};
  findings.summary.rows.clear();
  for (std::size_t j = 0; j < subjects.detector(i).lasers.size(); ++j) {
    const Moments moments = moments_of(traces[j]);
    const Spectrum rf = rf_spectrum(traces[j], subjects.detector(i).sample_ns,
                                    subjects.settings[i].number("analysis.resolution_ghz"));
    findings.summary.rows.push_back({subjects.laser(i, j), moments.mean,
                                     moments.is_steady() ? 0 : moments.deviation / moments.mean,
                                     rf.peak_ghz(), chaos_bandwidth_ghz(rf),
                                     effective_bandwidth_ghz(rf), 0.0});
    if (subjects.analysis.with_details) add_spectrum(subjects.laser(i, j), rf, kGhzPerHz, table);
  }
  findings.details = {{"rf", std::move(table)}, {"optical", {}}};
}

void tabulate_optical_spectra(const Subjects& subjects, std::size_t i, const Traces& traces) {
  Findings& findings = subjects.findings[i];
  Table table{{"laser", "frequency_ghz", "photons_db_per_ghz"}};
  const std::size_t lasers = traces.size() / 2;
  for (std::size_t j = 0; j < lasers; ++j) {
    const Spectrum optical =
        optical_spectrum(traces[j], traces[lasers + j], subjects.detector(i).sample_ns,
                         subjects.settings[i].number("analysis.resolution_ghz"));
    findings.summary.rows[j].back() = optical.peak_ghz();
    if (subjects.analysis.with_details) add_spectrum(subjects.laser(i, j), optical, 1, table);
  }
  findings.details.back().second = std::move(table);
}

double lag_ns(const Detector& detector, std::ptrdiff_t lag) {
  return static_cast<double>(lag * to_fs(detector.sample_ns)) / kFsPerNs;
}

/// In samples. Past half of the trace, too little of it would overlap.
std::size_t longest_lag(const Settings& settings, const Scenario& scenario) {
  const Detector& detector = scenario.detector;
  const double stated_ns = settings.number("analysis.max_lag_ns");
  const double delay_ns = scenario.network.longest_delay_ns();
  const double wanted_ns =
      stated_ns > 0 ? stated_ns : std::max(kLeastDefaultLagNs, kDelaysInDefaultLag * delay_ns);
  const std::size_t room = detector.samples / 2;
  const double needed_ns = stated_ns > 0 ? stated_ns : delay_ns;
  if (needed_ns > lag_ns(detector, static_cast<std::ptrdiff_t>(room))) {
    settings.refuse(
        "run.duration_ns",
        fmt::format("is too short for a lag of {:g} ns; leave at least twice that after "
                    "the transient, and better a hundred times",
                    needed_ns));
  }
  return std::min<std::size_t>(to_fs(wanted_ns) / to_fs(detector.sample_ns), room);
}

LagCorrelation::Peak delay_signature(const LagCorrelation& with_self, const Scenario& scenario) {
  const std::vector<Link>& links = scenario.network.links;
  if (links.empty()) return {};
  const double shortest_ns = std::ranges::min(links, {}, &Link::delay_ns).delay_ns;
  return with_self.strongest(static_cast<std::ptrdiff_t>(
      std::ceil(kEarliestEcho * shortest_ns / scenario.detector.sample_ns)));
}

Table lag_table(const Subjects& subjects, std::size_t i, std::span<const LagCorrelation> lasers) {
  Table table{{"laser", "lag_ns", "correlation"}};
  for (std::size_t j = 0; j < lasers.size(); ++j) {
    std::ptrdiff_t lag = lasers[j].first_lag;
    for (const double value : lasers[j].values) {
      table.rows.push_back({subjects.laser(i, j), lag_ns(subjects.detector(i), lag++), value});
    }
  }
  return table;
}

Table synchronisation_table(const Subjects& subjects, std::size_t i, const Traces& traces) {
  Table table{{"laser", "other_laser", "correlation"}};
  const std::vector<double> matrix = synchronisation_matrix(traces);
  for (std::size_t k = 0; k < matrix.size(); ++k) {
    table.rows.push_back(
        {subjects.laser(i, k / traces.size()), subjects.laser(i, k % traces.size()), matrix[k]});
  }
  return table;
}

void tabulate_correlations(const Subjects& subjects, std::size_t i, Traces& traces) {
  const Scenario& scenario = *subjects.runs[i].scenario;
  const Correlations found = correlate(traces, longest_lag(subjects.settings[i], scenario));
  Findings& findings = subjects.findings[i];
  findings.summary.rows.clear();
  for (std::size_t j = 0; j < traces.size(); ++j) {
    const auto echo = delay_signature(found.with_self[j], scenario);
    const auto cross = found.with_first[j].strongest(found.with_first[j].first_lag);
    findings.summary.rows.push_back({subjects.laser(i, j), std::abs(echo.value),
                                     lag_ns(scenario.detector, echo.lag), cross.value,
                                     lag_ns(scenario.detector, cross.lag), found.synchrony[j]});
  }
  if (!subjects.analysis.with_details) return;
  findings.details.clear();
  findings.details.emplace_back("auto", lag_table(subjects, i, found.with_self));
  findings.details.emplace_back("cross", lag_table(subjects, i, found.with_first));
  findings.details.emplace_back("synchronisation", synchronisation_table(subjects, i, traces));
}

void tabulate_extrema(const Subjects& subjects, std::size_t i, const Traces& traces) {
  const Detector& detector = subjects.detector(i);
  Findings& findings = subjects.findings[i];
  Table table{peak_columns()};
  findings.summary.rows.clear();
  for (std::size_t j = 0; j < traces.size(); ++j) {
    const auto peaks = last_peaks(traces[j], subjects.settings[i].integer("analysis.peaks"));
    const auto [lowest, highest] = std::ranges::minmax(peaks, {}, &Peak::height);
    findings.summary.rows.push_back({subjects.laser(i, j),
                                     static_cast<std::int64_t>(distinct_heights(traces[j], peaks)),
                                     lowest.height, highest.height});
    for (const auto& [sample, height] : peaks) {
      const double time_ns = detector.start_ns + sample * detector.sample_ns;
      table.rows.push_back({subjects.laser(i, j), static_cast<double>(to_fs(time_ns)) / kFsPerNs,
                            std::round(height * 1e3) / 1e3});
    }
  }
  findings.details = {{"peaks", std::move(table)}};
}

}  // namespace

// An optical spectrum is taken from the light itself, so a real detector calls for a second pass.
void find_spectra(const Subjects& subjects) {
  check_trace_lengths(subjects);
  std::vector<Scenario> undetected;
  undetected.reserve(subjects.runs.size());
  std::vector<Run> repeats;
  std::vector<std::size_t> repeated;
  for (std::size_t i = 0; i < subjects.runs.size(); ++i) {
    const Run& run = subjects.runs[i];
    check_sampling_rate(subjects.settings[i], *run.scenario);
    if (run.scenario->detector.is_ideal() && !run.scenario->detector.integrating) continue;
    Detector& detector = undetected.emplace_back(*run.scenario).detector;
    detector.bandwidth_ghz = detector.noise_photons = 0;
    detector.integrating = false;
    repeats.push_back({&undetected.back(), run.drive});
    repeated.push_back(i);
  }
  const std::vector quantities = {Quantity::intensity, Quantity::phase};
  const auto first_pass = [&](std::size_t i, const Traces& traces) {
    tabulate_rf_spectra(subjects, i, traces);
    if (!std::ranges::binary_search(repeated, i)) tabulate_optical_spectra(subjects, i, traces);
  };
  record_traces(subjects.runs, quantities, first_pass, subjects.progress);
  record_traces(repeats, quantities, [&](std::size_t repeat, const Traces& traces) {
    tabulate_optical_spectra(subjects, repeated[repeat], traces);
  });
}

void find_correlations(const Subjects& subjects) {
  check_trace_lengths(subjects);
  for (std::size_t i = 0; i < subjects.runs.size(); ++i) {
    const std::vector<std::size_t>& lasers = subjects.detector(i).lasers;
    longest_lag(subjects.settings[i], *subjects.runs[i].scenario);
    if (subjects.analysis.with_details && lasers.size() > kMostCorrelatedLasers) {
      subjects.settings[i].refuse(
          "detector.lasers", fmt::format("must pick at most {} lasers for a synchronisation matrix",
                                         kMostCorrelatedLasers));
    }
    subjects.findings[i].notes = {fmt::format(
        "Cross-correlations are with laser {}; at a positive lag, the other laser follows it.",
        lasers.front() + 1)};
  }
  record_traces(subjects.runs, {Quantity::intensity},
                std::bind_front(tabulate_correlations, std::cref(subjects)), subjects.progress);
}

void find_extrema(const Subjects& subjects) {
  check_trace_lengths(subjects);
  record_traces(subjects.runs, {Quantity::intensity},
                std::bind_front(tabulate_extrema, std::cref(subjects)), subjects.progress);
}

}  // namespace laserchorus
