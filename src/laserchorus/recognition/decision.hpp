#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "laserchorus/recognition/signature.hpp"

namespace laserchorus {

/// What a decision rule keeps of the references: vectors as long as a signature, each of a class.
struct Templates {
  Matrix vectors;
  std::vector<std::uint32_t> classes;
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
  virtual Matrix score(const Templates& templates, std::size_t class_count,
                       Matrix signatures) const = 0;
};

/// The rule that `decision.rule` names.
std::unique_ptr<DecisionRule> make_decision_rule(const Settings& settings);

}  // namespace laserchorus
