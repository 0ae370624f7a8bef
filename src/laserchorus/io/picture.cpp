#include "laserchorus/io/picture.hpp"

#include <fmt/core.h>
#include <libexif/exif-data.h>
#include <png.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <memory>

// This needs <cstdio> first.
#include <jpeglib.h>

// This needs the configuration that <jpeglib.h> brings.
#include <jerror.h>

#include "laserchorus/io/pixel_scale.hpp"

namespace laserchorus {
namespace {

constexpr std::size_t kMaxPictureFileBytes = std::size_t{1} << 30;
constexpr std::string_view kExifMark{"Exif\0\0", 6};

/// Gathers pixels in any order into an image of bounded size, so a large one is never held whole.
class Canvas {
 public:
  Canvas(std::size_t height, std::size_t width) {
    while ((std::max(height, width) - 1) >> shift_ >= kLongestPictureSide) ++shift_;
    image_ = {((height - 1) >> shift_) + 1, ((width - 1) >> shift_) + 1};
    cells_.resize(image_.area());
  }

  void add(std::size_t row, std::size_t column, float grey, float opacity) {
    Cell& cell = cells_[(row >> shift_) * image_.width + (column >> shift_)];
    cell.light += grey * opacity;
    cell.opacity += opacity;
    cell.pixels += 1;
  }

  Images finish(float white) {
    const float behind = backdrop(white);
    image_.pixels.reserve(cells_.size());
    for (const Cell& cell : cells_) {
      image_.pixels.push_back((cell.light + (cell.pixels - cell.opacity) * behind) / cell.pixels);
    }
    return std::move(image_);
  }

 private:
  struct Cell {
    float light = 0;
    float opacity = 0;
    float pixels = 0;
  };

  /// A drawing on nothing needs a ground that contrasts, and a page with cut corners its own.
  float backdrop(float white) const {
    double light = 0, opacity = 0, pixels = 0;
    for (const Cell& cell : cells_) {
      light += cell.light;
      opacity += cell.opacity;
      pixels += cell.pixels;
    }
    const bool is_light = light > opacity * white / 2;
    return is_light == (opacity > 0.75 * pixels) ? white : 0;
  }

