#pragma once

#include <span>
#include <vector>

#include "laserchorus/model/scenario.hpp"

namespace laserchorus {

/// The longest step on a rung of the ladder. Rung 0 is the top.
double rung_step_fs(int rung);

/// Chooses a run's step from the fastest rate at which any of its fields can change.
class StepRule {
 public:
  explicit StepRule(const Scenario& scenario);

  /// The rung that meets the tolerance. Throws an InputError for a drive that is out of range, or
  /// for a forced step that is not safe.
  int rung_for(std::span<const double> drive);

  /// A series whose last term grows past this has not met the tolerance, whatever was foreseen.
  double largest_last_term() const { return largest_last_term_; }

 private:
  struct LaserScale {
    double chirp;       ///< |1 + iα|: how much faster the phase moves than the amplitude
    double amplitude;   ///< Solitary
    double stiffness;   ///< How the net gain falls with the photon number
    double quiet_rate;  ///< Without injection
    double detuning_rate;

    /// The net gain that balances an injected field, in size.
    double balancing_rate(double injection) const;
  };

  double fastest_rate(std::span<const double> drive);
  void find_extremes(std::span<const double> drive);
  double current_swing_rate(std::size_t laser) const;

  const Scenario& scenario_;
  double tolerance_;
  double longest_turn_;  ///< The most that the fastest rate may do in a step, in radians.
  double largest_last_term_ = 0;
  std::vector<LaserScale> scales_;
  std::vector<double> link_fields_;
  std::vector<double> least_drive_, most_drive_, peak_weight_, injection_;
};

}  // namespace laserchorus
