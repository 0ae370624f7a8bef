#include "laserchorus/report/marks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace laserchorus {
namespace {

// Okabe and Ito's colours, then Tol's: both are made for colour-blind readers.
constexpr std::array kSeriesColours = {"#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00",
                                       "#56B4E9", "#332288", "#882255", "#999933", "#777777"};
constexpr std::array kSeriesSymbols = {7, 5, 9, 13, 11, 6, 4, 8, 12, 10, 2};
constexpr std::string_view kViridis =
    "set palette defined (0 '#440154', 1 '#3b528b', 2 '#21918c', 3 '#5ec962', 4 '#fde725')\n";
constexpr std::size_t kMostNames = 30;
constexpr std::size_t kMostNumberedCells = 400;

std::string tick_label(std::string name) {
  if (name.size() > kLongestTickBytes) {
    std::size_t end = kLongestTickBytes - 3;
    while (end > 0 && (name[end] & 0xC0) == 0x80) --end;  // Not inside a UTF-8 character.
    name = name.substr(0, end) + "…";
  }
  std::string format;  // gnuplot hands a tick's label to printf.
  for (const char letter : name) format.append(letter == '%' ? 2 : 1, letter);
  return gnuplot_string(format);
}

std::string named_ticks(std::string_view axis, const std::vector<std::string>& names,
                        std::size_t most) {
  std::string list;
  const std::size_t stride = (names.size() + most - 1) / most;
  for (std::size_t index = 0; index < names.size(); index += stride) {
    list += fmt::format("{}{} {}", index == 0 ? "" : ", ", tick_label(names[index]), index);
  }
  return fmt::format("set {}tics ({})\n", axis, list);
}

std::string axis_commands(std::string_view axis, const Scale& scale) {
  std::string commands = fmt::format("set {}range [{}:{}]\n", axis, scale.min, scale.max);
  if (!scale.names.empty()) return commands + named_ticks(axis, scale.names, kMostNames);
  if (scale.log) commands += fmt::format("set logscale {0}\nset format {0} '%g'\n", axis);
  if (scale.log && scale.max > 30 * scale.min) return commands;
  // gnuplot's own ticks crowd a small panel, and leave a short logarithmic axis bare.
  const double rough = (scale.max - scale.min) / 6.5;
  const double decade = std::pow(10, std::floor(std::log10(rough)));
  const double step = decade * (rough > 5 * decade ? 10 : rough > 2 * decade ? 5 : 2);
  std::string list;
  for (int tick = 0; tick <= 7; ++tick) {
    const double value = (std::ceil(scale.min / step - 1e-9) + tick) * step;
    list += fmt::format("{0}'{1:.7g}' {1:.15g}", tick == 0 ? "" : ", ", value);
  }
  return commands + fmt::format("set {}tics ({})\n", axis, list);
}

std::size_t legend_index(const PlotSeries& series, const std::vector<std::string>& legend) {
  return series.name.empty() ? 0 : std::ranges::find(legend, series.name) - legend.begin();
}

const char* series_colour(std::size_t index) {
  return kSeriesColours[index % kSeriesColours.size()];
}

std::string curve_commands(const Panel& panel, const std::vector<std::string>& legend) {
  std::string plots = "plot NaN";
  std::string data;
  for (const PlotSeries& series : panel.series) {
    if (series.points.empty()) continue;
    std::string rows;
    for (const PlotPoint& point : series.points) {
      rows +=
          fmt::format("{:.10g} {:.10g} {:.7g} {:.7g}\n", point.x, point.y, point.low, point.high);
    }
    if (panel.intervals && !series.baseline) {
      plots += panel.mark == Mark::kLines
                   ? ", '-' using 1:3:4 with filledcurves fill transparent solid 0.2 noborder"
                   : ", '-' using 1:2:3:4 with yerrorbars pt -1";
      plots += fmt::format(" lc '{}'", series_colour(legend_index(series, legend)));
      data += rows + "e\n";
    }
    plots += ", '-' using 1:2 with " + series_style(panel.mark, series, legend);
    data += rows + "e\n";
  }
  return "set grid lt 1 lw 0.5 lc '#dddddd'\nset errorbars 0.4\n" + axis_commands("x", panel.x) +
         axis_commands("y", panel.y) + plots + "\n" + data;
}

/// One side of a map. Cells are equally wide, so values that are unevenly spaced become names.
class MapSide {
 public:
  MapSide(Scale scale, const std::vector<PlotPoint>& points, double PlotPoint::* coordinate)
      : scale_(std::move(scale)) {
    for (const PlotPoint& point : points) values_.push_back(point.*coordinate);
    std::ranges::sort(values_);
    values_.erase(std::ranges::unique(values_).begin(), values_.end());
    const double step = (values_.back() - values_.front()) / double(size() - 1);
    even_ = size() > 1;
    for (std::size_t cell = 1; cell < size(); ++cell) {
      even_ = even_ && std::abs(values_[cell] - values_[cell - 1] - step) < 1e-3 * step;
    }
    if (even_) first_ = values_.front(), step_ = step;
    scale_.log = false;
    scale_.min = first_ - step_ / 2;
    scale_.max = scale_.min + step_ * double(size());
  }

