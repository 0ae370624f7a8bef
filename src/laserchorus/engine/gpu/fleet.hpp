#pragma once

#include <memory>
#include <span>
#include <vector>

#include "laserchorus/engine/bundle.hpp"
#include "laserchorus/engine/gpu/card.hpp"

namespace laserchorus {

/// The runs of a plan that one thread may have on the card at once. Throws an InputError if not
/// even one bundle fits.
std::size_t runs_in_fleet(const Plan& plan);

/// Many bundles on a GPU, used as one Bundle is on the CPU.
template <class T>
class Fleet {
 public:
  Fleet(const Plan& plan, Shape shape);

  void load(std::span<const Run* const> runs);
  void advance(const Stretch& stretch);
  bool is_sound(int run, double largest_last_term) const;
  const T* samples_of(std::size_t run) const;

 private:
  using Block = std::unique_ptr<void, std::function<void(void*)>>;
  template <class Value>
  Value* allocate(std::size_t count, std::vector<Block>& owner);
  template <class Value>
  Value* upload(const std::vector<Value>& values, std::vector<Block>& owner);

  const Plan& plan_;
  Bundle<T> packer_;
  std::unique_ptr<Card> card_;
  std::vector<Block> wiring_, loaded_;
  Launch<T> launch_{};
  std::vector<T> samples_, worst_terms_;
};

extern template class Fleet<float>;
extern template class Fleet<double>;

}  // namespace laserchorus
