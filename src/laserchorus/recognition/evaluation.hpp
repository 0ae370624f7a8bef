#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "laserchorus/recognition/image_noise.hpp"
#include "laserchorus/recognition/recogniser.hpp"

namespace laserchorus {

struct Rate {
  std::size_t correct = 0;
  std::size_t trials = 0;

  double percent() const;
  /// Wilson's 95% interval, which takes the trials to be independent.
  std::pair<double, double> interval_percent() const;
};

/// How often each true class got each label.
class Confusion {
 public:
  explicit Confusion(std::size_t classes) : classes_(classes), counts_(classes * classes) {}

  void add(std::size_t truth, std::size_t label) { ++counts_[truth * classes_ + label]; }
  Confusion& operator+=(const Confusion& other);

  std::size_t classes() const { return classes_; }
  std::size_t count(std::size_t truth, std::size_t label) const {
    return counts_[truth * classes_ + label];
  }
  Rate of_class(std::size_t truth) const;
  Rate overall() const;
  /// Among the classes that had trials.
  Rate worst() const;

 private:
  std::size_t classes_;
  std::vector<std::size_t> counts_;
};

/// Recognises `draws` noisy copies of each image. Pass the references themselves for the closed
/// set. Memory does not grow with the number of trials.
Confusion evaluate(const Recogniser& recogniser, const LabelledImages& tests,
                   const ImageNoise& noise = {}, std::size_t draws = 1,
                   const Progress& progress = {});

}  // namespace laserchorus
