#include <cuda_runtime.h>

#include <atomic>
#include <cstdio>
#include <string>

#include "laserchorus/engine/gpu/card.hpp"
#include "laserchorus/engine/gpu/thread.hpp"
#include "laserchorus/error.hpp"

namespace laserchorus {
namespace {

constexpr int kWarp = kWarpShape.runs;
constexpr int kScratch = kWarpShape.scratch_size();
constexpr int kWarpsInBlock = 2;

std::atomic<double> kernel_seconds = 0;

void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  throw std::runtime_error(std::string("CUDA failed to ") + action + ": " +
                           cudaGetErrorString(status));
}

/// For clean-up, which cannot throw. After a fault every call fails alike, and that is reported.
void warn(cudaError_t status) noexcept {
  if (status == cudaSuccess || std::uncaught_exceptions() > 0) return;
  std::fprintf(stderr, "CUDA failed to clean up: %s\n", cudaGetErrorString(status));
}

template <class T>
__global__ void __launch_bounds__(kWarpsInBlock* kWarp)
    run_bundles(const __grid_constant__ Launch<T> launch) {
  __shared__ T scratch[kWarpsInBlock][kScratch];
  gpu::run_thread(launch, std::size_t{blockIdx.x} * blockDim.x + threadIdx.x,
                  scratch[threadIdx.x / kWarp]);
}

class Event {
 public:
  Event() { check(cudaEventCreate(&event_), "make an event"); }
  Event(const Event&) = delete;
  ~Event() { warn(cudaEventDestroy(event_)); }
  operator cudaEvent_t() const { return event_; }

 private:
  cudaEvent_t event_;
};

/// Each host thread has its own stream, so one thread's copies overlap with another's kernels.
class CudaCard : public Card {
 public:
  std::size_t total_bytes() const override {
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "measure the card's memory");
    return total;
  }

  void* allocate(std::size_t bytes) override {
    void* memory = nullptr;
    check(cudaMallocAsync(&memory, bytes, cudaStreamPerThread), "allocate memory");
    return memory;
  }

  void release(void* memory) noexcept override { warn(cudaFreeAsync(memory, cudaStreamPerThread)); }

  void copy(void* to, const void* from, std::size_t bytes) override {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, cudaStreamPerThread), "copy");
  }

  void zero(void* memory, std::size_t bytes) override {
    check(cudaMemsetAsync(memory, 0, bytes, cudaStreamPerThread), "clear memory");
  }

  void run(const Launch<float>& launch) override { start(launch); }
  void run(const Launch<double>& launch) override { start(launch); }

  void wait() override {
    check(cudaStreamSynchronize(cudaStreamPerThread), "finish its work");
    if (!launched_) return;
    launched_ = false;
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, began_, ended_), "time the kernel");
    kernel_seconds += milliseconds / 1e3;
  }

 private:
  template <class T>
  void start(const Launch<T>& launch) {
    const auto blocks = static_cast<unsigned>((launch.bundles + kWarpsInBlock - 1) / kWarpsInBlock);
    check(cudaEventRecord(began_, cudaStreamPerThread), "record an event");
    run_bundles<<<blocks, kWarpsInBlock * kWarp, 0, cudaStreamPerThread>>>(launch);
    check(cudaGetLastError(), "launch the kernel");
    check(cudaEventRecord(ended_, cudaStreamPerThread), "record an event");
    launched_ = true;
  }

  Event began_, ended_;
  bool launched_ = false;
};

}  // namespace

std::unique_ptr<Card> open_cuda_card() {
  int cards = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&cards); status != cudaSuccess) {
    throw InputError(std::string("CUDA cannot start (") + cudaGetErrorString(status) +
                     "); use --device cpu, or a machine with an NVIDIA GPU and its driver");
  }
  // By default the pool gives its memory back at every wait, and each batch would ask anew.
  cudaMemPool_t pool = nullptr;
  std::uint64_t keep_all = UINT64_MAX;
  check(cudaDeviceGetDefaultMemPool(&pool, 0), "find the memory pool");
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep_all),
        "set the pool up");
  return std::make_unique<CudaCard>();
}

double cuda_kernel_seconds() {
  return kernel_seconds;
}

}  // namespace laserchorus
