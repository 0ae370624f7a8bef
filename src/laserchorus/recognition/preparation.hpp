#pragma once

#include <cstddef>
#include <span>

#include "laserchorus/recognition/images.hpp"
#include "laserchorus/settings/settings.hpp"

namespace laserchorus {

enum class Preparation {
  kAuto,    ///< Not judged yet.
  kOff,     ///< Images of another size are refused.
  kResize,  ///< Images of another size are scaled as a whole. Nothing else changes.
  kInk,     ///< A photograph or scan of a symbol is redrawn as the references are.
};

/// What a recogniser's references look like, and so what every image is brought to.
struct ImageForm {
  Preparation preparation = Preparation::kAuto;
  std::size_t height = 0;  ///< 0 until judged.
  std::size_t width = 0;

  // For kInk.
  bool dark_ink = false;
  double ink_box = 0;     ///< A symbol's longer side over the image's shorter one.
  double ink_stroke = 0;  ///< The breadth of a stroke over the symbol's longer side.
};

/// The form as the `[images]` settings have it.
ImageForm form_from(const Settings& settings);
void record_form(const ImageForm& form, Settings& settings);

/// Fills in what `wanted` leaves open, from some of the references, which may differ in size.
/// References of one small size set the form themselves, and `prepare` will not change them.
ImageForm judge_form(std::span<const Images> references, const ImageForm& wanted);

/// Brings images to a judged form. One that is in it already, noisy or not, stays bit for bit.
Images prepare(Images images, const ImageForm& form);

}  // namespace laserchorus
