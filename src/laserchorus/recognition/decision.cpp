#include "laserchorus/recognition/decision.hpp"

#include <algorithm>

#include "laserchorus/recognition/correlation_rule.hpp"
#include "laserchorus/recognition/ridge_rule.hpp"

namespace laserchorus {
namespace {

Match match_of(std::span<const float> scores) {
  const auto best = static_cast<std::uint32_t>(std::ranges::max_element(scores) - scores.begin());
  std::uint32_t second = best;
  for (std::uint32_t other = 0; other < scores.size(); ++other) {
    if (other != best && (second == best || scores[other] > scores[second])) second = other;
  }
  return {best, scores[best], second, scores[second], false};
}

}  // namespace

Verdicts rank_classes(Matrix scores) {
  std::vector<Match> matches(scores.rows);
  for (std::size_t row = 0; row < scores.rows; ++row) matches[row] = match_of(scores[row]);
  return {std::move(scores), std::move(matches)};
}

std::unique_ptr<DecisionRule> make_decision_rule(const Settings& settings) {
  const std::string& rule = settings.word("decision.rule");
  if (rule == "ridge") return std::make_unique<RidgeRule>(settings);
  return std::make_unique<CorrelationRule>(rule == "spearman");
}

}  // namespace laserchorus
