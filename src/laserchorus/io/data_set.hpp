#pragma once

#include <filesystem>

#include "laserchorus/recognition/images.hpp"

namespace laserchorus {

/// Images to take references from, and others to test on.
struct DataSet {
  LabelledImages training;
  LabelledImages test;
};

struct DataSetFiles {
  std::filesystem::path training_images, training_labels, test_images, test_labels;
};

/// Whether `path` is a folder of IDX files, as opposed to one of pictures.
bool is_data_set(const std::filesystem::path& path);

/// Finds MNIST's four IDX files in a folder, under any of their usual names, gzipped or not.
DataSetFiles find_data_set(const std::filesystem::path& folder);

DataSet read_data_set(const std::filesystem::path& folder);

/// The sample of MNIST's training set that is built in: the first 40 images of each digit for
/// training, and the next 100 for testing. Both are sorted by digit.
DataSet built_in_sample();

}  // namespace laserchorus
