#pragma once

#include "laserchorus/recognition/decision.hpp"

namespace laserchorus {

/// A class scores the correlation of its best reference: Pearson's, or, on ranks, Spearman's.
class CorrelationRule : public DecisionRule {
 public:
  explicit CorrelationRule(bool on_ranks) : on_ranks_(on_ranks) {}
  Templates learn(const Enrolment& enrolment, const Progress& progress) const override;
  Matrix score(const Templates& templates, std::size_t class_count,
               Matrix signatures) const override;

 private:
  /// Makes the dot product of two signatures their correlation. A flat one correlates with nothing.
  void standardise(std::span<float> signature) const;

  bool on_ranks_;
};

}  // namespace laserchorus
