#include "laserchorus/recognition/straightening.hpp"

#include <algorithm>
#include <cmath>

#include "laserchorus/recognition/encoder.hpp"
#include "laserchorus/recognition/frame.hpp"
#include "laserchorus/recognition/matrix.hpp"

namespace laserchorus {
namespace {

/// The ink's moments, in sides of the square from its middle.
struct InkMoments {
  float mass = 0, x = 0, y = 0, xx = 0, xy = 0, yy = 0;
};

/// Blurring and a threshold keep noise out. The rim, where a speck would weigh most, counts less.
InkMoments ink_moments(const Raster& square, float noise) {
  const auto side = static_cast<float>(square.width);
  const Raster smooth = blurred(square, side / 21.5F);
  const float threshold = 0.13F + 0.18F * noise;
  std::vector<float> place(square.width);
  std::vector<float> window(square.width);
  for (std::size_t i = 0; i < square.width; ++i) {
    place[i] = (static_cast<float>(i) + 0.5F) / side - 0.5F;
    window[i] = std::exp(-std::pow(place[i] / 0.465F, 8.0F));
  }
  InkMoments sums;
  for (std::size_t row = 0; row < square.height; ++row) {
    for (std::size_t column = 0; column < square.width; ++column) {
      const float level = smooth.at(row, column) * window[row] * window[column];
      const float ink = std::clamp(level - threshold, 0.0F, 0.3F);
      const float x = place[column];
      const float y = place[row];
      sums = {sums.mass + ink,       sums.x + ink * x,      sums.y + ink * y,
              sums.xx + ink * x * x, sums.xy + ink * x * y, sums.yy + ink * y * y};
    }
  }
  if (sums.mass == 0) return {};
  const float x = sums.x / sums.mass;
  const float y = sums.y / sums.mass;
  return {sums.mass,
          x,
          y,
          sums.xx / sums.mass - x * x,
          sums.xy / sums.mass - x * y,
          sums.yy / sums.mass - y * y};
}

Affine straightening_of(const Raster& square, float noise) {
  constexpr float kUsualHeight = 0.207F;  // Standard deviations of a handwritten digit's ink.
  constexpr float kUsualWidth = 0.15F;
  constexpr float kMagnification = 1.17F;  // Such a digit leaves the rim of the square unused.
  constexpr float kLeastVariance = 1e-3F;
  const InkMoments ink = ink_moments(square, noise);
  if (ink.mass == 0) return {};
  const float slant = ink.xy / std::max(ink.yy, kLeastVariance);
  const float height = std::sqrt(std::max(ink.yy, kLeastVariance)) / kUsualHeight;
  const float width = std::sqrt(std::max(ink.xx - slant * ink.xy, kLeastVariance)) / kUsualWidth;
  // Noise makes the moments unsure, so they are followed only part of the way.
  const float trust = std::max(1 - 0.8F * noise, 0.0F);
  const float y_scale = std::pow(height, trust) / kMagnification;
  // The width is only half evened out, so that a thin stroke stays thin.
  const float x_scale = std::pow(width * height, trust / 2) / kMagnification;
  const float shift = trust * static_cast<float>(square.width);
  return {x_scale, trust * slant * y_scale, shift * ink.x, 0, y_scale, shift * ink.y};
}

/// How well the classes' mean images tell some images apart.
struct Separation {
  double scatter = 0;  ///< The share of the variance that lies within the classes.
  std::size_t mistakes = 0;
};

Separation separation_of(const Matrix& images, const std::vector<std::uint32_t>& classes) {
  const std::size_t class_count = std::ranges::max(classes) + std::size_t{1};
  std::vector<float> members(class_count);
  for (const std::uint32_t index : classes) ++members[index];
  // The last row averages over every class.
  Matrix shares{class_count + 1, images.rows};
  for (std::size_t image = 0; image < images.rows; ++image) {
    shares[classes[image]][image] = 1 / members[classes[image]];
    shares[class_count][image] = 1 / static_cast<float>(images.rows);
  }
  const Matrix means = product(shares, images.values);
  Matrix distances = dot_products(images, means, 0, means.rows);
  std::vector<float> mean_squares(means.rows);
  for (std::size_t i = 0; i < means.rows; ++i) mean_squares[i] = dot(means[i], means[i]);

  Separation separation;
  double total = 0;
  for (std::size_t image = 0; image < images.rows; ++image) {
    const std::span<float> to = distances[image];
    const float square = dot(images[image], images[image]);
    for (std::size_t i = 0; i < means.rows; ++i) to[i] = square - 2 * to[i] + mean_squares[i];
    if (members[classes[image]] > 1) separation.scatter += to[classes[image]];
    total += to[class_count];
    separation.mistakes += std::ranges::min(to.first(class_count)) < to[classes[image]] ? 1 : 0;
  }
  separation.scatter /= total;
  return separation;
}

bool straightening_helps(const LabelledImages& references, std::size_t side) {
  constexpr std::size_t kEnoughImages = 1000;
  constexpr double kWorthwhileScatter = 0.92;
  const auto& [images, labels] = references;
  const std::size_t count = std::min(images.count(), kEnoughImages);
  Matrix plain{count, side * side};
  Matrix straight{count, side * side};
  std::vector<std::string> sampled;
  for (std::size_t i = 0; i < count; ++i) {
    // Uneven steps, as labels often come in a cycle.
    const std::size_t step = images.count() / count;
    const std::size_t image = i * images.count() / count + i % step;
    const Raster square = framed(images[image], images.height, images.width, side);
    std::ranges::copy(tidied(square, false).values, plain[i].begin());
    std::ranges::copy(tidied(square, true).values, straight[i].begin());
    sampled.push_back(labels[image]);
  }
  const std::vector<std::uint32_t> classes = class_indices(sampled, classes_of(sampled));
  const Separation before = separation_of(plain, classes);
  const Separation after = separation_of(straight, classes);
  return after.scatter < kWorthwhileScatter * before.scatter && after.mistakes <= before.mistakes;
}

}  // namespace

Raster tidied(const Raster& square, bool straighten) {
  const float noise = noise_level(square);
  Raster clean = denoised(square, noise);
  if (!straighten) return clean;
  return warped(clean, straightening_of(square, noise));
}

Settings with_straightening_decided(Settings settings, const LabelledImages& references) {
  if (encodes_patches(settings) && settings.word("encoder.straighten") == "auto") {
    const bool helps = straightening_helps(references, settings.integer("encoder.frame"));
    settings.set("encoder.straighten", std::string(helps ? "always" : "never"));
  }
  return settings;
}

}  // namespace laserchorus
