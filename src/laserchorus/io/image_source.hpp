#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "laserchorus/io/input_file.hpp"
#include "laserchorus/recognition/images.hpp"

namespace laserchorus {

/// What a file of images cannot say about itself.
struct ImageLayout {
  /// The value of white in an array, a CSV or a 16-bit PNG. 0 goes by the type of the pixels.
  double full_scale = 0;
  /// Whether an array or a CSV holds its images column by column, as EMNIST does.
  bool transposed = false;
  /// The size of images stored as flat rows. 0 takes them to be square.
  std::size_t height = 0;
  std::size_t width = 0;
};

/// Images of one size, with where each came from.
struct ImageBatch {
  Images images;
  std::vector<std::string> names;
  /// One for each image. It is empty where the input does not give the class.
  std::vector<std::string> labels;
};

/// About how many pixels a batch holds.
constexpr std::size_t kBatchPixels = std::size_t{1} << 21;

/// How many images of `area` pixels fill a batch, before or after they are resized.
inline std::size_t images_in_batch(std::size_t area, const ImageLayout& layout) {
  return kBatchPixels / std::max({area, layout.height * layout.width, std::size_t{64}}) + 1;
}

/// The images in one file.
class ImageSource {
 public:
  virtual ~ImageSource() = default;
  /// No images at the end of the file. The names are left for the caller to fill in.
  virtual ImageBatch next() = 0;
  /// 0 if that is not known before the end.
  virtual std::size_t count() const = 0;
};

/// With `one_image`, an array of two dimensions is an image, and never a list of flat rows.
std::unique_ptr<ImageSource> open_array_images(InputFile file, const ImageLayout& layout,
                                               bool one_image);
std::unique_ptr<ImageSource> open_csv_images(InputFile file, const ImageLayout& layout);

/// An empty set of the size that flat rows of `pixels` values have. Its area is 0 if none fits.
Images flat_row_size(std::size_t pixels, const ImageLayout& layout);

/// How to name a size that `flat_row_size` cannot find, for messages.
constexpr std::string_view kFlatSizeRemedy =
    "give the size with --set images.width=W --set images.height=H";

}  // namespace laserchorus
