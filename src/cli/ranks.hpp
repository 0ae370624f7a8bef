#pragma once

#include <functional>

#include "laserchorus/experiments/sweep.hpp"

namespace laserchorus::cli {

/// The processes that a launcher such as mpirun started together, or this one alone.
struct Launch {
  Ranks ranks;
  /// For success only. A rank that fails just exits, and the launcher then stops the others.
  std::function<void()> leave = [] {};
};

/// Loads MPI only if there are several processes. Throws an InputError if they cannot be joined,
/// as each would otherwise do the whole job.
Launch join_launch();

}  // namespace laserchorus::cli

/// The one function of the MPI module.
extern "C" void laserchorus_join_mpi(laserchorus::cli::Launch& launch);
