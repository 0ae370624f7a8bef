#pragma once

#include <deque>
#include <span>
#include <vector>

#include "laserchorus/engine/bundle.hpp"

namespace laserchorus {

/// Runs with slightly displaced copies of themselves. Each twin has a bundle of its own, in which
/// a run keeps its lane, so the displacements of all lanes are worked on together.
template <class T>
class Twins {
 public:
  /// A displacement's size against the laser's own scale. It lies between rounding and curvature.
  static constexpr double kDisplacement = sizeof(T) == sizeof(float) ? 1e-4 : 1e-8;

  /// The runs start a little off their prepared state, which may be unstable.
  Twins(const Plan& plan, Shape shape, std::span<const Run* const> runs, std::size_t twins);

  const Bundle<T>& original() const { return bundles_.front(); }

  /// Until `displace`, only the original moves.
  void advance(const Stretch& stretch);

  /// Puts the twins in random directions. The prepared light must all have arrived by then.
  void displace();

  /// Makes the displacements orthogonal, in order, and of their first size again. Returns the
  /// factor by which each had grown, as [twin][lane].
  std::span<const double> renormalise();

 private:
  /// A row of values, one for each lane, that counts towards the size of a displacement.
  struct Coordinate {
    bool in_history;
    std::size_t offset;
    std::size_t scale;  ///< Its first lane's place in `scales_`.
    double weight;
  };

  void choose_coordinates(std::span<const Run* const> runs);
  T* row_of(std::size_t bundle, const Coordinate& coordinate) const;
  void add_random(std::size_t bundle, double size, bool to_history);
  void find_products();
  void factorise(std::size_t lane);
  void recombine(bool in_history, std::size_t offset, std::size_t size);

  const Plan& plan_;
  std::size_t lanes_;
  std::size_t twins_;
  std::size_t block_size_;
  bool displaced_ = false;
  std::deque<Bundle<T>> bundles_;
  std::vector<std::uint64_t> seeds_;
  std::vector<Coordinate> coordinates_;
  std::vector<double> scales_;    ///< [laser][field, carriers][lane]
  std::vector<double> products_;  ///< [twin][twin][lane]
  std::vector<double> growth_;
  std::vector<T> mixing_;  ///< [twin][twin][row of a block][lane]
  std::vector<T> differences_;
};

extern template class Twins<float>;
extern template class Twins<double>;

}  // namespace laserchorus
