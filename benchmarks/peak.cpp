// Prints one core's peak in single precision, in GFLOP/s.

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

int main() {
  constexpr int kBytes = __BIGGEST_ALIGNMENT__;  // The widest vector that the compiler may use.
  using Vector = float __attribute__((vector_size(kBytes)));
  constexpr int kChains = 12;
  constexpr int kRepeats = 1'000'000;
  volatile float unknown = 0.5;
  double best = 0;
  for (int trial = 0; trial < 30; ++trial) {
    const Vector factor = Vector{} + unknown;
    Vector chains[kChains];
#pragma GCC unroll 12
    for (Vector& chain : chains) chain = Vector{} + unknown;
    const auto began = std::chrono::steady_clock::now();
    for (int i = 0; i < kRepeats; ++i) {
#pragma GCC unroll 12
      for (Vector& chain : chains) chain = chain * factor + factor;
    }
#pragma GCC unroll 12
    for (const Vector& chain : chains) unknown = chain[0] / 2;
    const std::chrono::duration<double, std::nano> took = std::chrono::steady_clock::now() - began;
    best = std::max(best, 2.0 * kRepeats * kChains * kBytes / sizeof(float) / took.count());
  }
  fmt::print("{:.1f}\n", best);
}
