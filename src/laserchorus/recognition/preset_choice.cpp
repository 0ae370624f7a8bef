#include "laserchorus/recognition/preset_choice.hpp"

#include <fmt/core.h>

namespace laserchorus {

PresetChoice choose_preset(std::size_t references) {
  constexpr std::size_t kEnoughToTrain = 2000;
  const bool enough = references >= kEnoughToTrain;
  return {enough ? "trained" : "few-shot",
          fmt::format("there are {} {} references", enough ? "at least" : "fewer than",
                      kEnoughToTrain)};
}

}  // namespace laserchorus
