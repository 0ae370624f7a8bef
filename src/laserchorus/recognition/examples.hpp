#pragma once

#include "laserchorus/recognition/decision.hpp"

namespace laserchorus {

/// How references are multiplied into the examples that a readout is fitted to.
struct Copying {
  explicit Copying(const Settings& settings);

  std::size_t least_examples;
  std::uint32_t redraws;
  float warp;
  double image_noise;
  std::uint64_t seed;
};

/// Copy 0 of a reference is not warped. Every draw of every copy gets its own image noise.
struct Example {
  std::uint32_t reference;
  std::uint32_t copy;
  std::uint32_t draw = 0;
};

struct ExampleSplit {
  std::vector<Example> fitted;
  std::vector<Example> held_back;  ///< A fifth, or a few thousand if that is fewer.
  std::vector<Example> refining;   ///< Further draws of them all, shuffled.
};

/// Holds back whole references, so that no copy of them is fitted, if the classes can spare any.
ExampleSplit split_examples(const Enrolment& enrolment, const Copying& copying);

/// Makes the examples' images and measures their signatures, across threads.
Matrix measure_examples(const Enrolment& enrolment, const Copying& copying,
                        std::span<const Example> examples, const Progress& progress);

}  // namespace laserchorus
