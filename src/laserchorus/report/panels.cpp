#include "laserchorus/report/panels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <stdexcept>

namespace laserchorus {
namespace {

constexpr double kNoValue = std::numeric_limits<double>::quiet_NaN();
constexpr std::size_t kResolution = 1000;

std::size_t column_index(const Table& table, const std::string& name) {
  const auto found = std::ranges::find(table.columns, name);
  if (found == table.columns.end()) {
    throw std::logic_error(fmt::format("a plot names the column '{}', which is missing", name));
  }
  return found - table.columns.begin();
}

/// The distinct values of a column in their order of appearance, and the one that each row has.
struct Levels {
  std::vector<std::string> names;
  std::vector<std::size_t> of_row;
};

Levels levels_of(const Table& table, const std::string& column) {
  if (column.empty() || table.rows.empty()) {
    return {{""}, std::vector<std::size_t>(table.rows.size())};
  }
  const std::size_t index = column_index(table, column);
  Levels levels;
  std::map<Cell, std::size_t> seen;
  for (const auto& row : table.rows) {
    const auto [entry, added] = seen.try_emplace(row[index], seen.size());
    if (added) levels.names.push_back(readable(row[index]));
    levels.of_row.push_back(entry->second);
  }
  return levels;
}

std::vector<double> numbers_of(const Table& table, const std::string& column) {
  std::vector<double> numbers(table.rows.size(), kNoValue);
  if (column.empty()) return numbers;
  const std::size_t index = column_index(table, column);
  for (std::size_t row = 0; row < numbers.size(); ++row) {
    const Cell& cell = table.rows[row][index];
    if (const auto* whole = std::get_if<std::int64_t>(&cell)) numbers[row] = double(*whole);
    if (const auto* real = std::get_if<double>(&cell); real && std::isfinite(*real)) {
      numbers[row] = *real;
    }
  }
  return numbers;
}

struct Dimension {
  Scale scale;
  std::vector<double> values;
};

Dimension dimension_of(const Table& table, const Axis& axis) {
  Dimension result{{.label = axis.label.empty() ? axis.column : axis.label}, {}};
  const bool named =
      !axis.column.empty() && !table.rows.empty() &&
      std::holds_alternative<std::string>(table.rows.front()[column_index(table, axis.column)]);
  if (named) {
    Levels levels = levels_of(table, axis.column);
    result.values.assign(levels.of_row.begin(), levels.of_row.end());
    result.scale.names = std::move(levels.names);
  } else {
    result.values = numbers_of(table, axis.column);
    result.scale.log = axis.log;
  }
  return result;
}

/// Always gives a range that gnuplot accepts, even for constant or missing data.
void fit(Scale& scale, const Axis& axis, double padding,
         std::initializer_list<const std::vector<double>*> columns) {
  if (!scale.names.empty()) {
    scale.min = -0.5;
    scale.max = double(scale.names.size()) - 0.5;
    return;
  }
  const auto forward = [&](double value) { return scale.log ? std::log10(value) : value; };
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (const auto* column : columns) {
    for (const double value : *column) {
      if (!std::isfinite(forward(value))) continue;
      low = std::min(low, forward(value));
      high = std::max(high, forward(value));
    }
  }
  if (low > high) low = high = 0;
  const double margin = (high - low) * padding;
  low = axis.min ? forward(*axis.min) : low - margin;
  high = axis.max ? forward(*axis.max) : high + margin;
  if (high - low <= 1e-6 * std::abs(low)) {
    const double half = low == 0 || scale.log ? 1 : 0.05 * std::abs(low);
    high = low + half;
    low -= half;
  }
  scale.min = scale.log ? std::pow(10, low) : low;
  scale.max = scale.log ? std::pow(10, high) : high;
}

/// Keeps the lowest and highest point of each short stretch, so that no peak is lost.
void thin_line(std::vector<PlotPoint>& points) {
  if (points.size() <= 8 * kResolution) return;
  const std::size_t stretch = points.size() / (2 * kResolution);
  std::vector<PlotPoint> kept;
  for (std::size_t start = 0; start < points.size(); start += stretch) {
    const PlotPoint* first = &points[start];
    const auto [lowest, highest] = std::ranges::minmax_element(
        first, first + std::min(stretch, points.size() - start), {}, &PlotPoint::y);
    kept.push_back(*std::min(lowest, highest));
    kept.push_back(*std::max(lowest, highest));
  }
  points = std::move(kept);
}

void thin_dots(std::vector<PlotPoint>& points, const Scale& x, const Scale& y) {
  constexpr std::size_t kCells = kResolution / 2;
  std::vector<bool> taken((kCells + 1) * (kCells + 1));
  std::erase_if(points, [&](const PlotPoint& point) {
    const double across = x.fraction(point.x);
    const double up = y.fraction(point.y);
    const bool inside = across >= 0 && across <= 1 && up >= 0 && up <= 1;
    if (!inside) return true;
    auto cell = taken[std::size_t(across * kCells) * (kCells + 1) + std::size_t(up * kCells)];
    if (cell) return true;
    cell = true;
    return false;
  });
}

std::string part_name(const Grouping& grouping, const std::string& value) {
  return grouping.prefix + value + grouping.suffix;
}

}  // namespace

double Scale::fraction(double value) const {
  return log ? std::log(value / min) / std::log(max / min) : (value - min) / (max - min);
}

std::string readable(const Cell& cell) {
  if (const auto* real = std::get_if<double>(&cell)) return fmt::format("{:.5g}", *real);
  if (const auto* whole = std::get_if<std::int64_t>(&cell)) return std::to_string(*whole);
  return std::get<std::string>(cell);
}

std::vector<Panel> panels_of(const Plot& plot) {
  Dimension x = dimension_of(plot.data, plot.x);
  Dimension y = dimension_of(plot.data, plot.y);
  Dimension z = dimension_of(plot.data, plot.z);
  const std::vector<double> low = numbers_of(plot.data, plot.low);
  const std::vector<double> high = numbers_of(plot.data, plot.high);
  fit(x.scale, plot.x, plot.mark == Mark::kLines ? 0 : 0.03, {&x.values});
  fit(y.scale, plot.y, 0.04, {&y.values, &low, &high});
  fit(z.scale, plot.z, 0, {&z.values});

  const Levels series = levels_of(plot.data, plot.series.column);
  Panel blank{plot.mark, plot.title, x.scale, y.scale, z.scale, !plot.low.empty(), {}};
  for (const std::string& value : series.names) {
    blank.series.push_back(
        {part_name(plot.series, value), !value.empty() && value == plot.baseline});
  }
  const Levels parts = levels_of(plot.data, plot.panels.column);
  std::vector<Panel> panels(parts.names.size(), blank);
  for (std::size_t row = 0; row < plot.data.rows.size(); ++row) {
    panels[parts.of_row[row]].series[series.of_row[row]].points.push_back(
        {x.values[row], y.values[row], z.values[row], low[row], high[row]});
  }
  for (std::size_t part = 0; part < panels.size(); ++part) {
    if (!plot.panels.column.empty()) panels[part].title = part_name(plot.panels, parts.names[part]);
    for (PlotSeries& one : panels[part].series) {
      if (plot.mark == Mark::kLines) thin_line(one.points);
      if (plot.mark == Mark::kDots) thin_dots(one.points, x.scale, y.scale);
    }
  }
  return panels;
}

}  // namespace laserchorus
