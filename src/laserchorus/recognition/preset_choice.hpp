#pragma once

#include <cstddef>
#include <string>

namespace laserchorus {

struct PresetChoice {
  std::string name;
  std::string reason;  ///< A clause that can follow "because".
};

/// The preset that reads new images best when it has this many references.
PresetChoice choose_preset(std::size_t references);

}  // namespace laserchorus
