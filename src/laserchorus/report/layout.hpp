#pragma once

#include <string>

#include "laserchorus/report/figure.hpp"

namespace laserchorus {

/// A whole figure as gnuplot commands, for a canvas of the given size in CSS pixels.
struct FigureScript {
  double width = 0;
  double height = 0;
  std::string commands;
};

FigureScript figure_script(const Figure& figure);

}  // namespace laserchorus
