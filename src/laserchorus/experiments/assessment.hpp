#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "laserchorus/io/image_reader.hpp"
#include "laserchorus/recognition/evaluation.hpp"

namespace laserchorus {

struct NoisePlan {
  ImageNoiseKind kind = ImageNoiseKind::gaussian;
  std::vector<double> levels = {0};
  /// Noisy copies of each image. 0 means ten in the closed set, as in the paper, and one held out.
  std::size_t draws = 0;
};

/// Throws an InputError for a level or a count out of range.
void validate(const NoisePlan& plan);

/// The trials of one protocol: the closed set, or held-out images.
struct Trials {
  std::string_view protocol;
  std::size_t images = 0;
  /// For each noise level, one for each system.
  std::vector<std::vector<Confusion>> confusions;
};

/// Tries a recogniser and its no-laser controls on the same noisy images.
class Assessment {
 public:
  /// Enrols the controls.
  Assessment(Recogniser recogniser, const LabelledImages& references, NoisePlan plan,
             const Progress& progress = {});

  /// Tries noisy copies of the references, or of the first 100 in each class.
  void try_closed_set(const LabelledImages& references, const Progress& progress = {});
  /// Leaves out any image that is one of the references.
  void try_held_out(const LabelledImages& tests, const Progress& progress = {});
  void try_held_out(ImageReader& reader, const Progress& progress = {});

  const Recogniser& recogniser() const { return systems_.front(); }
  const NoisePlan& plan() const { return plan_; }
  std::size_t references() const { return reference_count_; }
  /// "lasers", then the controls.
  const std::vector<std::string>& system_names() const { return system_names_; }
  /// The protocols that had any trials, held out first.
  std::vector<const Trials*> results() const;
  std::size_t references_among_tests() const { return references_among_tests_; }

 private:
  void run(Trials& trials, const LabelledImages& tests, std::size_t usual_draws,
           const Progress& progress) const;

  NoisePlan plan_;
  std::vector<Recogniser> systems_;
  std::vector<std::string> system_names_;
  std::size_t reference_count_;
  std::unordered_set<std::uint64_t> reference_keys_;
  std::size_t references_among_tests_ = 0;
  Trials held_out_{"held out"};
  Trials closed_set_{"closed set"};
};

}  // namespace laserchorus
