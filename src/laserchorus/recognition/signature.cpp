#include "laserchorus/recognition/signature.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "laserchorus/engine/parallel.hpp"
#include "laserchorus/engine/random.hpp"
#include "laserchorus/engine/simulate.hpp"
#include "laserchorus/error.hpp"
#include "laserchorus/recognition/frame.hpp"
#include "laserchorus/recognition/pooling.hpp"

namespace laserchorus {
namespace {

constexpr std::size_t kRunsInSlice = 16384;
constexpr std::size_t kMostImagesInSlice = 96;
/// The mixtures' weights are many, so they are worth fetching for a whole tile of images.
constexpr std::size_t kImagesInPooledSlice = 48;
constexpr double kMostValuesForImage = 1e8;

}  // namespace

std::uint64_t key_of_image(std::span<const float> image) {
  std::uint64_t key = 0;
  // A sum of separate hashes, as a chain of them would make each pixel wait for the last.
  for (std::uint64_t place = 0; place < image.size(); ++place) {
    key += mix_key(0, place << 32 | std::bit_cast<std::uint32_t>(image[place] + 0.0F));
  }
  return key;
}

SignatureMeter::SignatureMeter(const Settings& settings, std::size_t height, std::size_t width,
                               Control control)
    : encoder_(make_encoder(settings, height, width)),
      bank_(settings, encoder_->rows(), control),
      control_(control),
      height_(height),
      width_(width),
      area_(height * width) {
  if (encodes_patches(settings)) pooling_ = std::make_shared<Pooling>(settings, control);
  const auto values = static_cast<double>(hardware_cost().detector_samples + bank_.drive_count());
  if (values > kMostValuesForImage) {
    throw InputError(
        fmt::format("one image would need {:.3g} drives and readings, and the limit is "
                    "{:g}; use smaller images, or lower signature.samples or "
                    "signature.shots",
                    values, kMostValuesForImage));
  }
}

std::size_t SignatureMeter::length() const {
  if (control_ == Control::pixels) return pooling_ ? pooling_->frame() * pooling_->frame() : area_;
  if (control_ == Control::row_sums) return encoder_->rows();
  return pooling_ ? pooling_->length() : bank_.reading_count();
}

std::size_t SignatureMeter::images_at_once() const {
  return std::clamp<std::size_t>(kRunsInSlice / bank_.hardware_cost().runs, 1, kMostImagesInSlice) *
         batch_factor(scenario().solver);
}

std::size_t SignatureMeter::slice_size() const {
  return pooling_ ? kImagesInPooledSlice : images_at_once();
}

HardwareCost SignatureMeter::hardware_cost() const {
  HardwareCost cost = bank_.hardware_cost();
  if (pooling_) cost += pooling_->hardware_cost();
  return cost;
}

Matrix SignatureMeter::measure(std::span<const float> pixels, Role role,
                               const Progress& progress) const {
  if (control_ == Control::pixels) return plain_pixels(pixels);
  if (control_ == Control::row_sums) return row_sums(pixels);
  std::vector<std::uint64_t> keys;
  for (std::size_t first = 0; first < pixels.size(); first += area_) {
    keys.push_back(
        mix_key(key_of_image(pixels.subspan(first, area_)), static_cast<std::uint64_t>(role)));
  }
  return pooling_ ? pooled(pixels, keys) : bank_.read(drives_of(pixels), keys, progress);
}

Matrix SignatureMeter::measure_all(const Images& images, Role role,
                                   const Progress& progress) const {
  Matrix signatures{images.count(), length()};
  const auto measure_slice = [&](std::size_t begin, std::size_t end, const Progress& part) {
    const Matrix slice = measure(images.slice(begin, end), role, part);
    std::ranges::copy(slice.values, signatures[begin].data());
  };
  parallel_slices(images.count(), slice_size(), measure_slice, progress);
  return signatures;
}

std::vector<double> SignatureMeter::drives_of(std::span<const float> pixels) const {
  const std::size_t size = encoder_->rows() * scenario().network.lasers.size();
  std::vector<double> drives(pixels.size() / area_ * size);
  for (std::size_t image = 0; image < pixels.size() / area_; ++image) {
    encoder_->encode(pixels.subspan(image * area_, area_),
                     std::span(drives).subspan(image * size, size));
  }
  return drives;
}

Matrix SignatureMeter::pooled(std::span<const float> pixels,
                              std::span<const std::uint64_t> keys) const {
  Matrix cells{keys.size(), pooling_->pooled_length()};
  for (std::size_t first = 0; first < keys.size(); first += images_at_once()) {
    const std::size_t count = std::min(images_at_once(), keys.size() - first);
    const Matrix changes = bank_.read_changes(
        drives_of(pixels.subspan(first * area_, count * area_)), keys.subspan(first, count));
    for (std::size_t i = 0; i < count; ++i) pooling_->pool(changes[i], cells[first + i]);
  }
  return pooling_->with_mixtures(std::move(cells), keys);
}

Matrix SignatureMeter::plain_pixels(std::span<const float> pixels) const {
  const std::size_t images = pixels.size() / area_;
  if (!pooling_) return {images, area_, {pixels.begin(), pixels.end()}};
  Matrix frames{images, length()};
  for (std::size_t image = 0; image < images; ++image) {
    const Raster frame =
        framed(pixels.subspan(image * area_, area_), height_, width_, pooling_->frame());
    std::ranges::copy(frame.values, frames[image].begin());
  }
  return frames;
}

Matrix SignatureMeter::row_sums(std::span<const float> pixels) const {
  const std::vector<double> drives = drives_of(pixels);
  const std::size_t lasers = scenario().network.lasers.size();
  Matrix sums{pixels.size() / area_, length()};
  for (std::size_t row = 0; row < sums.values.size(); ++row) {
    const double* first = &drives[row * lasers];
    sums.values[row] = static_cast<float>(std::accumulate(first, first + lasers, 0.0));
  }
  return sums;
}

}  // namespace laserchorus
