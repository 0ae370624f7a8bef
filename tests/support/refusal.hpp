#pragma once

#include <string>

#include "laserchorus/error.hpp"

namespace laserchorus {

/// The message of the InputError that `action` throws.
template <typename Action>
std::string refusal(const Action& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "(accepted)";
}

}  // namespace laserchorus
