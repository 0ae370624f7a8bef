#include "laserchorus/recognition/signature.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "laserchorus/engine/parallel.hpp"
#include "laserchorus/engine/random.hpp"
#include "laserchorus/engine/simulate.hpp"
#include "laserchorus/error.hpp"

namespace laserchorus {
namespace {

constexpr std::size_t kRunsInSlice = 16384;
constexpr std::size_t kMostImagesInSlice = 96;
constexpr double kMostValuesForImage = 1e8;

bool is_streamed(const Settings& settings) {
  return settings.word("encoder.presentation") == "streamed";
}

Scenario scenario_for_rows(const Settings& settings, std::size_t rows) {
  Scenario scenario = scenario_from(settings);
  Detector& detector = scenario.detector;
  detector.lasers = settings.laser_indices("signature.lasers");
  if (detector.lasers.empty()) detector.lasers = {scenario.network.lasers.size() - 1};
  detector.quantities = {Quantity::intensity};
  detector.samples = settings.integer("signature.samples");
  if (is_streamed(settings)) {
    detector.sample_ns = scenario.modulator.hold_ns / static_cast<double>(detector.samples);
    detector.samples *= rows;
  } else {
    detector.sample_ns = settings.number("signature.sample_ns");
    scenario.modulator.hold_ns = HUGE_VAL;
  }
  detector.start_ns = scenario.modulator.start_ns + settings.number("signature.window_start_ns") +
                      detector.sample_ns;
  validate(scenario);
  return scenario;
}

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
      scenario_(scenario_for_rows(settings, encoder_->rows())),
      control_(control),
      area_(height * width),
      presentations_(is_streamed(settings) ? 1 : encoder_->rows()),
      shots_(settings.integer("signature.shots")) {
  const double values = static_cast<double>(length()) * static_cast<double>(shots_) +
                        static_cast<double>(encoder_->rows() * scenario_.network.lasers.size());
  if (values > kMostValuesForImage) {
    throw InputError(
        fmt::format("one image would need {:.3g} drives and readings, and the limit is "
                    "{:g}; use smaller images, or lower signature.samples or "
                    "signature.shots",
                    values, kMostValuesForImage));
  }
}

std::size_t SignatureMeter::length() const {
  if (control_ == Control::pixels) return area_;
  if (control_ == Control::row_sums) return encoder_->rows();
  return presentations_ * scenario_.detector.samples * scenario_.detector.channels();
}

std::size_t SignatureMeter::slice_size() const {
  return std::clamp<std::size_t>(kRunsInSlice / runs_per_image(), 1, kMostImagesInSlice);
}

Matrix SignatureMeter::measure(std::span<const float> pixels, Role role,
                               const Progress& progress) const {
  if (control_ == Control::none) return through_lasers(pixels, role, progress);
  if (control_ == Control::row_sums) return row_sums(pixels);
  return {pixels.size() / area_, area_, {pixels.begin(), pixels.end()}};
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
  const std::size_t size = encoder_->rows() * scenario_.network.lasers.size();
  std::vector<double> drives(pixels.size() / area_ * size);
  for (std::size_t image = 0; image < pixels.size() / area_; ++image) {
    encoder_->encode(pixels.subspan(image * area_, area_),
                     std::span(drives).subspan(image * size, size));
  }
  return drives;
}

Matrix SignatureMeter::through_lasers(std::span<const float> pixels, Role role,
                                      const Progress& progress) const {
  const std::size_t images = pixels.size() / area_;
  const std::vector<double> drives = drives_of(pixels);
  const std::size_t drive_size =
      encoder_->rows() / presentations_ * scenario_.network.lasers.size();
  std::vector<Run> runs;
  runs.reserve(images * runs_per_image());
  for (std::size_t image = 0; image < images; ++image) {
    const std::uint64_t key = mix_key(key_of_image(pixels.subspan(image * area_, area_)),
                                      static_cast<std::uint64_t>(role));
    for (std::size_t row = 0; row < presentations_; ++row) {
      const auto drive =
          std::span(drives).subspan((image * presentations_ + row) * drive_size, drive_size);
      for (std::size_t shot = 0; shot < shots_; ++shot) {
        runs.push_back({&scenario_, drive, mix_key(mix_key(key, row), shot)});
      }
    }
  }

  const std::size_t channels = scenario_.detector.channels();
  const std::size_t readings = length() / presentations_;
  std::vector<float> intensities(runs.size() * readings);
  const auto keep = [&](std::size_t run, std::size_t first, std::span<const double> values) {
    std::ranges::copy(values, &intensities[run * readings + first * channels]);
  };
  simulate(runs, keep, progress);

  Matrix signatures{images, length()};
  for (std::size_t run = 0; run < runs.size(); ++run) {
    float* sums = &signatures.values[run / shots_ * readings];
    for (std::size_t i = 0; i < readings; ++i) sums[i] += intensities[run * readings + i];
  }
  for (float& value : signatures.values) value = std::sqrt(value / static_cast<float>(shots_));
  return signatures;
}

Matrix SignatureMeter::row_sums(std::span<const float> pixels) const {
  const std::vector<double> drives = drives_of(pixels);
  const std::size_t lasers = scenario_.network.lasers.size();
  Matrix sums{pixels.size() / area_, length()};
  for (std::size_t row = 0; row < sums.values.size(); ++row) {
    const double* first = &drives[row * lasers];
    sums.values[row] = static_cast<float>(std::accumulate(first, first + lasers, 0.0));
  }
  return sums;
}

}  // namespace laserchorus
