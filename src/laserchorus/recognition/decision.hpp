#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "laserchorus/recognition/signature.hpp"

namespace laserchorus {

/// An image's two best classes, as indices. With only one class, that is the runner-up too.
struct Match {
  std::uint32_t best;
  float score;
  std::uint32_t runner_up;
  float runner_up_score;
  /// False for a close call, and for an image unlike any of the references.
  bool confident;
};

/// For each image, a row of scores with one for each class, and its match.
struct Verdicts {
  Matrix scores;
  std::vector<Match> matches;
};

/// Finds each row's two highest scores, and leaves it to the rule to call a match confident.
Verdicts rank_classes(Matrix scores);

/// What a decision rule keeps of the references. Every row is as long as a signature.
struct Templates {
  Matrix vectors;                      ///< What signatures are multiplied by.
  std::vector<std::uint32_t> classes;  ///< Of each vector.
  Matrix landmarks;                    ///< Signatures against which confidence is judged.
  std::vector<float> offsets;          ///< Ridge: added to each class's score.
  std::vector<float> least_likeness;   ///< Ridge: of a confident match to its class's landmark.
};

/// What a decision rule learns from.
struct Enrolment {
  const Images& images;
  const std::vector<std::uint32_t>& classes;  ///< Of each image.
  std::size_t class_count;
  const SignatureMeter& meter;
};

/// Gives a signature a score for each class. The highest wins.
class DecisionRule {
 public:
  virtual ~DecisionRule() = default;
  virtual Templates learn(const Enrolment& enrolment, const Progress& progress) const = 0;
  /// Whether templates from elsewhere have the parts that are particular to this rule.
  virtual bool can_use(const Templates& templates, std::size_t class_count) const = 0;
  virtual Verdicts judge(const Templates& templates, std::size_t class_count,
                         Matrix signatures) const = 0;
};

/// The rule that `decision.rule` names.
std::unique_ptr<DecisionRule> make_decision_rule(const Settings& settings);

}  // namespace laserchorus
