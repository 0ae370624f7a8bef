#pragma once

#include "laserchorus/recognition/images.hpp"
#include "laserchorus/recognition/raster.hpp"
#include "laserchorus/settings/settings.hpp"

namespace laserchorus {

/// The square that the patches encoder looks at: denoised and, if asked, with its ink centred,
/// upright and of a standard size.
Raster tidied(const Raster& square, bool straighten);

/// Settles `encoder.straighten = "auto"`. Straightening helps handwriting, but it would erase the
/// difference between classes that differ in position, size or slant.
Settings with_straightening_decided(Settings settings, const LabelledImages& references);

}  // namespace laserchorus
