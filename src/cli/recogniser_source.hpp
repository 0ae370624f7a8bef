#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "laserchorus/io/recogniser_file.hpp"
#include "laserchorus/io/references.hpp"

namespace laserchorus::cli {

/// The arguments that say how to enrol, which `enroll` and `evaluate` share.
struct EnrolmentArguments {
  std::string labels, preset, config;
  std::size_t per_class = 0;
  double image_noise = -HUGE_VAL;
  bool sample = false;

  std::vector<Option> options();
  bool expects_noise() const { return image_noise != -HUGE_VAL; }
  /// Every layer, over the named preset. Without one, this is enough to read the images.
  Settings settings(const Common& common) const;
  /// Where `images` are, or nothing for the built-in sample. Refuses both, and neither.
  ImageInput find(const std::string& images) const;
  /// Reads `count` images a class, or all if that is 0.
  References read(const ImageInput& input, const Settings& settings, std::size_t count) const;
  /// Chooses a preset by the number of references unless one is named, and says so.
  Recogniser enroll(const References& references, const Common& common) const;
};

/// A saved recogniser under `--set`, which may change the lasers but not what was learned.
Recogniser restore(const RecogniserFile& file, const Common& common);

}  // namespace laserchorus::cli
