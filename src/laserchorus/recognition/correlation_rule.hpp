#pragma once

#include "laserchorus/recognition/decision.hpp"

namespace laserchorus {

/// A class scores the correlation of its best reference: Pearson's, or, on ranks, Spearman's.
/// A match is confident if it is clearly closer than the runner-up and than featureless images.
class CorrelationRule : public DecisionRule {
 public:
  explicit CorrelationRule(bool on_ranks) : on_ranks_(on_ranks) {}
  Templates learn(const Enrolment& enrolment, const Progress& progress) const override;
  bool can_use(const Templates& templates, std::size_t /*class_count*/) const override {
    return templates.offsets.empty();
  }
  Verdicts judge(const Templates& templates, std::size_t class_count,
                 Matrix signatures) const override;

 private:
  /// Makes the dot product of two signatures their correlation.
  void prepare(Matrix& signatures) const;

  bool on_ranks_;
};

}  // namespace laserchorus
