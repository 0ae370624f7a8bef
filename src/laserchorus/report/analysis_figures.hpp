#pragma once

#include <string>
#include <string_view>

#include "laserchorus/experiments/findings.hpp"
#include "laserchorus/experiments/sweep.hpp"
#include "laserchorus/experiments/trace_sketch.hpp"
#include "laserchorus/report/figure.hpp"

namespace laserchorus {

/// A panel for each laser and quantity.
Figure trace_figure(const TraceSketch& sketch);

/// The findings must have their details.
Figure findings_figure(AnalysisKind kind, const Findings& findings);

/// The column that a sweep's figure shows: `wanted`, or if that is empty the most telling one.
/// Throws an InputError that lists the columns.
std::string shown_column(const Sweep& sweep, std::string_view wanted = {});

/// Curves or a bifurcation diagram along one axis, and maps over two.
Figure sweep_figure(const Sweep& sweep, Table results, const std::string& column);

}  // namespace laserchorus
