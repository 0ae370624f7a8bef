#pragma once

#include <filesystem>
#include <string_view>

#include "laserchorus/experiments/paper_study.hpp"

namespace laserchorus {

/// Makes `folder`, and returns the path that the page will have. Throws an InputError if it cannot
/// be written, so call it before measuring.
std::filesystem::path prepare_paper_report(const std::filesystem::path& folder);

/// Writes the page, rates.csv, verdict.csv and figures/ in `folder`. `data_name` tells the reader
/// where the images came from. False if gnuplot is missing, when only the numbers are written.
[[nodiscard]] bool write_paper_report(const PaperStudy& study, const Measurements& measurements,
                                      std::string_view data_name,
                                      const std::filesystem::path& folder);

/// How to read `readings_compared`.
inline constexpr std::string_view kComparisonKey =
    "Percent recognised [trials a digit], with refs references a digit.\n"
    "Under eps: mean / worst digit on the closed set, which is noisy copies of the references.\n"
    "Held out: mean (95% interval) on clean images of other handwriting.";

}  // namespace laserchorus
