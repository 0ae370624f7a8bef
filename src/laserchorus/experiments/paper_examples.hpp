#pragma once

#include <string_view>

#include "laserchorus/experiments/paper_study.hpp"
#include "laserchorus/io/table.hpp"

// The paper's Figs. 1 to 5, which follow the fifth reference of each digit through the system.
namespace laserchorus {

/// Fig. 1: from, to.
Table network_links(const PaperStudy& study);

/// Fig. 1: the drives that show digit 0, as laser, row, drive.
Table encoded_example(const PaperStudy& study);

/// Figs. 1 and 2: image, column, row, value.
Table example_images(const PaperStudy& study, const std::vector<std::size_t>& digits,
                     const std::vector<double>& noise_levels);

/// Fig. 3: digit, time_ns, amplitude, amplitude_less_blank.
Table example_traces(const PaperStudy& study, std::string_view preset);

/// Fig. 4: digits 0 and 5 under noise beside their references, keyed by case and role.
Table noisy_example_traces(const PaperStudy& study, std::string_view preset);

struct ExampleCorrelations {
  Table table;       ///< digit, noise, reference_set, correlation
  Rate own_set_won;  ///< Over every digit at ε = 0, 0.1, …, 0.9, of which the table has a part.
};

/// Fig. 5.
ExampleCorrelations example_correlations(const PaperStudy& study);

struct ExampleConsistency {
  Table table;  ///< series, time_ns, correlation, band_low, band_high
  double horizon_ns;
};

/// How well repeats of `literal` agree as time passes, and bands over the times at which `paper`
/// and `literal` read the detector.
ExampleConsistency example_consistency(const PaperStudy& study);

}  // namespace laserchorus
