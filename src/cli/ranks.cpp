#include "cli/ranks.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <cstdlib>

#include "laserchorus/error.hpp"
#include "laserchorus/version.hpp"

namespace laserchorus::cli {
namespace {

// Open MPI's launcher, MPICH's, and srun.
std::size_t launched_processes() {
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    if (const char* count = std::getenv(name)) return std::strtoul(count, nullptr, 10);
  }
  return 1;
}

std::filesystem::path module_path() {
  Dl_info library{};
  ::dladdr(reinterpret_cast<const void*>(&version), &library);
  return std::filesystem::path(library.dli_fname).replace_filename("liblaserchorus_mpi.so");
}

}  // namespace

Launch join_launch() {
  Launch launch;
  const std::size_t processes = launched_processes();
  if (processes <= 1) return launch;
  // Open MPI's own plug-ins look for its symbols globally.
  void* module = ::dlopen(module_path().c_str(), RTLD_NOW | RTLD_GLOBAL);
  if (module == nullptr) {
    throw InputError(fmt::format(
        "started as {} ranks, but this build has no MPI ({}); run one process, or install "
        "libopenmpi-dev and build again",
        processes, ::dlerror()));
  }
  reinterpret_cast<decltype(&laserchorus_join_mpi)>(::dlsym(module, "laserchorus_join_mpi"))(
      launch);
  if (launch.ranks.count == processes) return launch;
  launch.leave();
  throw InputError(fmt::format(
      "started as {} ranks, but MPI joined {}; use the mpirun of the MPI that this was built with",
      processes, launch.ranks.count));
}

}  // namespace laserchorus::cli
