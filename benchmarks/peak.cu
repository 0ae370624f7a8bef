// Prints a GPU's peak in single precision, in GFLOP/s.

#include <algorithm>
#include <chrono>
#include <cstdio>

constexpr int kBlocks = 1 << 14;
constexpr int kThreads = 256;
constexpr int kChains = 8;
constexpr int kRepeats = 1 << 14;

__device__ float never_written;

__global__ void multiply_and_add(float factor) {
  float chains[kChains];
  for (int i = 0; i < kChains; ++i) chains[i] = static_cast<float>(i + threadIdx.x);
#pragma unroll 16
  for (int repeat = 0; repeat < kRepeats; ++repeat) {
    for (float& chain : chains) chain = fmaf(chain, factor, factor);
  }
  float sum = 0;
  for (const float chain : chains) sum += chain;
  if (sum < 0) never_written = sum;
}

int main() {
  double best = 0;
  for (int trial = 0; trial < 5; ++trial) {
    const auto began = std::chrono::steady_clock::now();
    multiply_and_add<<<kBlocks, kThreads>>>(0.5F);
    if (cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess) return 1;
    const std::chrono::duration<double, std::nano> took = std::chrono::steady_clock::now() - began;
    best = std::max(best, 2.0 * kBlocks * kThreads * kChains * kRepeats / took.count());
  }
  std::printf("%.0f\n", best);
}
