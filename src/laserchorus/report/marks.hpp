#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "laserchorus/report/panels.hpp"

namespace laserchorus {

/// The gnuplot commands that draw one panel. A series takes its style from its place in `legend`.
std::string panel_commands(const Panel& panel, const std::vector<std::string>& legend);

/// The colour, dashes and symbol of a series, as they follow `with` in a gnuplot command.
std::string series_style(Mark mark, const PlotSeries& series,
                         const std::vector<std::string>& legend);

/// A gnuplot string that shows `text` and can run nothing.
std::string gnuplot_string(std::string_view text);

/// Longer names on an axis are cut short.
inline constexpr std::size_t kLongestTickBytes = 28;

}  // namespace laserchorus
