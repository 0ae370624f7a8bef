#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "laserchorus/io/data_set.hpp"
#include "laserchorus/recognition/evaluation.hpp"

namespace laserchorus {

inline constexpr std::string_view kPaper = "paper";
inline constexpr std::string_view kPaperTuned = "paper-tuned";
inline constexpr std::string_view kLiteral = "literal";
inline constexpr std::string_view kFreeRunning = "free-running";
inline constexpr std::string_view kRowSums = "no lasers: row sums";
inline constexpr std::string_view kPixels = "no lasers: pixels";

/// How many images and trials to spend on each digit. The paper has 40 references and 400 trials.
struct Effort {
  std::size_t references = 40;
  std::size_t held_out = 100;
  std::size_t trials = 400;
  std::size_t few_trials = 40;  ///< For `literal`, and for `paper-tuned` under milder noise.
  /// Whether `paper-tuned` faces every claim, or only the worst-digit floors.
  bool every_claim = false;
  std::size_t free_running_references = 3;  ///< With none, that reading is left out.

  static Effort quick() { return {5, 5, 5, 5, false, 0}; }
  static Effort full() { return {40, 100, 400, 400, true, 40}; }
};

/// The images and settings that all of the paper's experiments share.
class PaperStudy {
 public:
  /// `assignments` go over every preset. Throws an InputError unless the classes are 0 to 9.
  PaperStudy(const DataSet& data, Effort effort, std::vector<std::string> assignments);

  const Effort& effort() const { return effort_; }
  const LabelledImages& references() const { return references_; }
  const LabelledImages& held_out() const { return held_out_; }
  const std::vector<std::string>& assignments() const { return assignments_; }
  Settings settings(std::string_view preset) const;
  ImageNoise noise(double strength) const { return {.strength = strength, .seed = seed_}; }

 private:
  Effort effort_;
  LabelledImages references_;
  LabelledImages held_out_;
  std::vector<std::string> assignments_;
  std::uint64_t seed_;
};

enum class Protocol {
  closed_set,  ///< Noisy copies of the references.
  digit_zero,  ///< The same, for digit 0 alone.
  held_out,    ///< Other handwriting.
};

struct Measurement {
  std::string_view reading;
  double injection_per_ns;  ///< 0 for a control.
  std::size_t references;   ///< For each digit.
  Protocol protocol;
  double noise;
  Confusion confusion{0};
};

using Measurements = std::vector<Measurement>;

enum class Scope { rate_table, whole_paper };

/// The rate table needs only `paper` and the controls, at the paper's four injection strengths.
Measurements measure_paper(const PaperStudy& study, Scope scope, const Progress& progress = {});

}  // namespace laserchorus
