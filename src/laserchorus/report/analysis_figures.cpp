#include "laserchorus/report/analysis_figures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "laserchorus/error.hpp"
#include "laserchorus/io/text.hpp"
#include "laserchorus/report/panels.hpp"

namespace laserchorus {
namespace {

// A steady line would otherwise stretch the axis down to the level of rounding.
constexpr double kDrawnRangeDb = 90;

Grouping by_laser() {
  return {"laser", "laser "};
}

std::size_t place_of_column(const Table& table, std::string_view name) {
  return std::ranges::find(table.columns, name) - table.columns.begin();
}

/// Keeps the rows of the first few lasers, or of whatever else the column tells apart.
Table first_parts(Table table, std::string_view column = "laser") {
  const std::size_t place = place_of_column(table, column);
  std::set<Cell> kept;
  for (const auto& row : table.rows) {
    if (kept.size() < kMostDrawnLasers) kept.insert(row[place]);
  }
  std::erase_if(table.rows, [&](const auto& row) { return !kept.contains(row[place]); });
  return table;
}

/// The table's third column against its second.
Plot laser_lines(const Table& table, std::string x_label, std::string y_label,
                 std::string title = {}) {
  return {.data = first_parts(table),
          .x = {table.columns[1], std::move(x_label)},
          .y = {table.columns[2], std::move(y_label)},
          .series = by_laser(),
          .title = std::move(title)};
}

Plot spectrum_lines(const Table& table, std::string x_label, std::string y_label,
                    std::string title) {
  Plot plot = laser_lines(table, std::move(x_label), std::move(y_label), std::move(title));
  const auto level = [](const std::vector<Cell>& row) { return std::get<double>(row[2]); };
  const double floor = level(std::ranges::max(plot.data.rows, {}, level)) - kDrawnRangeDb;
  if (level(std::ranges::min(plot.data.rows, {}, level)) < floor) plot.y.min = floor;
  return plot;
}

Plot synchronisation_map(Table table) {
  const bool few = table.rows.size() <= kMostDrawnLasers * kMostDrawnLasers;
  for (auto& row : table.rows) {
    if (few)
      row = {readable(row[0]), readable(row[1]),
             std::round(100 * std::get<double>(row[2])) / 100 + 0.0};
  }
  return {.data = std::move(table),
          .mark = Mark::kHeatMap,
          .x = {"other_laser", "Laser"},
          .y = {"laser", "Laser"},
          .z = {"correlation", "Correlation at no lag"},
          .title = "Synchronisation"};
}

void add_uncertainty_bars(Plot& plot) {
  const std::size_t place = place_of_column(plot.data, "exponent_per_ns");
  for (auto& row : plot.data.rows) {
    const double exponent = std::get<double>(row[place]);
    const double uncertainty = std::get<double>(row[place + 1]);
    row.insert(row.end(), {exponent - uncertainty, exponent + uncertainty});
  }
  plot.data.columns.insert(plot.data.columns.end(), {plot.low = "low", plot.high = "high"});
}

Plot exponent_points(const Table& summary) {
  Plot plot{.data = summary,
            .mark = Mark::kCurves,
            .x = {.column = "rank", .label = "Rank", .min = 0, .max = summary.rows.size() + 1},
            .y = {"exponent_per_ns", "Lyapunov exponent (1/ns)"}};
  add_uncertainty_bars(plot);
  return plot;
}

Plot rate_points(const Table& summary) {
  return {.data = summary,
          .mark = Mark::kPoints,
          .x = {"protocol", "Protocol"},
          .y = {"rate_percent", "Recognised (%)"},
          .low = "low_percent",
          .high = "high_percent",
          .series = {"features"}};
}

std::vector<Plot> plots_of(AnalysisKind kind, const Findings& findings) {
  switch (kind) {
    case AnalysisKind::steady:
      return {laser_lines(findings.table("light_curve"), "Current (mA)", "Power (mW)"),
              {.data = first_parts(findings.summary),
               .mark = Mark::kPoints,
               .x = {"ringing_ghz", "Ringing frequency (GHz)"},
               .y = {"damping_per_ns", "Damping (1/ns)"},
               .series = by_laser()}};
    case AnalysisKind::spectrum:
      return {spectrum_lines(findings.table("rf"), "Frequency (GHz)", "Intensity noise (dB/Hz)",
                             "RF spectrum"),
              spectrum_lines(findings.table("optical"), "Frequency offset (GHz)",
                             "Photons in each GHz (dB)", "Optical spectrum")};
    case AnalysisKind::correlation:
      return {laser_lines(findings.table("auto"), "Lag (ns)", "Correlation", "With itself"),
              laser_lines(findings.table("cross"), "Lag (ns)", "Correlation",
                          "With laser " + readable(findings.summary.rows[0][0])),
              synchronisation_map(findings.table("synchronisation"))};
    case AnalysisKind::lyapunov:
      return {exponent_points(findings.summary)};
    case AnalysisKind::consistency:
      return {
          laser_lines(findings.table("consistency"), "Time (ns)", "Correlation between repeats")};
    case AnalysisKind::extrema: {
      Plot peaks = laser_lines(findings.table("peaks"), "Time (ns)", "Peak intensity (photons)");
      peaks.mark = Mark::kPoints;
      return {peaks};
    }
    case AnalysisKind::recognition:
      break;
  }
  return {rate_points(findings.summary)};
}

std::string_view telling_column(const Sweep& sweep) {
  constexpr std::string_view kOfKind[] = {
      "ringing_ghz", "chaos_bandwidth_ghz", "delay_signature", "exponent_per_ns",
      "horizon_ns",  "distinct_heights",    "rate_percent"};
  if (sweep.lists_peaks()) return "peak_photons";
  if (sweep.analysis.kind == AnalysisKind::correlation && sweep.settings.laser_count() > 1 &&
      sweep.settings.list("detector.lasers").size() != 1) {
    return "synchrony";
  }
  return kOfKind[static_cast<std::size_t>(sweep.analysis.kind)];
}

/// What tells a point's rows apart. Rates need a column for it, made of their two.
Grouping parts_of_point(AnalysisKind kind, Table& results) {
  if (kind == AnalysisKind::lyapunov) return {"rank", "exponent "};
  if (kind != AnalysisKind::recognition) return by_laser();
  const std::size_t place = place_of_column(results, "protocol");
  for (auto& row : results.rows)
    row.emplace_back(readable(row[place + 1]) + ", " + readable(row[place]));
  return {results.columns.emplace_back("case")};
}

std::size_t count_parts(const Table& table, const Grouping& parts) {
  const std::size_t place = place_of_column(table, parts.column);
  std::set<Cell> seen;
  for (const auto& row : table.rows) seen.insert(row[place]);
  return seen.size();
}

Axis axis_of(const SweepAxis& axis) {
  return {.column = axis.key, .log = axis.logarithmic && axis.values.front() > Cell(0.0)};
}

}  // namespace

Figure trace_figure(const TraceSketch& sketch) {
  constexpr const char* kLabels[] = {"Amplitude", "Photons", "Phase (rad)", "Carriers"};
  const std::vector<Quantity>& quantities = sketch.detector().quantities;
  Figure figure{.name = "traces", .aspect = 0.25};
  for (std::size_t i = 0; i < quantities.size(); ++i) {
    Plot plot = laser_lines(sketch.table(i), "Time (ns)", kLabels[static_cast<int>(quantities[i])]);
    // One quantity gets a panel for each laser, and several get one each.
    if (quantities.size() == 1) std::swap(plot.series, plot.panels);
    figure.plots.push_back(std::move(plot));
  }
  if (quantities.size() == 1 && sketch.detector().lasers.size() > 4) {
    figure.columns = 2;
    figure.aspect = 0.45;
  }
  return figure;
}

Figure findings_figure(AnalysisKind kind, const Findings& findings) {
  Figure figure{.name = std::string(name_of(kind)), .plots = plots_of(kind, findings)};
  if (figure.plots.size() > 1) figure.aspect = 0.45;
  return figure;
}

std::string shown_column(const Sweep& sweep, std::string_view wanted) {
  if (wanted.empty()) return std::string(telling_column(sweep));
  const std::vector<std::string> columns = sweep.columns();
  const std::size_t labels = sweep.analysis.kind == AnalysisKind::recognition ? 2 : 1;
  std::string names;
  for (const std::string& column : std::span(columns).subspan(sweep.axes.size() + labels)) {
    if (column == wanted) return column;
    names += (names.empty() ? "" : ", ") + column;
  }
  throw InputError(
      fmt::format("this sweep cannot show {}; choose from {}", excerpt(wanted), names));
}

Figure sweep_figure(const Sweep& sweep, Table results, const std::string& column) {
  constexpr std::size_t kMostMarkedPoints = 60;
  const Grouping parts = parts_of_point(sweep.analysis.kind, results);
  Plot plot{.data = first_parts(std::move(results), parts.column),
            .x = axis_of(sweep.axes[0]),
            .y = {column}};
  Figure figure{.name = "sweep"};
  if (sweep.axes.size() == 2 || sweep.lists_peaks()) {
    plot.mark = Mark::kDots;
    plot.panels = parts;
    if (count_parts(plot.data, parts) > 1) figure.columns = 2;
  } else {
    plot.mark = sweep.axes[0].values.size() > kMostMarkedPoints ? Mark::kLines : Mark::kCurves;
    plot.series = parts;
    if (column == "exponent_per_ns") add_uncertainty_bars(plot);
    if (column == "rate_percent")
      std::tie(plot.low, plot.high) = std::pair("low_percent", "high_percent");
  }
  if (sweep.axes.size() == 2) {
    plot.mark = Mark::kHeatMap;
    plot.z = std::exchange(plot.y, axis_of(sweep.axes[1]));
    figure.aspect = 0.8;
  }
  figure.plots.push_back(std::move(plot));
  return figure;
}

}  // namespace laserchorus
