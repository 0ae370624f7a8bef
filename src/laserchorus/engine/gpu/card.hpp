#pragma once

#include <functional>
#include <memory>

#include "laserchorus/engine/gpu/launch.hpp"

namespace laserchorus {

/// One thread's queue of work on a GPU. Copies and launches run in order, and may still be under
/// way until `wait` returns. Every failure throws.
class Card {
 public:
  virtual ~Card() = default;

  virtual std::size_t total_bytes() const = 0;
  /// The memory lasts until `release`.
  virtual void* allocate(std::size_t bytes) = 0;
  virtual void release(void* memory) noexcept = 0;
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
  virtual void zero(void* memory, std::size_t bytes) = 0;
  virtual void run(const Launch<float>& launch) = 0;
  virtual void run(const Launch<double>& launch) = 0;
  virtual void wait() = 0;
};

/// Throws an InputError that says why, if there is no GPU to use.
std::unique_ptr<Card> open_cuda_card();

/// What `run.device = "cuda"` opens. Tests put a card of their own here.
inline std::function<std::unique_ptr<Card>()> open_card = open_cuda_card;

/// The time that this process's kernels have taken, each timed by itself.
double cuda_kernel_seconds();

}  // namespace laserchorus
