// A module of its own, so that the command loads MPI's many libraries only under a launcher.
// MPI ends the job by itself when a call fails.

#include <mpi.h>

#include <cstdint>
#include <limits>
#include <numeric>
#include <stdexcept>

#include "cli/ranks.hpp"

namespace {

int as_count(std::int64_t size) {
  if (size > std::numeric_limits<int>::max())
    throw std::length_error("an MPI message is over 2 GB");
  return static_cast<int>(size);
}

std::string broadcast_text(std::string text) {
  int size = as_count(std::ssize(text));
  MPI_Bcast(&size, 1, MPI_INT, 0, MPI_COMM_WORLD);
  text.resize(size);
  MPI_Bcast(text.data(), size, MPI_CHAR, 0, MPI_COMM_WORLD);
  return text;
}

std::string gather_texts(int ranks, const std::string& text) {
  const int size = as_count(std::ssize(text));
  std::vector<int> sizes(ranks);
  MPI_Gather(&size, 1, MPI_INT, sizes.data(), 1, MPI_INT, 0, MPI_COMM_WORLD);
  std::string joined(as_count(std::accumulate(sizes.begin(), sizes.end(), std::int64_t{0})), '\0');
  std::vector<int> offsets(ranks);
  std::exclusive_scan(sizes.begin(), sizes.end(), offsets.begin(), 0);
  MPI_Gatherv(text.data(), size, MPI_CHAR, joined.data(), sizes.data(), offsets.data(), MPI_CHAR, 0,
              MPI_COMM_WORLD);
  return joined;
}

}  // namespace

extern "C" void laserchorus_join_mpi(laserchorus::cli::Launch& launch) {
  int threading = 0;
  int own = 0;
  int count = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &threading);
  MPI_Comm_rank(MPI_COMM_WORLD, &own);
  MPI_Comm_size(MPI_COMM_WORLD, &count);
  launch.ranks = {static_cast<std::size_t>(own), static_cast<std::size_t>(count), broadcast_text,
                  std::bind_front(gather_texts, count)};
  launch.leave = MPI_Finalize;
}
