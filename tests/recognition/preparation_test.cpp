#include "laserchorus/recognition/preparation.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <random>

#include "laserchorus/io/data_set.hpp"
#include "laserchorus/recognition/raster.hpp"
#include "support/refusal.hpp"

namespace laserchorus {
namespace {

/// One of each digit.
Images ten_digits() {
  const Images all = built_in_sample().training.images;
  Images digits{all.height, all.width};
  for (std::size_t index = 0; index < all.count(); index += 40) {
    digits.pixels.insert(digits.pixels.end(), all[index].begin(), all[index].end());
  }
  return digits;
}

ImageForm form_of(const Images& references) {
  return judge_form({&references, 1}, form_from({}));
}

/// Gives the brightness at a point from the ink there and its place across the frame, from 0 to 1.
using Scene = std::function<float(float ink, float x, float y)>;

/// A digit, `zoom` times its size and off centre, in a frame of `height` by 200.
Images photograph(std::span<const float> digit, const Scene& scene, double zoom = 3,
                  std::size_t height = 150) {
  const Raster ink =
      resample({28, 28, {digit.begin(), digit.end()}},
               {-30 / zoom, -50 / zoom, double(height) / zoom, 200 / zoom}, height, 200);
  Images photo{ink.height, ink.width};
  for (std::size_t row = 0; row < ink.height; ++row) {
    for (std::size_t column = 0; column < ink.width; ++column) {
      photo.pixels.push_back(
          scene(ink.at(row, column), float(column) / 200, float(row) / float(height)));
    }
  }
  return photo;
}

double cosine(std::span<const float> one, std::span<const float> other) {
  const auto dot = [](auto a, auto b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
  };
  return dot(one, other) / std::sqrt(dot(one, one) * dot(other, other));
}

Images beams(std::size_t height, std::size_t width, float ground, double ring = 0) {
  Images images{height, width};
  for (const double shift : {-0.2, 0.0, 0.2}) {
    for (std::size_t row = 0; row < height; ++row) {
      for (std::size_t column = 0; column < width; ++column) {
        const double radius = std::hypot(double(row) / double(height) - 0.5,
                                         double(column) / double(width) - 0.5 - shift);
        images.pixels.push_back(std::abs(
            ground - float(std::exp(-(ring > 0 ? 900 : 80) * std::pow(radius - ring, 2)))));
      }
    }
  }
  return images;
}

TEST(Preparation, LeavesImagesInFormAloneHoweverNoisy) {
  const DataSet sample = built_in_sample();
  const ImageForm form = form_of(sample.training.images);
  ASSERT_EQ(form.preparation, Preparation::kInk);
  EXPECT_EQ(prepare(sample.test.images, form).pixels, sample.test.images.pixels);

  std::mt19937 random(1);
  const Images digits = ten_digits();
  for (const float level : {0.01F, 0.05F, 0.1F, 0.2F, 0.5F, 0.9F}) {
    Images gaussian = digits, clipped = digits, speckled = digits;
    for (std::size_t index = 0; index < digits.pixels.size(); ++index) {
      gaussian.pixels[index] += std::normal_distribution<float>(0, level)(random);
      clipped.pixels[index] = std::clamp(gaussian.pixels[index], 0.0F, 1.0F);
      if (std::bernoulli_distribution(level)(random)) speckled.pixels[index] = float(random() % 2);
    }
    for (const Images& noisy : {gaussian, clipped, speckled}) {
      EXPECT_EQ(prepare(noisy, form).pixels, noisy.pixels) << level;
    }
  }
}

TEST(Preparation, BringsPhotographsToTheFormOfTheReferences) {
  const Images digits = ten_digits();
  const ImageForm form = form_of(digits);
  const std::vector<std::pair<const char*, Scene>> scenes = {
      {"uneven light",
       [](float ink, float x, float) { return (0.9F - 0.5F * x) * (1 - 0.8F * ink); }},
      {"shadow",
       [](float ink, float x, float) { return (x < 0.45F ? 0.9F : 0.4F) * (1 - 0.7F * ink); }},
      {"desk", [](float ink, float, float y) { return y > 0.9F ? 0.1F : 0.8F - 0.3F * ink; }},
      {"ruled",
       [](float ink, float, float y) {
         return (std::fmod(y, 0.2F) < 0.01F ? 0.65F : 0.9F) * (1 - 0.8F * ink);
       }},
      {"chalk", [](float ink, float, float y) { return 0.2F + 0.05F * y + 0.6F * ink; }},
  };
  for (const auto& [name, scene] : scenes) {
    for (std::size_t digit = 0; digit < 10; ++digit) {
      const Images prepared = prepare(photograph(digits[digit], scene), form);
      EXPECT_GT(cosine(prepared[0], digits[digit]), 0.85) << name << digit;
    }
  }
}

TEST(Preparation, BroadensAFinePenAndLeavesABlankPageBlank) {
  const ImageForm form = form_of(ten_digits());
  const std::vector<float> nothing(784);
  const auto ring = [](float, float x, float y) {
    return std::abs(std::hypot(x - 0.4F, y - 0.5F) - 0.3F) < 0.006F ? 0.1F : 0.9F;
  };
  const Images drawn = prepare(photograph(nothing, ring, 1, 200), form);
  EXPECT_GT(
      std::count_if(drawn.pixels.begin(), drawn.pixels.end(), [](float v) { return v > 0.9F; }),
      60);
  const auto page = [](float, float x, float) { return 0.9F - 0.1F * x; };
  EXPECT_EQ(prepare(photograph(nothing, page), form).pixels, nothing);
}

TEST(Preparation, TurnsANegativeAndCentresAStrayDigit) {
  const Images digits = ten_digits();
  const ImageForm form = form_of(digits);
  Images negatives = digits;
  for (float& pixel : negatives.pixels) pixel = 1 - pixel;
  EXPECT_GT(cosine(prepare(negatives, form).pixels, digits.pixels), 0.99);
  EXPECT_GT(cosine(prepare(digits, form_of(negatives)).pixels, negatives.pixels), 0.999);
  EXPECT_EQ(prepare(negatives, form_of(negatives)).pixels, negatives.pixels);

  const Raster moved =
      resample({28, 28, {digits[3].begin(), digits[3].end()}}, {0, 4, 28, 28}, 28, 28);
  EXPECT_GT(cosine(prepare({28, 28, moved.values}, form).pixels, digits[3]), 0.9);
}

TEST(Preparation, EnrolsPhotographsOfMixedSizesAsInk) {
  const Images digits = ten_digits();
  std::vector<Images> photos;
  for (std::size_t digit = 0; digit < 10; ++digit) {
    const auto paper = [](float ink, float, float) { return 0.8F - 0.6F * ink; };
    photos.push_back(photograph(digits[digit], paper, 3, 150 + 5 * digit));
  }
  const ImageForm form = judge_form(photos, form_from({}));
  EXPECT_EQ(form.preparation, Preparation::kInk);
  EXPECT_GT(cosine(prepare(photos[2], form).pixels, digits[2]), 0.9);
}

TEST(Preparation, NeverMovesOrRedrawsBeamProfiles) {
  for (const float ground : {0.0F, 1.0F}) {
    const Images profiles = beams(48, 64, ground);
    ImageForm form = form_of(profiles);
    EXPECT_EQ(prepare(profiles, form).pixels, profiles.pixels);
    const Images larger = beams(96, 128, ground);
    EXPECT_GT(cosine(prepare(larger, form).pixels, profiles.pixels), 0.99);
    EXPECT_EQ(judge_form(std::vector{profiles, larger}, form_from({})).preparation,
              Preparation::kResize);

    EXPECT_EQ(form_of(beams(128, 128, ground, 0.2)).preparation, Preparation::kResize);

    form.preparation = Preparation::kOff;
    EXPECT_THAT(refusal([&] { prepare(larger, form); }), testing::HasSubstr("128 wide"));
  }
}

}  // namespace
}  // namespace laserchorus
