#pragma once

#include <cstddef>

#include "laserchorus/engine/kernel/program.hpp"

namespace laserchorus {

/// The lanes that the best instruction set of this processor steps at once.
int cpu_lanes(Precision precision);

/// The shape for `runs` runs side by side, which is 1 or `cpu_lanes`.
Shape cpu_shape(Precision precision, int runs, std::size_t lasers);

void run_on_cpu(const Program& program, Shape shape, const Memory<float>& memory);
void run_on_cpu(const Program& program, Shape shape, const Memory<double>& memory);

}  // namespace laserchorus
