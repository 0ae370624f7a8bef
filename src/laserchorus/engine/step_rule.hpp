#pragma once

#include <optional>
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

  /// A series whose last term, the tail, grows past this has not met the tolerance, whatever was
  /// foreseen.
  double largest_last_term() const { return largest_last_term_; }

 private:
  /// What one laser's rate is made of. Rates are in 1/ns, and injections in field for each ns.
  struct LaserScale {
    double quiet;          ///< Its rate with no injection.
    double per_root;       ///< The exchange of photons and carriers, for each root of injection.
    double per_field;      ///< The injection's own pull.
    double pulsing;        ///< What a weakly damped laser adds once injection makes it pulse,
    double pulsing_onset;  ///< and the share of that for each unit of injection.
  };

  void find_link_fields();
  void find_extremes(std::span<const double> drive);
  double current_swing_rate(std::size_t laser) const;
  double fastest_rate(std::span<const double> drive);
  int safe_rung(std::span<const double> drive);
  bool is_gentle(std::span<const double> drive);

  const Scenario& scenario_;
  std::optional<double> gentle_limit_;  ///< Drives within this get the longest step.
  double longest_turn_;                 ///< The most that the fastest rate times the step may be.
  double largest_last_term_ = 0;
  std::vector<LaserScale> scales_;
  std::vector<double> link_fields_;
  std::vector<double> least_drive_, most_drive_, peak_weight_, injection_;
};

}  // namespace laserchorus
