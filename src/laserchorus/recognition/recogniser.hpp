#pragma once

#include <memory>
#include <string>
#include <vector>

#include "laserchorus/recognition/decision.hpp"

namespace laserchorus {

/// An encoder, the lasers and a decision rule, with what the rule has learned.
class Recogniser {
 public:
  /// All that there is to save.
  struct Contents {
    Settings settings;
    std::size_t height;
    std::size_t width;
    std::vector<std::string> classes;
    Templates templates;
  };

  static Recogniser enroll(const Settings& settings, const LabelledImages& references,
                           const Progress& progress = {}, Control control = Control::none);
  /// Throws an InputError if the templates do not fit the settings and the classes.
  explicit Recogniser(Contents contents, Control control = Control::none);

  const Contents& contents() const { return contents_; }
  const std::vector<std::string>& classes() const { return contents_.classes; }
  const SignatureMeter& meter() const { return meter_; }

  /// Throws an InputError unless the images have the references' size.
  void check_size(const Images& images) const;

  /// A row for each image, and a column for each class.
  Matrix score(const Images& images, const Progress& progress = {}) const;
  std::vector<Match> recognize(const Images& images, const Progress& progress = {}) const;

 private:
  Recogniser(const Settings& settings, const LabelledImages& references, const Progress& progress,
             Control control);
  Verdicts judge(std::span<const float> pixels, const Progress& progress) const;

  Contents contents_;
  SignatureMeter meter_;
  std::shared_ptr<const DecisionRule> rule_;
};

}  // namespace laserchorus
