#include "laserchorus/report/layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "laserchorus/report/marks.hpp"
#include "laserchorus/report/panels.hpp"

namespace laserchorus {
namespace {

// All lengths are in CSS pixels.
constexpr double kLetterWidth = 7.5;
constexpr double kLineHeight = 20;

struct Margins {
  double left = 0, right = 0, top = 0, bottom = 0;
  bool slanted = false;  ///< The names under the panel are too wide to lie flat.
};

double widest_name(const std::vector<std::string>& names, std::size_t limit) {
  std::size_t longest = 0;
  for (const std::string& name : names) longest = std::max(longest, name.size());
  return double(std::min(longest, limit)) * kLetterWidth;
}

double tick_width(const Scale& scale) {
  if (!scale.names.empty()) return widest_name(scale.names, kLongestTickBytes);
  if (scale.log) return 6 * kLetterWidth;
  const double whole = std::log10(std::max({std::abs(scale.min), std::abs(scale.max), 1.0}));
  const double decimals = std::ceil(-std::log10((scale.max - scale.min) / 6.5));
  const double letters =
      std::floor(whole) + 1 + (decimals > 0 ? decimals + 1 : 0) + (scale.min < 0 ? 1 : 0);
  return std::clamp(letters, 3.0, 9.0) * kLetterWidth;
}

bool has_axes(const Panel& panel) {
  return panel.mark != Mark::kImage && panel.mark != Mark::kNetwork;
}

Margins margins_of(const Panel& panel, double width) {
  const double top = panel.title.empty() ? 10 : 28;
  if (!has_axes(panel)) return {4, 4, top, 4};
  const double right = panel.mark == Mark::kHeatMap ? 76 + tick_width(panel.z) : 18;
  Margins margins{38 + tick_width(panel.y), right, top, 50};
  const double name = widest_name(panel.x.names, kLongestTickBytes);
  margins.slanted = name * double(panel.x.names.size()) > width - margins.left - margins.right;
  if (margins.slanted) margins.bottom += 0.7 * name;
  return margins;
}

/// The named series of a figure, each once, so that a name has one style in every panel.
struct Legend {
  std::vector<std::string> names;
  std::string entries;
};

Legend legend_of(const std::vector<Panel>& panels) {
  Legend legend;
  for (const Panel& panel : panels) {
    for (const PlotSeries& series : panel.series) {
      if (series.name.empty() || std::ranges::count(legend.names, series.name) > 0) continue;
      legend.names.push_back(series.name);
      const Mark sample = panel.mark == Mark::kDots ? Mark::kLines : panel.mark;
      legend.entries +=
          fmt::format(", NaN with {} title {}", series_style(sample, series, legend.names),
                      gnuplot_string(series.name));
    }
  }
  return legend;
}

std::string place(const FigureScript& canvas, double left, double right, double top,
                  double bottom) {
  return fmt::format(
      "reset\nunset key\nset border 3 lw 0.8\nset tics out nomirror scale 0.6\n"
      "set margins at screen {}, at screen {}, at screen {}, at screen {}\n",
      left / canvas.width, right / canvas.width, 1 - bottom / canvas.height,
      1 - top / canvas.height);
}

/// gnuplot's own axis labels stray by different amounts in each format.
std::string label(const FigureScript& canvas, const std::string& text, double x, double y,
                  int degrees) {
  return fmt::format("set label {} at screen {},{} center rotate by {}\n", gnuplot_string(text),
                     x / canvas.width, 1 - y / canvas.height, degrees);
}

std::string frame(const FigureScript& canvas, const Panel& panel, double left, double right,
                  double top, double bottom) {
  const Margins margins = margins_of(panel, right - left);
  const double across = (left + margins.left + right - margins.right) / 2;
  const double down = (top + margins.top + bottom - margins.bottom) / 2;
  std::string commands = place(canvas, left + margins.left, right - margins.right,
                               top + margins.top, bottom - margins.bottom) +
                         label(canvas, panel.title, across, top + 15, 0);
  if (!has_axes(panel)) return commands;
  commands += margins.slanted ? "set xtics rotate by 45 right\n" : "set xtics offset 0,0.3\n";
  if (panel.mark == Mark::kHeatMap) commands += label(canvas, panel.z.label, right - 16, down, 90);
  return commands + label(canvas, panel.x.label, across, bottom - 13, 0) +
         label(canvas, panel.y.label, left + 12, down, 90);
}

}  // namespace

FigureScript figure_script(const Figure& figure) {
  std::vector<Panel> panels;
  for (const Plot& plot : figure.plots) {
    std::ranges::move(panels_of(plot), std::back_inserter(panels));
  }
  const Legend legend = legend_of(panels);
  const int count = int(panels.size());
  const int columns = std::clamp(figure.columns, 1, std::max(count, 1));
  const int rows = (count + columns - 1) / columns;

  FigureScript script{.width = columns == 1 ? 720.0 : 960.0};
  const double width = script.width / columns;
  const double height = width * figure.aspect;
  const double entries_across =
      std::max(1.0, std::floor(script.width / (widest_name(legend.names, 200) + 75)));
  const double legend_lines = std::ceil(double(legend.names.size()) / entries_across);
  script.height = std::ceil(rows * height + legend_lines * kLineHeight + 8);

  script.commands = "set multiplot\n";
  for (int index = 0; index < count; ++index) {
    const Panel& panel = panels[index];
    const int row = index / columns;
    const double left = index % columns * width;
    const double top = row * height;
    script.commands += frame(script, panel, left, left + width, top, top + height);
    script.commands += panel_commands(panel, legend.names);
  }
  if (!legend.names.empty()) {
    script.commands += place(script, 0, script.width, rows * height, script.height);
    script.commands += fmt::format(
        "unset tics\nunset border\nset key top center horizontal maxcols {} Left reverse samplen "
        "2\n"
        "plot [0:1] [0:1] NaN notitle{}\n",
        std::ceil(double(legend.names.size()) / legend_lines), legend.entries);
  }
  script.commands += "unset multiplot\n";
  return script;
}

}  // namespace laserchorus
