#pragma once

// The kinds of analysis, for `analyze` to choose from.

#include <cstdint>
#include <span>

#include "laserchorus/engine/simulate.hpp"
#include "laserchorus/experiments/findings.hpp"

namespace laserchorus {

/// Networks under one analysis. Each has its settings, its run and findings to fill.
struct Subjects {
  const Analysis& analysis;
  std::span<const Settings> settings;
  std::span<const Run> runs;
  std::span<Findings> findings;
  const Progress& progress;

  const Detector& detector(std::size_t subject) const { return runs[subject].scenario->detector; }
  /// The number that users know a recorded laser by.
  Cell laser(std::size_t subject, std::size_t recorded) const {
    return static_cast<std::int64_t>(detector(subject).lasers[recorded] + 1);
  }
};

void find_steady_states(const Subjects& subjects);
void find_exponents(const Subjects& subjects);
void find_consistencies(const Subjects& subjects);
void find_recognition_rates(const Subjects& subjects);

void find_spectra(const Subjects& subjects);
void find_correlations(const Subjects& subjects);
void find_extrema(const Subjects& subjects);

}  // namespace laserchorus
