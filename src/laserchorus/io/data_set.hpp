#pragma once

#include <filesystem>

#include "laserchorus/recognition/images.hpp"

namespace laserchorus {

/// Images to take references from, and others to test on.
struct DataSet {
  LabelledImages training;
  LabelledImages test;
};

/// Reads a folder with MNIST's four IDX files, under any of their usual names, gzipped or not.
DataSet read_data_set(const std::filesystem::path& folder);

/// The sample of MNIST's training set that is built in: the first 40 images of each digit for
/// training, and the next 100 for testing. Both are sorted by digit.
DataSet built_in_sample();

}  // namespace laserchorus