  std::size_t size() const { return values_.size(); }
  std::size_t cell_of(double value) const {
    return std::ranges::lower_bound(values_, value) - values_.begin();
  }
  double position(double cell) const { return first_ + step_ * cell; }

  std::string commands(std::string_view axis, bool downwards) const {
    std::string text = axis_commands(axis, scale_);
    if (!even_ && scale_.names.empty()) {
      std::vector<std::string> names(size());
      std::ranges::transform(values_, names.begin(),
                             [](double value) { return fmt::format("{:.3g}", value); });
      text += named_ticks(axis, names, 8);
    }
    if (downwards) text += fmt::format("set {}range [{}:{}]\n", axis, scale_.max, scale_.min);
    return text;
  }

 private:
  Scale scale_;
  std::vector<double> values_;
  bool even_ = false;
  double first_ = 0;
  double step_ = 1;
};

std::string cell_numbers(const Panel& panel, const std::vector<PlotPoint>& points) {
  std::string labels;
  for (const PlotPoint& point : points) {
    labels += fmt::format("set label '{:.5g}' at {},{} center front font ',10' tc '{}'\n", point.z,
                          point.x, point.y, panel.z.fraction(point.z) > 0.55 ? "black" : "white");
  }
  return labels;
}

std::string map_commands(const Panel& panel) {
  std::vector<PlotPoint> points = panel.series.front().points;
  std::erase_if(points, [](const PlotPoint& point) { return std::isnan(point.x + point.y); });
  if (points.empty()) return "plot [0:1] [0:1] NaN\n";
  const MapSide x(panel.x, points, &PlotPoint::x);
  const MapSide y(panel.y, points, &PlotPoint::y);
  std::vector<double> cells(x.size() * y.size(), NAN);
  for (const PlotPoint& point : points) {
    cells[y.cell_of(point.y) * x.size() + x.cell_of(point.x)] = point.z;
  }
  const bool image = panel.mark == Mark::kImage;
  std::string text = x.commands("x", false) + y.commands("y", image || !panel.y.names.empty()) +
                     axis_commands("cb", panel.z);
  text += image ? "set palette gray gamma 1\nset size ratio -1\nunset colorbox\nunset tics\n"
                  "unset border\n"
                : kViridis;
  if (!panel.x.names.empty() && !panel.y.names.empty() && cells.size() <= kMostNumberedCells) {
    text += cell_numbers(panel, points);
  }
  // gnuplot takes a pixel's size from its neighbour, so a lone row or column is drawn as two.
  const std::size_t across = std::max<std::size_t>(x.size(), 2);
  const std::size_t down = std::max<std::size_t>(y.size(), 2);
  const auto centre = [](const MapSide& side, std::size_t cell) {
    return side.position(side.size() == 1 ? double(cell) / 2 - 0.25 : double(cell));
  };
  text += "plot '-' using 1:2:($3) with image\n";
  for (std::size_t row = 0; row < down; ++row) {
    for (std::size_t column = 0; column < across; ++column) {
      text += fmt::format("{} {} {:.6g}\n", centre(x, column), centre(y, row),
                          cells[row % y.size() * x.size() + column % x.size()]);
    }
  }
  return text + "e\n";
}

/// Nodes stand on a circle, but for the last, which is in the middle.
std::string network_commands(const Panel& panel) {
  const std::vector<PlotPoint>& links = panel.series.front().points;
  int nodes = 0;
  for (const PlotPoint& link : links) nodes = std::max({nodes, int(link.x), int(link.y)});
  const auto place = [nodes](double node) {
    const double angle = 2 * std::numbers::pi * (node - 1) / (nodes - 1);
    return node == nodes ? std::array{0.0, 0.0} : std::array{std::sin(angle), std::cos(angle)};
  };
  constexpr double kRadius = 0.12;
  std::string text = "unset tics\nunset border\nset size ratio -1\n";
  for (const PlotPoint& link : links) {
    const auto [x0, y0] = place(link.x);
    const auto [x1, y1] = place(link.y);
    const double gap = 1.15 * kRadius / std::hypot(x1 - x0, y1 - y0);
    text += fmt::format("set arrow from {},{} to {},{} filled size 0.09,18 fixed lw 1.3 lc '{}'\n",
                        std::lerp(x0, x1, gap), std::lerp(y0, y1, gap), std::lerp(x1, x0, gap),
                        std::lerp(y1, y0, gap), kSeriesColours[link.y == nodes ? 1 : 0]);
  }
  for (int node = 1; node <= nodes; ++node) {
    const auto [x, y] = place(node);
    text += fmt::format(
        "set object circle at {0},{1} size {2} fc '{3}' fs solid 1 noborder\n"
        "set label '{4}' at {0},{1} center front tc 'white'\n",
        x, y, kRadius, kSeriesColours[node == nodes ? 1 : 0], node);
  }
  return text + "plot [-1.15:1.15] [-1.15:1.15] NaN\n";
}

}  // namespace

