#pragma once

#include <optional>

#include "laserchorus/recognition/raster.hpp"

namespace laserchorus {

/// Where the light strokes of a raster lie, and how broad they are. All in pixels.
struct InkMeasure {
  Region bounds;
  double centre_row = 0;  ///< Of mass.
  double centre_column = 0;
  double stroke = 0;

  double relative_stroke() const { return stroke / bounds.longer_side(); }
  /// As opposed to a blob or a silhouette.
  bool is_strokes() const { return relative_stroke() < 0.25; }
};

/// Nothing if no pixel is above `threshold`.
std::optional<InkMeasure> measure_ink(const Raster& raster, float threshold);

/// One symbol, lifted off its background.
struct Symbol {
  /// 1 on the strokes and 0 elsewhere, with a margin, at a fixed fine resolution.
  Raster mask;
  InkMeasure measure;
  double side = 0;     ///< Its longer side in the picture.
  float contrast = 0;  ///< Between the strokes and their surroundings, in full scales.
  bool dark_ink = false;
};

/// Finds the symbol in a photograph, scan or drawing, whatever its polarity, size and place, and
/// however uneven the light. Nothing for a blank page.
std::optional<Symbol> lift_symbol(const Raster& picture);

/// Draws `symbol` light on dark, centred by mass, with its longer side `box` pixels long. Strokes
/// much finer than `relative_stroke` are broadened to it.
Raster draw_symbol(const Symbol& symbol, std::size_t height, std::size_t width, double box,
                   double relative_stroke);

}  // namespace laserchorus
