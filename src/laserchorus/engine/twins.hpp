#pragma once

#include <deque>
#include <span>
#include <vector>

#include "laserchorus/engine/bundle.hpp"

namespace laserchorus {

/// Runs with slightly displaced copies of themselves. Each twin has a bundle of its own, in which
/// a run keeps its lane, so the displacements of all lanes are worked on together. Single
/// precision would bias an exponent by 2%, and need renormalising so often that it saves nothing.
class Twins {
 public:
  /// A displacement's size against the laser's own scale. It lies between rounding and curvature.
  static constexpr double kDisplacement = 1e-9;

  /// The runs start a little off their prepared state, which may be unstable.
  Twins(const Plan& plan, Shape shape, std::span<const Run* const> runs, std::size_t twins);

  const Bundle<double>& original() const { return bundles_.front(); }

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
  void list_parts();
  double* row_of(std::size_t bundle, const Coordinate& coordinate) const;
  void add_random(std::size_t bundle, double size, bool to_history);
  void find_products();
  void factorise(std::size_t lane);
  void recombine(double* Memory<double>::* array, std::span<const std::size_t> parts,
                 std::size_t rows);

  const Plan& plan_;
  std::size_t lanes_;
  std::size_t twins_;
  std::size_t block_size_;
  std::size_t part_size_;  ///< Of what a link carries of x, or of y.
  bool displaced_ = false;
  std::deque<Bundle<double>> bundles_;
  std::vector<std::uint64_t> seeds_;
  std::vector<Coordinate> coordinates_;
  std::vector<double> scales_;    ///< [laser][field, carriers][lane]
  std::vector<double> products_;  ///< [twin][twin][lane]
  std::vector<double> growth_;
  std::vector<double> mixing_;  ///< [twin][twin][term][lane]
  std::vector<std::size_t> state_parts_, history_parts_;
};

}  // namespace laserchorus
