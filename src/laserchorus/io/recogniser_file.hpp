#pragma once

#include <string>
#include <string_view>

#include "laserchorus/io/input_file.hpp"
#include "laserchorus/recognition/recogniser.hpp"

namespace laserchorus {

/// A recogniser as the bytes of one file, laid out in docs/formats.md. The references go in too,
/// because the no-laser controls and the closed set are made from them.
std::string recogniser_bytes(const Recogniser::Contents& contents,
                             const LabelledImages& references);

/// Whether the file begins as a saved recogniser does.
bool is_recogniser_file(InputFile& file);

class RecogniserFile {
 public:
  /// Refuses a file that is damaged, of a newer format, or no recogniser.
  explicit RecogniserFile(InputFile file);

  Recogniser::Contents contents() const;
  LabelledImages references() const;

 private:
  std::string_view section(std::string_view name) const;

  std::string name_;
  std::string bytes_;
};

}  // namespace laserchorus
