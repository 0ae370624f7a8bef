#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "laserchorus/io/table.hpp"

namespace laserchorus {

enum class Mark {
  kLines,    ///< Traces and spectra. An interval is a band.
  kCurves,   ///< Lines through marked points. An interval is a bar.
  kPoints,   ///< Marked points alone. An interval is a bar.
  kDots,     ///< Clouds, such as a bifurcation diagram.
  kHeatMap,  ///< `z` in colour over `x` and `y`. A small map of names shows its numbers too.
  kImage,    ///< `z` in grey with square pixels and no axes; `y` runs downwards.
  kNetwork,  ///< An arrow from node `x` to node `y` for each row.
};

/// A column of text makes an axis of names, in their order of first appearance.
struct Axis {
  std::string column;
  std::string label;  ///< With its unit. The column's name, if empty.
  bool log = false;
  std::optional<double> min;
  std::optional<double> max;
};

/// Splits rows by the value in `column`. Each part is called `prefix`, the value, `suffix`.
struct Grouping {
  std::string column;
  std::string prefix;
  std::string suffix;
};

/// How to draw one tidy table. Every text is shown as it is, never interpreted.
struct Plot {
  Table data;
  Mark mark = Mark::kLines;
  Axis x;
  Axis y;
  Axis z;
  std::string low;  ///< The columns that bound an interval around `y`, if there is one.
  std::string high;
  Grouping series;       ///< One colour and symbol for each part.
  Grouping panels;       ///< One panel for each part, all on the same scales.
  std::string title;     ///< Of the only panel, when `panels` names no column.
  std::string baseline;  ///< The value in `series` that is drawn black and dashed.
};

struct Figure {
  std::string name;  ///< The stem of its files.
  std::string caption;
  std::vector<Plot> plots;
  int columns = 1;      ///< Panels side by side.
  double aspect = 0.6;  ///< A panel's height over its width.
};

/// What to tell the user when a function here returns nothing or false.
inline constexpr std::string_view kGnuplotMissing =
    "gnuplot is not installed, so no figure was drawn; install it (on Debian, gnuplot-nox) and "
    "run again";

/// Throws InputError unless `path` ends in .svg, .pdf or .png. Call it before a long job.
void check_figure_path(const std::filesystem::path& path);

/// Draws to one file, in the format that its extension names. False without gnuplot.
[[nodiscard]] bool write_figure(const Figure& figure, const std::filesystem::path& path);

/// The figure as an SVG document, or nothing without gnuplot.
std::optional<std::string> figure_svg(const Figure& figure);

/// Writes NAME.csv (NAME-1.csv and so on for several plots), NAME.svg and NAME.pdf in `folder`,
/// and returns the SVG. Without gnuplot it writes the numbers and returns nothing.
std::optional<std::string> write_figure_files(const Figure& figure,
                                              const std::filesystem::path& folder);

}  // namespace laserchorus
