#include "laserchorus/io/data_set.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "laserchorus/embedded.hpp"
#include "laserchorus/io/image_reader.hpp"
#include "laserchorus/io/text.hpp"

LASERCHORUS_EMBEDDED(sample_training_images)
LASERCHORUS_EMBEDDED(sample_training_labels)
LASERCHORUS_EMBEDDED(sample_test_images)
LASERCHORUS_EMBEDDED(sample_test_labels)

namespace laserchorus {
namespace {

/// The file whose name has one of `part_words` and `content`, as in "train-images.idx3-ubyte".
std::filesystem::path find_part(const std::filesystem::path& folder,
                                std::initializer_list<std::string_view> part_words,
                                std::string_view content) {
  std::vector<std::filesystem::path> found;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const std::string name = lower_case(entry.path().filename().native());
    const auto has = [&](std::string_view word) { return name.find(word) != std::string::npos; };
    if (entry.is_regular_file() && !name.starts_with('.') && has(content) &&
        (has("ubyte") || has("idx") || has(".npy")) &&
        std::any_of(part_words.begin(), part_words.end(), has)) {
      found.push_back(entry.path());
    }
  }
  if (found.empty()) {
    refuse_file(folder, fmt::format("it has no file like {}-{}-idx{}-ubyte; a data set is a folder "
                                    "with MNIST's four IDX files",
                                    *part_words.begin(), content, content == "images" ? 3 : 1));
  }
  // An unpacked copy sorts before its archive, and is the quicker to read.
  std::sort(found.begin(), found.end());
  const auto prefix = [&](const std::filesystem::path& path) {
    const std::string name = lower_case(path.filename().native());
    return name.substr(0, name.find(content));
  };
  if (prefix(found.front()) != prefix(found.back())) {
    refuse_file(folder, fmt::format("it has both {} and {}; keep one data set in a folder",
                                    printable(found.front().filename().native()),
                                    printable(found.back().filename().native())));
  }
  return found.front();
}

LabelledImages read_part(InputFile image_file, InputFile label_file) {
  ImageReader reader(std::move(image_file));
  reader.label_from(read_labels(std::move(label_file)));
  ImageBatch all = reader.read_all();
  return {std::move(all.images), std::move(all.labels)};
}

}  // namespace

bool is_data_set(const std::filesystem::path& path) {
  std::error_code not_a_folder;
  const std::filesystem::directory_iterator listing(path, not_a_folder);
  return std::any_of(begin(listing), end(listing), [](const auto& entry) {
    const std::string name = lower_case(entry.path().filename().native());
    return name.find("idx3") != std::string::npos && name.find("images") != std::string::npos;
  });
}

DataSetFiles find_data_set(const std::filesystem::path& folder) {
  if (!std::filesystem::is_directory(folder)) {
    refuse_file(folder, "there is no such folder; name the one with MNIST's four IDX files");
  }
  return {find_part(folder, {"train"}, "images"), find_part(folder, {"train"}, "labels"),
          find_part(folder, {"t10k", "test"}, "images"),
          find_part(folder, {"t10k", "test"}, "labels")};
}

DataSet read_data_set(const std::filesystem::path& folder) {
  const DataSetFiles files = find_data_set(folder);
  return {read_part(InputFile(files.training_images), InputFile(files.training_labels)),
          read_part(InputFile(files.test_images), InputFile(files.test_labels))};
}

DataSet built_in_sample() {
  const auto file = [](std::string_view bytes) { return InputFile("the built-in sample", bytes); };
  return {read_part(file(sample_training_images()), file(sample_training_labels())),
          read_part(file(sample_test_images()), file(sample_test_labels()))};
}

}  // namespace laserchorus
