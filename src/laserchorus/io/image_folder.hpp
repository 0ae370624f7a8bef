#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace laserchorus {

/// A file of images, and the class that its place gives it.
struct ImageFile {
  std::filesystem::path path;
  /// The subfolder, of the folder that was listed, in which it lies. Empty if it lies in none.
  std::string label;
  bool from_folder = false;
};

/// The PNG, JPEG and .npy files under `path` in natural order ("2" before "10"), or just `path`
/// if that is not a folder. Hidden files and files that are no images are passed over.
std::vector<ImageFile> list_image_files(const std::filesystem::path& path);

/// Whether a folder's file of this name counts as an image.
bool has_picture_name(std::string_view name);

}  // namespace laserchorus
