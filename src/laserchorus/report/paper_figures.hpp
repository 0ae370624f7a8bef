#pragma once

#include <vector>

#include "laserchorus/experiments/paper_study.hpp"
#include "laserchorus/report/figure.hpp"

namespace laserchorus {

/// The verdict in one picture: each reading's worst digit against the published floors.
Figure worst_digit_figure(const Measurements& measurements);

/// Why `literal` fails: it reads long after the consistency horizon.
Figure consistency_figure(const PaperStudy& study);

/// The counterparts of the paper's Figs. 1 to 7, in order.
std::vector<Figure> paper_figures(const PaperStudy& study, const Measurements& measurements);

}  // namespace laserchorus
