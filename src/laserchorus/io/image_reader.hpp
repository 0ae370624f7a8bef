#pragma once

#include <cstddef>
#include <deque>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "laserchorus/io/image_folder.hpp"
#include "laserchorus/io/image_source.hpp"
#include "laserchorus/io/labels.hpp"
#include "laserchorus/progress.hpp"
#include "laserchorus/recognition/preparation.hpp"

namespace laserchorus {

/// Streams the images in IDX, .npy, CSV, PNG and JPEG files, in order and in bounded memory.
/// It tells formats by their content. An image's name is its file's, then "#1", "#2", … unless
/// the file is a single picture.
class ImageReader {
 public:
  /// With a `form`, every image is brought to it.
  ImageReader(std::vector<ImageFile> files, const ImageLayout& layout,
              std::optional<ImageForm> form = {});
  /// For a file that is open already.
  explicit ImageReader(InputFile file);

  /// These labels replace any that the images come with. Refuses them if the counts differ.
  void label_from(LabelFile labels);

  /// No images at the end.
  ImageBatch next();
  /// All that is left. Refuses images of different sizes, and more than memory should hold.
  ImageBatch read_all();
  /// Passes on all that is left, each batch with its part of `progress`.
  void for_each_batch(const std::function<void(ImageBatch, const Progress&)>& use,
                      const Progress& progress);

 private:
  /// A file whose next batch is read and waiting.
  struct OpenFile {
    ImageFile file;
    std::unique_ptr<ImageSource> source;  ///< None for a single picture.
    ImageBatch waiting;
    std::size_t images_read = 0;
    std::exception_ptr failure;
  };

  void open(OpenFile& opened, InputFile file) const;
  void fill(OpenFile& opened, ImageBatch batch) const;
  void open_more_files();
  double fraction_read() const;
  OpenFile* current_file();
  void apply_labels(ImageBatch& batch);
  const std::string& label_of_picture(const std::string& picture) const;
  [[noreturn]] void refuse_label_count(std::string_view images) const;

  std::vector<ImageFile> files_;
  ImageLayout layout_;
  std::optional<ImageForm> form_;
  std::size_t files_opened_ = 0;
  std::deque<OpenFile> open_;
  std::size_t images_given_ = 0;
  std::optional<LabelFile> labels_;
  std::unordered_map<std::string, std::string> picture_labels_;
};

/// Refuses a batch in which an image has no class.
void require_labels(const ImageBatch& batch);

/// Adds `more`, which has the same size, to the end of `batch`.
void append(ImageBatch& batch, ImageBatch more);

}  // namespace laserchorus
