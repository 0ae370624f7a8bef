#pragma once

// The public interface. It is installed with every header that it reaches, and no other.

#include "laserchorus/engine/parallel.hpp"
#include "laserchorus/engine/simulate.hpp"
#include "laserchorus/error.hpp"
#include "laserchorus/experiments/findings.hpp"
#include "laserchorus/experiments/sweep.hpp"
#include "laserchorus/io/data_set.hpp"
#include "laserchorus/io/recogniser_file.hpp"
#include "laserchorus/io/references.hpp"
#include "laserchorus/recognition/evaluation.hpp"
#include "laserchorus/recognition/recogniser.hpp"
#include "laserchorus/settings/presets.hpp"
#include "laserchorus/version.hpp"
