#include "laserchorus/io/image_folder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "laserchorus/io/input_file.hpp"
#include "laserchorus/io/text.hpp"

namespace laserchorus {
namespace {

bool has_ending(std::string_view name, std::initializer_list<std::string_view> endings) {
  const std::string lower = lower_case(name);
  return std::any_of(endings.begin(), endings.end(),
                     [&](std::string_view ending) { return lower.ends_with(ending); });
}

std::vector<std::filesystem::directory_entry> sorted_entries(const std::filesystem::path& folder) {
  std::error_code error;
  const std::filesystem::directory_iterator listing(folder, error);
  if (error) refuse_file(folder, fmt::format("cannot list it ({})", error.message()));
  std::vector<std::filesystem::directory_entry> entries(begin(listing), end(listing));
  std::sort(entries.begin(), entries.end(), [](const auto& one, const auto& other) {
    return ::strverscmp(one.path().c_str(), other.path().c_str()) < 0;
  });
  return entries;
}

/// `trail` is the folders that lead here, this one last.
void list_folder(std::vector<std::filesystem::path>& trail, std::vector<ImageFile>& files) {
  if (trail.size() > kMaxFolderDepth) {
    refuse_file(trail.front(), fmt::format("its folders nest over {} deep", kMaxFolderDepth));
  }
  const std::string label = trail.size() > 1 ? trail[1].filename().native() : "";
  for (const auto& entry : sorted_entries(trail.back())) {
    const std::string name = entry.path().filename();
    if (name.starts_with('.') || name == "__MACOSX" || name == "@eaDir") continue;
    std::error_code ignored;
    if (entry.is_directory(ignored)) {
      const auto is_here = [&](const auto& folder) { return equivalent(folder, entry, ignored); };
      if (std::any_of(trail.begin(), trail.end(), is_here)) continue;  // A link that loops.
      trail.push_back(entry.path());
      list_folder(trail, files);
      trail.pop_back();
    } else if (has_picture_name(name)) {
      files.push_back({entry.path(), label, true});
    } else if (has_ending(name, {".heic", ".heif", ".avif", ".webp", ".tif", ".tiff", ".bmp",
                                 ".gif", ".pgm", ".ppm"})) {
      // To pass over it would lose an image without a word.
      refuse_file(entry.path(), "this kind of picture cannot be read; convert it to PNG or JPEG");
    }
  }
}

}  // namespace

std::vector<ImageFile> list_image_files(const std::filesystem::path& path) {
  std::error_code ignored;
  if (!std::filesystem::is_directory(path, ignored)) return {{path}};
  std::vector<std::filesystem::path> trail = {path};
  std::vector<ImageFile> files;
  list_folder(trail, files);
  if (files.empty()) {
    refuse_file(path, "the folder has no PNG, JPEG or .npy files; name an IDX or CSV file itself");
  }
  return files;
}

bool has_picture_name(std::string_view name) {
  return has_ending(name, {".png", ".jpg", ".jpeg", ".jpe", ".jfif", ".npy"});
}

}  // namespace laserchorus
