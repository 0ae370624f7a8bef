#include "laserchorus/recognition/decision.hpp"

#include "laserchorus/recognition/correlation_rule.hpp"

namespace laserchorus {

std::unique_ptr<DecisionRule> make_decision_rule(const Settings& settings) {
  return std::make_unique<CorrelationRule>(settings.word("decision.rule") == "spearman");
}

}  // namespace laserchorus
