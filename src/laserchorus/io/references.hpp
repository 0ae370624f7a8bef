#pragma once

#include <cstddef>
#include <filesystem>
#include <vector>

#include "laserchorus/io/image_reader.hpp"
#include "laserchorus/io/output_file.hpp"
#include "laserchorus/recognition/recogniser.hpp"

namespace laserchorus {

/// Files of images, and the file of their labels if they need one.
struct ImageInput {
  std::vector<ImageFile> files;
  std::filesystem::path labels;

  /// Every file that will be read.
  Paths paths() const;
};

/// Which part of a data-set folder stands for it.
enum class DataSetPart { training, test };

/// Lists files and folders of images. Refuses one that is not there.
ImageInput find_images(const Paths& paths, const std::filesystem::path& labels, DataSetPart part);

struct References {
  LabelledImages set;
  ImageForm form;
};

/// Reads the first `per_class` images of each class, or all if that is 0, judges their form as far
/// as `settings` leave it open, and brings them to it.
References read_references(const ImageInput& input, const Settings& settings,
                           std::size_t per_class = 0);

/// The same for images that are in memory.
References make_references(LabelledImages images, const Settings& settings);

/// Streams images in the form of a recogniser's references.
ImageReader open_for(const Recogniser& recogniser, const ImageInput& input);

}  // namespace laserchorus
