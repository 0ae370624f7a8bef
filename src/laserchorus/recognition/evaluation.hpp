#pragma once

#include <cstddef>
#include <map>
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
  explicit Confusion(std::size_t classes) : rows_(classes) {}

  void add(std::size_t truth, std::size_t label) { ++rows_[truth][label]; }
  Confusion& operator+=(const Confusion& other);

  std::size_t classes() const { return rows_.size(); }
  std::size_t count(std::size_t truth, std::size_t label) const;
  /// The labels that a class got, with their counts.
  const std::map<std::size_t, std::size_t>& labels_of(std::size_t truth) const {
    return rows_[truth];
  }
  Rate of_class(std::size_t truth) const;
  Rate overall() const;
  /// Among the classes that had trials.
  Rate worst() const;

 private:
  /// Sparse, since a full matrix grows with the square of the number of classes.
  std::vector<std::map<std::size_t, std::size_t>> rows_;
};

/// Recognises `draws` noisy copies of each image. Pass the references themselves for the closed
/// set. Memory does not grow with the number of trials.
Confusion evaluate(const Recogniser& recogniser, const LabelledImages& tests,
                   const ImageNoise& noise = {}, std::size_t draws = 1,
                   const Progress& progress = {});

}  // namespace laserchorus
