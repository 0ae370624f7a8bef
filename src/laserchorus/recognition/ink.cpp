#include "laserchorus/recognition/ink.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>

namespace laserchorus {
namespace {

/// Pixels along the longer side of a lifted symbol, and around it.
constexpr double kSymbolSide = 160;
constexpr std::size_t kSymbolMargin = 24;
constexpr std::size_t kWorkingSide = 640;
/// Ink takes at least this share of the light of its paper.
constexpr float kFaintestInk = 0.1F;
constexpr float kLeastContrast = 0.03F;

float brightest(const Raster& raster) {
  return *std::max_element(raster.values.begin(), raster.values.end());
}

/// A few thousand pixels say as much about the background as all of them.
std::vector<float> spread_sample(const Raster& raster) {
  std::vector<float> sample;
  const std::size_t stride = (raster.values.size() / 4096) | 1;
  for (std::size_t index = 0; index < raster.values.size(); index += stride) {
    sample.push_back(raster.values[index]);
  }
  return sample;
}

Raster smoothed(const Raster& raster) {
  if (std::min(raster.height, raster.width) < 100) return raster;
  return resize(resize(raster, raster.height / 2, raster.width / 2), raster.height, raster.width);
}

/// How much darker than the paper around it each pixel is, as a share of that paper's light.
/// A ratio is the same in a shadow as out of it.
Raster darkness(const Raster& picture) {
  const Raster smooth = smoothed(picture);
  const Raster paper = fill_dark_features(smooth, std::max(picture.height, picture.width) / 6 + 1);
  Raster result{picture.height, picture.width};
  for (std::size_t index = 0; index < result.values.size(); ++index) {
    // Beside a sharp edge, a pixel is darker than the smoothed paper without being ink.
    const bool dips = smooth.values[index] < 0.98F * paper.values[index];
    if (dips && paper.values[index] > 0.02F) {
      result.values[index] = 1 - picture.values[index] / paper.values[index];
    }
  }
  // Grain lifts the estimate of the paper, and with it every pixel.
  const float grain = quantile(spread_sample(result), 0.4);
  for (float& value : result.values) value = std::max(value - grain, 0.0F);
  return result;
}

double gap_between(const Region& one, const Region& other) {
  return std::max({one.top - other.top - other.height, other.top - one.top - one.height,
                   one.left - other.left - other.width, other.left - one.left - one.width, 0.0});
}

Region enclosing(const Region& one, const Region& other) {
  const double top = std::min(one.top, other.top);
  const double left = std::min(one.left, other.left);
  return {top, left, std::max(one.top + one.height, other.top + other.height) - top,
          std::max(one.left + one.width, other.left + other.width) - left};
}

/// The largest patch and its neighbours, without specks and distant marks.
Patch join_strokes(std::vector<Patch> patches) {
  std::ranges::sort(patches, std::greater(), [](const Patch& patch) {
    return std::pair(patch.pixels.size(), patch.pixels.front());
  });
  Patch symbol = std::move(patches.front());
  patches.erase(patches.begin());
  std::erase_if(
      patches, [&](const Patch& patch) { return 25 * patch.pixels.size() < symbol.pixels.size(); });
  const auto is_near = [&](const Patch& patch) {
    return gap_between(symbol.bounds, patch.bounds) < 0.3 * symbol.bounds.longer_side();
  };
  for (int joined = 0; joined < 100; ++joined) {
    const auto near = std::find_if(patches.begin(), patches.end(), is_near);
    if (near == patches.end()) break;
    symbol.pixels.insert(symbol.pixels.end(), near->pixels.begin(), near->pixels.end());
    symbol.bounds = enclosing(symbol.bounds, near->bounds);
    patches.erase(near);
  }
  return symbol;
}

/// Prefers marks clear of the frame's edge, which is where tables, fingers and rulings reach.
/// Those may be darker than the ink, hence the several thresholds.
std::optional<Patch> choose_strokes(const Raster& ink) {
  const float peak = brightest(ink);
  if (peak < kFaintestInk) return std::nullopt;
  const double smallest = std::max(4.0, double(std::max(ink.height, ink.width)) / 25);
  const auto any_large = [&](const std::vector<Patch>& patches) {
    return std::any_of(patches.begin(), patches.end(),
                       [&](const Patch& patch) { return patch.bounds.longer_side() >= smallest; });
  };
  std::optional<Patch> best;
  double best_weight = 0;
  for (const float share : {0.45F, 0.6F, 0.3F, 0.2F}) {
    std::vector<Patch> patches = find_patches(ink, std::max(share * peak, kFaintestInk));
    std::erase_if(patches, [](const Patch& patch) { return patch.touches_edge; });
    if (!any_large(patches)) continue;
    Patch strokes = join_strokes(std::move(patches));
    // Cubes, so that a little ink outweighs a long ruling.
    double weight = 0;
    for (const std::size_t index : strokes.pixels) weight += std::pow(ink.values[index], 3);
    if (weight <= 1.5 * best_weight) continue;
    best = std::move(strokes);
    best_weight = weight;
  }
  if (best) return best;
  // A tight crop. Light that falls off towards an edge looks alike, but is fainter.
  std::vector<Patch> patches = find_patches(ink, std::max(0.45F * peak, 2.5F * kFaintestInk));
  if (!any_large(patches)) return std::nullopt;
  return join_strokes(std::move(patches));
}

/// How much darker the strokes are than a frame drawn just outside them. The hollows of a light
/// symbol pass for dark ink too, but by this measure they score nothing.
float contrast_with_surroundings(const Raster& picture, const Patch& strokes) {
  std::vector<float> inside, around;
  for (const std::size_t index : strokes.pixels) inside.push_back(picture.values[index]);
  const Region& bounds = strokes.bounds;
  const double gap = std::max(0.5 * bounds.longer_side(), 2.0);
  const auto look = [&](double down, double across) {
    const double row = bounds.top - gap + down * (bounds.height + 2 * gap);
    const double column = bounds.left - gap + across * (bounds.width + 2 * gap);
    around.push_back(picture.at(std::size_t(std::clamp(row, 0.0, double(picture.height - 1))),
                                std::size_t(std::clamp(column, 0.0, double(picture.width - 1)))));
  };
  for (int step = 0; step <= 32; ++step) {
    for (const double side : {0.0, 1.0}) {
      look(side, step / 32.0);
      look(step / 32.0, side);
    }
  }
  return quantile(around, 0.6) - quantile(inside, 0.5);
}

std::optional<Symbol> lift_dark_symbol(const Raster& picture) {
  const Raster ink = darkness(picture);
  const std::optional<Patch> strokes = choose_strokes(ink);
  const float contrast = strokes ? contrast_with_surroundings(picture, *strokes) : 0;
  if (contrast < kLeastContrast) return std::nullopt;
  Raster chosen{ink.height, ink.width};
  for (const std::size_t index : strokes->pixels) chosen.values[index] = 1;
  chosen = thicken(chosen, 1.5F);  // Takes in the strokes' soft edges.
  for (std::size_t index = 0; index < ink.values.size(); ++index) {
    chosen.values[index] *= ink.values[index];
  }

  const Region& bounds = strokes->bounds;
  const std::size_t side = std::size_t(kSymbolSide) + 2 * kSymbolMargin;
  const double span = bounds.longer_side() * double(side) / kSymbolSide;
  const Region square{bounds.top + (bounds.height - span) / 2,
                      bounds.left + (bounds.width - span) / 2, span, span};
  Raster mask = resample(chosen, square, side, side);
  const float threshold = 0.4F * brightest(mask);
  for (float& value : mask.values) value = value > threshold ? 1 : 0;
  const InkMeasure measure = *measure_ink(mask, 0.5F);
  return Symbol{std::move(mask), measure, bounds.longer_side(), contrast, true};
}

}  // namespace

std::optional<InkMeasure> measure_ink(const Raster& raster, float threshold) {
  const auto inked = [&](std::size_t row, std::size_t column) {
    // An index of -1 wraps round, and so is outside too.
    return row < raster.height && column < raster.width && raster.at(row, column) > threshold;
  };
  InkMeasure measure;
  double area = 0, mass = 0, edges = 0;
  for (std::size_t row = 0; row < raster.height; ++row) {
    for (std::size_t column = 0; column < raster.width; ++column) {
      if (!inked(row, column)) continue;
      const Region pixel{double(row), double(column), 1, 1};
      measure.bounds = area == 0 ? pixel : enclosing(measure.bounds, pixel);
      area += 1;
      mass += raster.at(row, column);
      measure.centre_row += raster.at(row, column) * (pixel.top + 0.5);
      measure.centre_column += raster.at(row, column) * (pixel.left + 0.5);
      edges += 4 - inked(row - 1, column) - inked(row + 1, column) - inked(row, column - 1) -
               inked(row, column + 1);
    }
  }
  if (area == 0) return std::nullopt;
  measure.centre_row /= mass;
  measure.centre_column /= mass;
  // A stroke's area is its breadth times half its outline. Pixel edges overstate that by 4/π.
  measure.stroke = 2 * area / (edges * std::numbers::pi / 4);
  return measure;
}

std::optional<Symbol> lift_symbol(const Raster& picture) {
  const std::size_t longer = std::max(picture.height, picture.width);
  const auto scaled = [&](std::size_t side) {
    return std::max<std::size_t>(side * std::min(longer, kWorkingSide) / longer, 1);
  };
  const Raster working = resize(picture, scaled(picture.height), scaled(picture.width));
  // A sheet on a dark desk is a light shape too, so dark ink wins unless it is far fainter.
  constexpr float kDarkAdvantage = 4;
  std::optional<Symbol> dark = lift_dark_symbol(working);
  if (dark && dark->measure.is_strokes() && kDarkAdvantage * dark->contrast > 1) return dark;
  std::optional<Symbol> light = lift_dark_symbol(inverted(working));
  if (!light || (dark && dark->contrast > 2 * light->contrast)) return dark;
  // A dark blob is either a bold symbol, or a hollow in a larger light one.
  if (dark && kDarkAdvantage * dark->contrast > light->contrast &&
      (dark->measure.is_strokes() || dark->side > light->side)) {
    return dark;
  }
  light->dark_ink = false;
  return light;
}

Raster draw_symbol(const Symbol& symbol, std::size_t height, std::size_t width, double box,
                   double relative_stroke) {
  const double missing = relative_stroke * kSymbolSide - symbol.measure.stroke;
  const bool fine = symbol.measure.relative_stroke() < 0.75 * relative_stroke;
  const double radius = fine ? std::clamp(missing / 2, 0.0, double(kSymbolMargin)) : 0;
  const Raster mask = thicken(symbol.mask, static_cast<float>(radius));
  const InkMeasure measure = *measure_ink(mask, 0.5F);
  const double pitch = measure.bounds.longer_side() / box;
  // The centre is the middle of pixel (height / 2, width / 2), as in MNIST.
  const auto start = [pitch](double centre, std::size_t size) {
    return centre - (std::floor(double(size) / 2) + 0.5) * pitch;
  };
  const Region frame{start(measure.centre_row, height), start(measure.centre_column, width),
                     double(height) * pitch, double(width) * pitch};
  return resample(mask, frame, height, width);
}

}  // namespace laserchorus
