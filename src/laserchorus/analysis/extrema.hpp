#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace laserchorus {

struct Peak {
  double sample;  ///< With its fraction.
  double height;
};

/// The last `most` local maxima. A trace that has none, or is steady, gives its last value.
std::vector<Peak> last_peaks(std::span<const double> trace, std::size_t most);

/// How many heights there are, to 1% of the trace's range: 1 for a simple cycle, 2 once its period
/// has doubled, and many for chaos. It is 0 for a steady trace.
std::size_t distinct_heights(std::span<const double> trace, std::span<const Peak> peaks);

}  // namespace laserchorus
