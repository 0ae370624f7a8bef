#include "laserchorus/recognition/preparation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "laserchorus/engine/parallel.hpp"
#include "laserchorus/error.hpp"
#include "laserchorus/recognition/ink.hpp"

namespace laserchorus {
namespace {

/// In the order of Preparation.
constexpr std::array<std::string_view, 4> kPreparationWords = {"auto", "off", "resize", "ink"};
constexpr std::size_t kLargestFormArea = std::size_t{1} << 24;
constexpr std::size_t kJudgedImages = 60;
/// References up to this area are used as they are. Larger ones would only make signatures long.
constexpr std::size_t kLargestKeptArea = std::size_t{256} * 256;
constexpr double kSmallestPhotograph = 96;
constexpr std::size_t kInkFormSide = 28;
constexpr float kInkThreshold = 0.35F;
/// Relative to the usual size of a symbol.
constexpr double kSmallestInForm = 0.65;

Raster raster_of(const Images& images, std::size_t index) {
  return {images.height, images.width, {images[index].begin(), images[index].end()}};
}

/// The outermost ring of pixels, which in a centred symbol show only background.
struct Rim {
  float level = 0;
  float roughness = 0;

  bool is_noisy() const { return roughness > 0.1F; }
  bool is_dark() const { return level < 0.15F; }
};

Rim rim_of(const Raster& image) {
  Rim rim;
  float count = 0;
  const auto add = [&](float outer, float inner) {
    rim.level += (outer + inner) / 2;
    rim.roughness += std::abs(outer - inner);
    count += 1;
  };
  const std::size_t last_row = image.height - 1;
  const std::size_t last_column = image.width - 1;
  for (std::size_t row = 1; row < image.height; ++row) {
    for (const std::size_t column : {std::size_t{0}, last_column}) {
      add(image.at(row, column), image.at(row - 1, column));
    }
  }
  for (std::size_t column = 1; column < image.width; ++column) {
    for (const std::size_t row : {std::size_t{0}, last_row}) {
      add(image.at(row, column), image.at(row, column - 1));
    }
  }
  return count == 0 ? rim : Rim{rim.level / count, rim.roughness / count};
}

double shorter_side(const Raster& image) {
  return static_cast<double>(std::min(image.height, image.width));
}

/// By mass as in MNIST, or by its bounds as in EMNIST.
bool is_centred(const Raster& image, const InkMeasure& ink) {
  const auto is_central = [&](double row, double column) {
    return std::max(std::abs(row - double(image.height) / 2),
                    std::abs(column - double(image.width) / 2)) < 0.08 * shorter_side(image);
  };
  return is_central(ink.centre_row, ink.centre_column) ||
         is_central(ink.bounds.top + ink.bounds.height / 2, ink.bounds.left + ink.bounds.width / 2);
}

bool is_in_place(const Raster& image, const InkMeasure& ink, const ImageForm& form) {
  const double size = ink.bounds.longer_side() / shorter_side(image) / form.ink_box;
  return size > kSmallestInForm && size < 1.2 && is_centred(image, ink);
}

bool has_specks(const Raster& image) {
  const std::vector<Patch> patches = find_patches(image, kInkThreshold);
  return std::any_of(patches.begin(), patches.end(),
                     [](const Patch& patch) { return patch.pixels.size() <= 2; });
}

/// For light ink, at the form's size. In doubt, an image that came at that size is in form.
bool is_in_ink_form(const Raster& image, bool was_resized, const ImageForm& form) {
  const Rim rim = rim_of(image);
  if (rim.is_noisy()) return rim.level < 0.7F;
  if (!rim.is_dark()) return false;
  const auto ink = measure_ink(image, kInkThreshold);
  if (!was_resized) return !ink || is_in_place(image, *ink, form) || has_specks(image);
  // Shrinking leaves a fine pen's strokes grey, and a sheet on a dark desk solid.
  return ink && is_in_place(image, *ink, form) && ink->is_strokes() &&
         quantile(image.values, 0.97) > 0.8F;
}

Raster bring_to_light_ink(const Raster& image, const ImageForm& form) {
  const double stretch = double(image.height * form.width) / double(image.width * form.height);
  if (std::abs(stretch - 1) < 0.02) {
    const bool was_resized = image.height != form.height || image.width != form.width;
    Raster framed = resize(image, form.height, form.width);
    if (is_in_ink_form(framed, was_resized, form)) return framed;
    // A plain negative needs no redrawing. On anything greyer, the paper has to be taken out.
    framed = inverted(std::move(framed));
    const Rim rim = rim_of(framed);
    if ((rim.is_noisy() || rim.level < 0.02F) && is_in_ink_form(framed, true, form)) return framed;
  }
  const std::optional<Symbol> symbol = lift_symbol(image);
  if (!symbol) return {form.height, form.width};
  const double box = form.ink_box * static_cast<double>(std::min(form.height, form.width));
  return draw_symbol(*symbol, form.height, form.width, box, form.ink_stroke);
}

Raster prepare_one(const Raster& image, const ImageForm& form) {
  if (form.preparation != Preparation::kInk) return resize(image, form.height, form.width);
  if (!form.dark_ink) return bring_to_light_ink(image, form);
  const Raster negative = inverted(image);
  Raster result = bring_to_light_ink(negative, form);
  // Inverting twice would round the pixels.
  return result.values == negative.values ? image : inverted(std::move(result));
}

std::vector<Raster> spread_over(std::span<const Images> batches) {
  std::size_t total = 0;
  for (const Images& batch : batches) total += batch.count();
  const std::size_t stride = total / kJudgedImages + 1;
  std::vector<Raster> sample;
  std::size_t position = 0;
  for (const Images& batch : batches) {
    for (std::size_t index = 0; index < batch.count(); ++index) {
      if (position++ % stride == 0) sample.push_back(raster_of(batch, index));
    }
  }
  return sample;
}

/// Whether the sample is a set like MNIST: strokes of one size, centred on a plain ground. If so,
/// `form` takes its measures.
bool adopt_ink_form(std::vector<Raster> sample, ImageForm& form) {
  ImageForm measured = form;
  measured.dark_ink = rim_of(sample.front()).level > 0.5F;
  std::vector<float> boxes, strokes;
  std::size_t blobs = 0;
  for (Raster& image : sample) {
    if (measured.dark_ink) image = inverted(std::move(image));
    const auto ink = measure_ink(image, kInkThreshold);
    if (!ink || !rim_of(image).is_dark() || !is_centred(image, *ink)) return false;
    boxes.push_back(static_cast<float>(ink->bounds.longer_side() / shorter_side(image)));
    strokes.push_back(static_cast<float>(ink->relative_stroke()));
    blobs += !ink->is_strokes();
  }
  measured.ink_box = quantile(boxes, 0.5);
  measured.ink_stroke = quantile(strokes, 0.5);
  const bool one_size = quantile(boxes, 0.25) > 0.88 * quantile(boxes, 0.9) &&
                        quantile(boxes, 0) > kSmallestInForm * measured.ink_box &&
                        measured.ink_box < 0.95;
  if (!one_size || measured.ink_box < 0.3 || 5 * blobs > sample.size()) return false;
  form = measured;
  return true;
}

/// Whether half a turn leaves the symbol as it is, as it does a beam's mode and hardly any writing.
bool is_symmetric(const Symbol& symbol) {
  const std::vector<float>& mask = symbol.mask.values;
  return std::inner_product(mask.begin(), mask.end(), mask.rbegin(), 0.0) >
         0.88 * std::accumulate(mask.begin(), mask.end(), 0.0);
}

bool is_ink_on_paper(const std::vector<Raster>& sample) {
  std::size_t written = 0, symmetric = 0;
  for (const Raster& image : sample) {
    const std::optional<Symbol> symbol = lift_symbol(image);
    if (!symbol || !symbol->dark_ink || !symbol->measure.is_strokes()) continue;
    // Fringes and textures are fine too, but they cover more of their bounds than writing does.
    written += quantile(symbol->mask.values, 0.75) == 0;
    symmetric += is_symmetric(*symbol);
  }
  return 10 * written >= 8 * sample.size() && 10 * symmetric < 6 * sample.size();
}

void choose_size(const std::vector<Raster>& sample, ImageForm& form) {
  std::vector<float> heights, widths;
  for (const Raster& image : sample) {
    heights.push_back(static_cast<float>(image.height));
    widths.push_back(static_cast<float>(image.width));
  }
  const double height = quantile(heights, 0.5);
  const double width = quantile(widths, 0.5);
  const bool shrinks = form.preparation != Preparation::kOff && height * width > kLargestKeptArea;
  const double scale = shrinks ? std::sqrt(kLargestKeptArea / (height * width)) : 1;
  form.height = std::max(std::lround(height * scale), 1L);
  form.width = std::max(std::lround(width * scale), 1L);
}

}  // namespace

ImageForm form_from(const Settings& settings) {
  const auto word = std::ranges::find(kPreparationWords, settings.word("images.preparation"));
  const ImageForm form{.preparation = Preparation(word - kPreparationWords.begin()),
                       .height = settings.integer("images.height"),
                       .width = settings.integer("images.width"),
                       .dark_ink = settings.word("images.ink") == "dark",
                       .ink_box = settings.number("images.ink_box"),
                       .ink_stroke = settings.number("images.ink_stroke")};
  if ((form.height == 0) != (form.width == 0)) {
    settings.refuse(form.height == 0 ? "images.width" : "images.height",
                    "is given alone; give both images.height and images.width");
  }
  if (form.height * form.width > kLargestFormArea) {
    settings.refuse("images.height", fmt::format("times images.width is over {} pixels, the limit",
                                                 kLargestFormArea));
  }
  return form;
}

void record_form(const ImageForm& form, Settings& settings) {
  settings.set("images.preparation",
               std::string(kPreparationWords.at(std::size_t(form.preparation))));
  settings.set("images.height", static_cast<double>(form.height));
  settings.set("images.width", static_cast<double>(form.width));
  settings.set("images.ink", std::string(form.dark_ink ? "dark" : "light"));
  settings.set("images.ink_box", form.ink_box);
  settings.set("images.ink_stroke", form.ink_stroke);
}

ImageForm judge_form(std::span<const Images> references, const ImageForm& wanted) {
  const std::vector<Raster> sample = spread_over(references);
  const Raster& first = sample.at(0);
  const bool one_size = std::all_of(references.begin(), references.end(), [&](const Images& batch) {
    return batch.height == first.height && batch.width == first.width;
  });
  bool sets_form = one_size && first.values.size() <= kLargestKeptArea;

  ImageForm form = wanted;
  if (form.preparation == Preparation::kAuto) {
    const bool are_symbols = sets_form && adopt_ink_form(sample, form);
    const bool may_be_photographs = !sets_form || shorter_side(first) >= kSmallestPhotograph;
    const bool are_photographs = !are_symbols && may_be_photographs && is_ink_on_paper(sample);
    form.preparation = are_symbols || are_photographs ? Preparation::kInk : Preparation::kResize;
    sets_form = sets_form && !are_photographs;
  }
  if (form.height != 0 && form.width != 0) return form;
  if (form.preparation == Preparation::kInk && !sets_form) {
    form.height = form.width = kInkFormSide;
  } else {
    choose_size(sample, form);
  }
  return form;
}

Images prepare(Images images, const ImageForm& form) {
  const bool same_size = images.height == form.height && images.width == form.width;
  if (same_size && form.preparation != Preparation::kInk) return images;
  if (form.preparation == Preparation::kOff) {
    throw InputError(fmt::format(
        "the image is {} wide and {} high, and the references are {} and {}; resize it, or set "
        "images.preparation=resize",
        images.width, images.height, form.width, form.height));
  }
  Images prepared{form.height, form.width};
  prepared.pixels.resize(images.count() * prepared.area());
  parallel_ranges(images.count(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t index = begin; index < end; ++index) {
      std::ranges::copy(prepare_one(raster_of(images, index), form).values,
                        prepared[index].begin());
    }
  });
  return prepared;
}

}  // namespace laserchorus
