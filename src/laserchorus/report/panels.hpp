#pragma once

#include <string>
#include <vector>

#include "laserchorus/report/figure.hpp"

namespace laserchorus {

/// An axis fitted to its data. On an axis of names, a position is an index into `names`.
struct Scale {
  std::string label;
  bool log = false;
  double min = 0;
  double max = 1;
  std::vector<std::string> names;

  /// Where `value` lies, from 0 at `min` to 1 at `max`.
  double fraction(double value) const;
};

struct PlotPoint {
  double x, y, z, low, high;
};

struct PlotSeries {
  std::string name;
  bool baseline = false;
  std::vector<PlotPoint> points;
};

/// One pair of axes, with plain numbers to draw on it.
struct Panel {
  Mark mark = Mark::kLines;
  std::string title;
  Scale x, y, z;
  bool intervals = false;
  std::vector<PlotSeries> series;
};

/// Splits a plot into panels, leaving out the points that would not show at any print size.
std::vector<Panel> panels_of(const Plot& plot);

/// A cell as a reader sees it: numbers have five significant digits.
std::string readable(const Cell& cell);

}  // namespace laserchorus
