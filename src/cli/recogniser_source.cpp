#include "cli/recogniser_source.hpp"

#include <fmt/core.h>

#include <utility>

#include "cli/progress_bar.hpp"
#include "laserchorus/error.hpp"
#include "laserchorus/io/data_set.hpp"
#include "laserchorus/recognition/preset_choice.hpp"
#include "laserchorus/settings/declarations.hpp"
#include "laserchorus/settings/presets.hpp"

namespace laserchorus::cli {

std::vector<Option> EnrolmentArguments::options() {
  return {
      {"--labels", "The images' classes: IDX, .npy, or text with one a line", &labels},
      {"--sample", "Take the images from the built-in sample of MNIST", &sample},
      {"--preset", "The recogniser to use; by default, the best for this many images", &preset},
      {"--config", "A TOML file to put over the preset, which is then paper by default", &config},
      {"--per-class", "Enrol only this many images of each class", &per_class},
      {"--image-noise", "The noise to expect in images, where 1 is full scale", &image_noise}};
}

Settings EnrolmentArguments::settings(const Common& common) const {
  Settings layers = common.layered(preset.empty() ? Settings() : preset_settings(preset), config);
  if (expects_noise()) layers.set("decision.image_noise", image_noise, "--image-noise");
  return layers;
}

ImageInput EnrolmentArguments::find(const std::string& images) const {
  if (sample && !(images.empty() && labels.empty())) {
    throw InputError("--sample stands in for IMAGES and --labels; give one or the other");
  }
  if (!sample && images.empty()) {
    throw InputError("IMAGES is required, or --sample for the built-in digits; see --help");
  }
  return sample ? ImageInput() : find_images({images}, labels, DataSetPart::training);
}

References EnrolmentArguments::read(const ImageInput& input, const Settings& settings,
                                    std::size_t count) const {
  if (!sample) return read_references(input, settings, count);
  return make_references(take_per_class(built_in_sample().training, count == 0 ? SIZE_MAX : count),
                         settings);
}

Recogniser EnrolmentArguments::enroll(const References& references, const Common& common) const {
  EnrolmentArguments chosen = *this;
  if (preset.empty() && !config.empty()) {
    // Another preset's encoder or rule would show through wherever the file is silent.
    chosen.preset = "paper";
  } else if (preset.empty()) {
    const PresetChoice choice = choose_preset(references.set.labels.size());
    chosen.preset = choice.name;
    fmt::print(stderr, "Using the preset {}, because {}\n", choice.name, choice.reason);
  }
  Settings layers = chosen.settings(common);
  record_form(references.form, layers);
  ProgressBar bar("Enrolling");
  return Recogniser::enroll(layers, references.set, bar.progress());
}

Recogniser restore(const RecogniserFile& file, const Common& common) {
  Recogniser::Contents contents = file.contents();
  const Settings saved = std::exchange(contents.settings, common.layered(contents.settings));
  for (const Declaration& setting : declarations()) {
    const bool learned =
        setting.key.starts_with("encoder.") || setting.key.starts_with("decision.");
    if (learned && contents.settings.value(setting.key) != saved.value(setting.key)) {
      contents.settings.refuse(setting.key, "is fixed in a saved recogniser; enrol again with it");
    }
  }
  return Recogniser(std::move(contents));
}

}  // namespace laserchorus::cli