std::string gnuplot_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') {
      quoted += {'\\', letter};
    } else if (letter == '`' || letter == '@') {  // These would run a command or expand a macro.
      quoted += fmt::format("\\{:o}", int(letter));
    } else if (letter == '#' && quoted.back() == '&') {
      quoted += "\u200B#";  // The SVG terminal would pass "&#x" on as markup.
    } else {
      quoted += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
    }
  }
  return quoted + '"';
}

std::string series_style(Mark mark, const PlotSeries& series,
                         const std::vector<std::string>& legend) {
  if (series.baseline) return "lines dt (8,5) lw 1.8 lc 'black'";
  const std::size_t index = legend_index(series, legend);
  const char* colour = series_colour(index);
  if (mark == Mark::kLines) return fmt::format("lines lw 1.3 lc '{}'", colour);
  if (mark == Mark::kDots) return fmt::format("points pt 7 ps 0.15 lc '{}'", colour);
  return fmt::format("{} pt {} ps 0.65 lw 1.3 lc '{}'",
                     mark == Mark::kCurves ? "linespoints" : "points",
                     kSeriesSymbols[index % kSeriesSymbols.size()], colour);
}

std::string panel_commands(const Panel& panel, const std::vector<std::string>& legend) {
  switch (panel.mark) {
    case Mark::kHeatMap:
    case Mark::kImage:
      return map_commands(panel);
    case Mark::kNetwork:
      return network_commands(panel);
    default:
      return curve_commands(panel, legend);
  }
}

}  // namespace laserchorus
