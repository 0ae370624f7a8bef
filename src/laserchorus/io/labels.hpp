#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "laserchorus/io/input_file.hpp"

namespace laserchorus {

struct LabelFile {
  std::string name;
  std::vector<std::string> labels;
  /// The picture that each label is for, if the file is a table that names them.
  std::vector<std::string> pictures;
};

/// Reads IDX, .npy, text with one label a line, or a CSV with a column called "label".
LabelFile read_labels(InputFile file);

/// Whether a column of this name holds the labels.
bool is_label_heading(std::string_view name);

/// "7" for the "7.0" or "7.000e+00" that a table of floats makes of it, and nothing for the
/// mark of a missing value. Other text stays.
std::string plain_label(std::string_view field);

}  // namespace laserchorus
