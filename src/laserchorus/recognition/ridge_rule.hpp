#pragma once

#include "laserchorus/recognition/examples.hpp"

namespace laserchorus {

/// A linear readout, fitted by ridge regression to the references and copies of them. A class
/// scores near 1 for its own images and near 0 for others. A match is confident if it is well ahead
/// of the runner-up, and about as like its class's mean signature as the class's examples are.
class RidgeRule : public DecisionRule {
 public:
  explicit RidgeRule(const Settings& settings);
  Templates learn(const Enrolment& enrolment, const Progress& progress) const override;
  bool can_use(const Templates& templates, std::size_t class_count) const override;
  Verdicts judge(const Templates& templates, std::size_t class_count,
                 Matrix signatures) const override;

 private:
  Copying copying_;
  double penalty_;  ///< 0 leaves the choice to the examples that are held back.
};

}  // namespace laserchorus
