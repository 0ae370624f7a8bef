#pragma once

#include <string>
#include <utility>
#include <vector>

#include "laserchorus/experiments/paper_study.hpp"
#include "laserchorus/io/table.hpp"

namespace laserchorus {

enum class ClaimKind {
  worst_digit,     ///< A floor under every digit's rate.
  perfect_digits,  ///< Some digits stay at 100% under more noise.
  digit_zero,      ///< A floor under digit 0's rate as the injection varies.
  trend,           ///< A rate falls as the injection grows.
};

/// One numerical claim of the paper beside what one reading gives.
struct Finding {
  ClaimKind kind;
  std::string claim;
  std::string published;
  double ours;  ///< A rate in percent, or for a trend its change in points.
  std::pair<double, double> interval;
  std::size_t trials;  ///< None if the claim was not tested.
  bool met;

  std::string_view verdict() const { return trials == 0 ? "not run" : met ? "met" : "not met"; }
};

/// A floor is met if the lowest measured rate reaches it. A fall is met if its whole 95% interval
/// lies below zero. The claims come in the same order for every reading.
std::vector<Finding> judge_claims(const Measurements& measurements, std::string_view reading);

/// The findings of `paper` and `paper-tuned` in tidy form.
Table verdict_table(const Measurements& measurements);

/// The verdict in four sentences. It needs the measurements of the whole paper.
std::vector<std::string> verdict_summary(const Measurements& measurements);

}  // namespace laserchorus