  std::size_t shift_ = 0;
  Images image_;
  std::vector<Cell> cells_;
};

int exif_orientation(std::string_view block) {
  const std::unique_ptr<ExifData, void (*)(ExifData*)> data(
      exif_data_new_from_data(reinterpret_cast<const unsigned char*>(block.data()), block.size()),
      exif_data_unref);
  if (!data) return 1;
  const ExifEntry* entry = exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
  if (!entry || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return 1;
  return exif_get_short(entry->data, exif_data_get_byte_order(data.get()));
}

void check_picture_size(const InputFile& file, std::size_t height, std::size_t width,
                        std::size_t most_pixels_in_file) {
  if (height * width > kMaxPicturePixels) {
    file.refuse(fmt::format("{} by {} pixels is over the limit of {} megapixels; scale it down",
                            width, height, kMaxPicturePixels / 1000000));
  }
  if (height * width > most_pixels_in_file) {
    file.refuse(
        fmt::format("the file is cut off: it is too small for {} by {} pixels", width, height));
  }
}

[[noreturn]] void refuse_picture(void* file, std::string_view cause) {
  static_cast<InputFile*>(file)->refuse(
      fmt::format("the picture cannot be decoded ({}); save or copy it again", cause));
}

class PngDecoder {
 public:
  explicit PngDecoder(InputFile& file) : file_(file) {
    png_ = png_create_read_struct(
        PNG_LIBPNG_VER_STRING, &file,
        [](png_structp png, const char* cause) { refuse_picture(png_get_error_ptr(png), cause); },
        [](png_structp, const char*) {});
    info_ = png_create_info_struct(png_);
    if (!info_) throw std::bad_alloc();
    png_set_read_fn(png_, &file, [](png_structp png, png_bytep bytes, std::size_t count) {
      static_cast<InputFile*>(png_get_io_ptr(png))
          ->read_exactly({reinterpret_cast<char*>(bytes), count});
    });
  }
  PngDecoder(const PngDecoder&) = delete;
  PngDecoder& operator=(const PngDecoder&) = delete;
  ~PngDecoder() { png_destroy_read_struct(&png_, &info_, nullptr); }

  Images decode(double full_scale) {
    png_read_info(png_, info_);
    const std::size_t height = png_get_image_height(png_, info_);
    const std::size_t width = png_get_image_width(png_, info_);
    // At best, a pixel takes one bit and deflate shrinks that 1,032-fold.
    check_picture_size(file_, height, width, file_.plain_size().value_or(1 << 20) * 8 * 1032);
    png_set_expand(png_);
    png_read_update_info(png_, info_);
    const bool deep = png_get_bit_depth(png_, info_) == 16;
    const float white = deep ? 65535 : 255;

    Canvas canvas(height, width);
    const bool interlaced = png_get_interlace_type(png_, info_) != PNG_INTERLACE_NONE;
    if (!interlaced) read_pass(canvas, {0, 1, height}, {0, 1, width}, white);
    for (int pass = 0; interlaced && pass < PNG_INTERLACE_ADAM7_PASSES; ++pass) {
      read_pass(canvas, Steps(PNG_PASS_START_ROW(pass), PNG_PASS_ROW_OFFSET(pass), height),
                Steps(PNG_PASS_START_COL(pass), PNG_PASS_COL_OFFSET(pass), width), white);
    }
    png_read_end(png_, info_);

    Images image = canvas.finish(white);
    if (deep && full_scale > 255) {
      PixelScale(file_.name(), white, full_scale).apply(image.pixels);
    } else {
      for (float& pixel : image.pixels) pixel /= white;
    }
    orient(image, orientation());
    return image;
  }

 private:
  struct Steps {
    Steps(std::size_t first, std::size_t stride, std::size_t end)
        : first(first), stride(stride), end(end) {}
    std::size_t first, stride, end;
  };

  void read_pass(Canvas& canvas, Steps rows, Steps columns, float white) {
    if (columns.first >= columns.end) return;
    const std::size_t channels = png_get_channels(png_, info_);
    std::vector<png_byte> bytes(png_get_rowbytes(png_, info_));
    const auto sample = [&bytes, deep = white > 255](std::size_t index) {
      return static_cast<float>(deep ? bytes[2 * index] << 8 | bytes[2 * index + 1] : bytes[index]);
    };
    for (std::size_t row = rows.first; row < rows.end; row += rows.stride) {
      png_read_row(png_, bytes.data(), nullptr);
      std::size_t at = 0;
      for (std::size_t column = columns.first; column < columns.end; column += columns.stride) {
        canvas.add(row, column,
                   channels < 3 ? sample(at) : grey_of(sample(at), sample(at + 1), sample(at + 2)),
                   channels % 2 == 0 ? sample(at + channels - 1) / white : 1);
        at += channels;
      }
    }
  }

  int orientation() const {
    png_uint_32 size = 0;
    png_bytep block = nullptr;
    if (png_get_eXIf_1(png_, info_, &size, &block) == 0) return 1;
    return exif_orientation(std::string(kExifMark).append(block, block + size));
  }

  InputFile& file_;
  png_structp png_ = nullptr;
  png_infop info_ = nullptr;
};

class JpegDecoder {
 public:
  explicit JpegDecoder(InputFile& file) : file_(file) {
    jpeg_.err = jpeg_std_error(&errors_);
    jpeg_.client_data = &file;
    errors_.error_exit = [](j_common_ptr jpeg) {
      std::array<char, JMSG_LENGTH_MAX> cause{};
      jpeg->err->format_message(jpeg, cause.data());
      refuse_picture(jpeg->client_data, cause.data());
    };
    // libjpeg only warns of missing or corrupt data, and paints the rest grey.
    errors_.emit_message = [](j_common_ptr jpeg, int level) {
      const int code = jpeg->err->msg_code;
      if (level < 0 && (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER ||
                        code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC)) {
        jpeg->err->error_exit(jpeg);
      }
    };
    jpeg_create_decompress(&jpeg_);
  }
  JpegDecoder(const JpegDecoder&) = delete;
  JpegDecoder& operator=(const JpegDecoder&) = delete;
  ~JpegDecoder() { jpeg_destroy_decompress(&jpeg_); }

  Images decode() {
    const std::string bytes = file_.read_rest(kMaxPictureFileBytes);
    jpeg_mem_src(&jpeg_, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
    jpeg_save_markers(&jpeg_, JPEG_APP0 + 1, 0xffff);
    jpeg_read_header(&jpeg_, TRUE);
    // At best, a block of 64 pixels takes one bit.
    check_picture_size(file_, jpeg_.image_height, jpeg_.image_width, bytes.size() * 8 * 64);
    jpeg_.out_color_space = JCS_GRAYSCALE;
    while (jpeg_.scale_denom < 8 && std::max(jpeg_.image_height, jpeg_.image_width) >
                                        jpeg_.scale_denom * kLongestPictureSide) {
      jpeg_.scale_denom *= 2;
    }
    jpeg_start_decompress(&jpeg_);

    Canvas canvas(jpeg_.output_height, jpeg_.output_width);
    std::vector<JSAMPLE> line(jpeg_.output_width);
    for (std::size_t row = 0; row < jpeg_.output_height; ++row) {
      JSAMPROW start = line.data();
      jpeg_read_scanlines(&jpeg_, &start, 1);
      for (std::size_t column = 0; column < line.size(); ++column) {
        canvas.add(row, column, line[column], 1);
      }
    }
    Images image = canvas.finish(255);
    for (float& pixel : image.pixels) pixel /= 255;
    orient(image, orientation());
    return image;
  }

 private:
  int orientation() const {
    for (auto* marker = jpeg_.marker_list; marker; marker = marker->next) {
      const std::string_view block(reinterpret_cast<const char*>(marker->data),
                                   marker->data_length);
      if (block.starts_with(kExifMark)) return exif_orientation(block);
    }
    return 1;
  }

  InputFile& file_;
  jpeg_error_mgr errors_{};
  jpeg_decompress_struct jpeg_{};
};

}  // namespace

std::optional<Images> read_picture(InputFile& file, double full_scale) {
  if (file.peek(4) == "\x89PNG") return PngDecoder(file).decode(full_scale);
  if (file.peek(3) == "\xff\xd8\xff") return JpegDecoder(file).decode();
  return std::nullopt;
}

void orient(Images& images, int orientation) {
  if (orientation < 2 || orientation > 8) return;
  const bool transposes = orientation >= 5;
  const bool from_bottom =
      orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  const bool from_right = orientation == 2 || orientation == 3 || orientation >= 7;
  const std::size_t height = images.height;
  const std::size_t width = images.width;
  std::vector<float> stored;
  for (std::size_t index = 0; index < images.count(); ++index) {
    const std::span<float> image = images[index];
    stored.assign(image.begin(), image.end());
    for (std::size_t row = 0; row < height; ++row) {
      const float* source = &stored[(from_bottom ? height - 1 - row : row) * width];
      for (std::size_t column = 0; column < width; ++column) {
        image[transposes ? column * height + row : row * width + column] =
            source[from_right ? width - 1 - column : column];
      }
    }
  }
  if (transposes) std::swap(images.height, images.width);
}

}  // namespace laserchorus
