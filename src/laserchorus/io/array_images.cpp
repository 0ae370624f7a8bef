#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "laserchorus/io/array_file.hpp"
#include "laserchorus/io/image_source.hpp"
#include "laserchorus/io/picture.hpp"
#include "laserchorus/io/pixel_scale.hpp"

namespace laserchorus {
namespace {

/// What the axes of an array mean.
struct ArrayAxes {
  std::size_t count = 1;
  std::size_t height = 0;
  std::size_t width = 0;
  std::size_t channels = 1;
  bool channels_first = false;
};

bool is_colour_axis(std::size_t extent) {
  return extent == 3 || extent == 4;
}

ArrayAxes flat_axes(const ArrayFile& array, std::size_t count, std::size_t pixels,
                    const ImageLayout& layout) {
  const Images size = flat_row_size(pixels, layout);
  if (size.area() == 0) {
    array.refuse(
        fmt::format("shape {} is not a list of square images; {}, or save it as (images, "
                    "height, width)",
                    shape_text(array.shape()), kFlatSizeRemedy));
  }
  return {count, size.height, size.width};
}

ArrayAxes judge_axes(const ArrayFile& array, const ImageLayout& layout, bool one_image) {
  std::vector<std::size_t> shape = array.shape();
  if (shape.size() > 1 && shape.back() == 1) shape.pop_back();
  if (shape.size() == 4 && shape[1] == 1) shape.erase(shape.begin() + 1);
  const auto is_expected = [&](std::size_t axis) {
    return shape[axis] == layout.height && shape[axis + 1] == layout.width;
  };
  if (shape.size() == 1 && shape[0] != layout.height * layout.width) {
    array.refuse(fmt::format("it holds labels, not images (its shape is {}); are the two swapped?",
                             shape_text(array.shape())));
  }
  if (shape.size() == 1) return flat_axes(array, 1, shape[0], layout);
  if (shape.size() == 2) {
    if (one_image || is_expected(0)) return {1, shape[0], shape[1]};
    return flat_axes(array, shape[0], shape[1], layout);
  }
  if (shape.size() == 3) {
    const bool colour = is_colour_axis(shape[2]) && shape[1] >= 16 && !is_expected(1);
    return colour ? ArrayAxes{1, shape[0], shape[1], shape[2]}
                  : ArrayAxes{shape[0], shape[1], shape[2]};
  }
  if (shape.size() == 4 && is_colour_axis(shape[3]))
    return {shape[0], shape[1], shape[2], shape[3]};
  if (shape.size() == 4 && is_colour_axis(shape[1])) {
    return {shape[0], shape[2], shape[3], shape[1], true};
  }
  array.refuse(fmt::format("shape {} is not a list of images; save it as (images, height, width)",
                           shape_text(array.shape())));
}

double usual_full_scale(const ArrayHeader& header) {
  return header.kind == ElementKind::kFloat || header.kind == ElementKind::kBoolean ? 1 : 255;
}

class ArrayImages final : public ImageSource {
 public:
  ArrayImages(InputFile file, const ImageLayout& layout, bool one_image)
      : array_(std::move(file), ArrayFile::Access::kInOrder),
        axes_(judge_axes(array_, layout, one_image)),
        scale_(array_.name(), usual_full_scale(array_.header()), layout.full_scale),
        layout_(layout) {
    if (axes_.height * axes_.width > kMaxImagePixels) {
      array_.refuse(fmt::format("{} by {} pixels is over the limit of {} megapixels", axes_.width,
                                axes_.height, kMaxImagePixels / 1000000));
    }
  }

  std::size_t count() const override { return axes_.count; }

  ImageBatch next() override {
    Images images{axes_.height, axes_.width};
    const std::size_t count =
        std::min(axes_.count - done_, images_in_batch(images.area(), layout_));
    if (count == 0) return {};
    images.pixels.resize(count * images.area() * axes_.channels);
    array_.read(done_, std::span(images.pixels));
    done_ += count;
    if (axes_.channels > 1) images.pixels = to_grey(images.pixels);
    scale_.apply(images.pixels);
    if (layout_.transposed) orient(images, kTransposedOrientation);
    return {.images = std::move(images), .labels = std::vector<std::string>(count)};
  }

 private:
  std::vector<float> to_grey(const std::vector<float>& colours) const {
    const std::size_t area = axes_.height * axes_.width;
    const std::size_t stride = axes_.channels_first ? area : 1;
    std::vector<float> grey(colours.size() / axes_.channels);
    for (std::size_t index = 0; index < grey.size(); ++index) {
      const float* red = &colours[index / stride * stride * axes_.channels + index % stride];
      grey[index] = grey_of(red[0], red[stride], red[2 * stride]);
    }
    return grey;
  }

  ArrayFile array_;
  ArrayAxes axes_;
  PixelScale scale_;
  ImageLayout layout_;
  std::size_t done_ = 0;
};

}  // namespace

Images flat_row_size(std::size_t pixels, const ImageLayout& layout) {
  if (pixels == layout.height * layout.width) {
    return layout.transposed ? Images{layout.width, layout.height}
                             : Images{layout.height, layout.width};
  }
  const auto side = static_cast<std::size_t>(std::llround(std::sqrt(pixels)));
  return side * side == pixels && side > 1 ? Images{side, side} : Images{};
}

std::unique_ptr<ImageSource> open_array_images(InputFile file, const ImageLayout& layout,
                                               bool one_image) {
  return std::make_unique<ArrayImages>(std::move(file), layout, one_image);
}

}  // namespace laserchorus
