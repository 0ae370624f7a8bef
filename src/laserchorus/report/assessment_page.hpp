#pragma once

#include "laserchorus/experiments/assessment.hpp"
#include "laserchorus/report/page.hpp"

namespace laserchorus {

Page assessment_page(const Assessment& assessment);

}  // namespace laserchorus
