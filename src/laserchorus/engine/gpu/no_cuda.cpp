#include "laserchorus/engine/gpu/card.hpp"
#include "laserchorus/error.hpp"

namespace laserchorus {

std::unique_ptr<Card> open_cuda_card() {
  throw InputError("this build has no CUDA; use --device cpu, or build with nvcc on the path");
}

double cuda_kernel_seconds() {
  return 0;
}

}  // namespace laserchorus
