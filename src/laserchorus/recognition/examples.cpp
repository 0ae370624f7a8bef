#include "laserchorus/recognition/examples.hpp"

#include <algorithm>
#include <array>

#include "laserchorus/engine/parallel.hpp"
#include "laserchorus/engine/random.hpp"
#include "laserchorus/recognition/frame.hpp"
#include "laserchorus/recognition/image_noise.hpp"

namespace laserchorus {
namespace {

constexpr std::size_t kMostCopies = 64;
constexpr std::size_t kEnoughHeldBack = 4000;
/// Evaluation counts its draws from 0, and must never meet an example's noise.
constexpr std::uint64_t kFirstExampleDraw = std::uint64_t{1} << 40;

Affine random_warp(const Raster& image, const Copying& copying, std::uint32_t copy) {
  std::array<std::uint32_t, 6> words{};
  fill_random_words(copying.seed, mix_key(key_of_image(image.values), kFirstExampleDraw + copy),
                    words);
  const auto up_to = [&](std::size_t word, float most) {
    return copying.warp * most * (static_cast<float>(words.at(word)) * 0x1p-31F - 1);
  };
  const float turn = up_to(0, 0.15F);
  return {.x_per_x = 1 + up_to(1, 0.1F),
          .x_per_y = turn + up_to(2, 0.15F),
          .x_shift = up_to(3, static_cast<float>(image.width) / 28),
          .y_per_x = -turn,
          .y_per_y = 1 + up_to(4, 0.1F),
          .y_shift = up_to(5, static_cast<float>(image.height) / 28)};
}

Raster image_of(Example example, const Images& images, const Copying& copying) {
  const std::span<const float> pixels = images[example.reference];
  Raster image{images.height, images.width, {pixels.begin(), pixels.end()}};
  if (example.copy > 0) image = warped(image, random_warp(image, copying, example.copy));
  add_noise(image.values, {.strength = copying.image_noise, .seed = copying.seed},
            kFirstExampleDraw + example.draw * kMostCopies + example.copy);
  return image;
}

/// Every `stride`-th reference of the classes that have at least three.
std::vector<bool> references_to_hold_back(const Enrolment& enrolment, std::size_t stride) {
  std::vector<std::vector<std::size_t>> members(enrolment.class_count);
  for (std::size_t i = 0; i < enrolment.classes.size(); ++i) {
    members[enrolment.classes[i]].push_back(i);
  }
  std::vector<bool> held(enrolment.classes.size());
  std::size_t seen = 0;
  for (const std::vector<std::size_t>& references : members) {
    if (references.size() < 3) continue;
    for (const std::size_t reference : references) held[reference] = ++seen % stride == 0;
  }
  return held;
}

}  // namespace

Copying::Copying(const Settings& settings)
    : least_examples(settings.integer("decision.examples")),
      redraws(static_cast<std::uint32_t>(settings.integer("decision.redraws"))),
      warp(static_cast<float>(settings.number("decision.warp"))),
      image_noise(settings.number("decision.image_noise")),
      seed(settings.integer("run.seed")) {}

ExampleSplit split_examples(const Enrolment& enrolment, const Copying& copying) {
  const std::size_t references = enrolment.images.count();
  const std::size_t copies = std::clamp<std::size_t>(
      (copying.least_examples + references - 1) / references, 1, kMostCopies);
  const std::size_t stride = std::max<std::size_t>(5, references * copies / kEnoughHeldBack);
  const std::vector<bool> held = references_to_hold_back(enrolment, stride);
  const bool by_reference = std::ranges::count(held, true) > 0;
  ExampleSplit split;
  for (std::uint32_t reference = 0; reference < references; ++reference) {
    for (std::uint32_t copy = 0; copy < copies; ++copy) {
      const bool hold_back = by_reference ? held[reference] : (copy + 1) % stride == 0;
      (hold_back ? split.held_back : split.fitted).push_back({reference, copy});
      for (std::uint32_t draw = 1; draw <= copying.redraws && copying.image_noise > 0; ++draw) {
        split.refining.push_back({reference, copy, draw});
      }
    }
  }
  std::ranges::sort(split.refining, {}, [](Example example) {
    return mix_key(mix_key(example.reference, example.copy), example.draw);
  });
  return split;
}

Matrix measure_examples(const Enrolment& enrolment, const Copying& copying,
                        std::span<const Example> examples, const Progress& progress) {
  const SignatureMeter& meter = enrolment.meter;
  Matrix signatures{examples.size(), meter.length()};
  const auto measure_slice = [&](std::size_t begin, std::size_t end, const Progress& part) {
    Matrix images{end - begin, enrolment.images.area()};
    for (std::size_t i = begin; i < end; ++i) {
      std::ranges::copy(image_of(examples[i], enrolment.images, copying).values,
                        images[i - begin].begin());
    }
    std::ranges::copy(meter.measure(images.values, Role::reference, part).values,
                      signatures[begin].data());
  };
  parallel_slices(examples.size(), meter.slice_size(), measure_slice, progress);
  return signatures;
}

}  // namespace laserchorus
