#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace laserchorus {

/// The SIMD instruction sets that the engine can use on this machine, best first.
std::vector<std::string> instruction_sets();

/// Makes the whole process use one of them. Call it only while nothing is running.
void use_instruction_set(std::string_view name);

}  // namespace laserchorus
