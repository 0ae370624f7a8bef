#include "laserchorus/engine/instruction_sets.hpp"

#include <fmt/format.h>
#include <hwy/targets.h>

#include "laserchorus/error.hpp"

namespace laserchorus {
namespace {

/// Highway forgets what the processor offers once it is restricted, so this is asked only once.
const std::vector<std::int64_t>& runnable_targets() {
  static const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  return targets;
}

}  // namespace

std::vector<std::string> instruction_sets() {
  std::vector<std::string> names;
  for (const std::int64_t target : runnable_targets()) names.emplace_back(hwy::TargetName(target));
  return names;
}

void use_instruction_set(std::string_view name) {
  for (const std::int64_t target : runnable_targets()) {
    if (name != hwy::TargetName(target)) continue;
    hwy::SetSupportedTargetsForTest(target);
    return;
  }
  throw InputError(fmt::format("this machine has no instruction set {:?}; choose one of {}", name,
                               fmt::join(instruction_sets(), ", ")));
}

}  // namespace laserchorus
