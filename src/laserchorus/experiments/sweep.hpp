#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "laserchorus/experiments/findings.hpp"
#include "laserchorus/experiments/sweep_axis.hpp"
#include "laserchorus/io/output_file.hpp"

namespace laserchorus {

/// An analysis at every combination of one or two settings' values. The last axis runs fastest.
struct Sweep {
  Analysis analysis;
  Settings settings;
  std::vector<SweepAxis> axes;

  /// Extrema along one axis give every peak, for a bifurcation diagram. All else gives its summary.
  bool lists_peaks() const { return analysis.kind == AnalysisKind::extrema && axes.size() == 1; }
  /// The varied keys, then those of each point's own table.
  std::vector<std::string> columns() const;
};

/// The processes that share a sweep. All of them make each call together.
struct Ranks {
  std::size_t own = 0;
  std::size_t count = 1;
  /// Gives rank 0's text to all.
  std::function<std::string(std::string)> broadcast = std::identity();
  /// Gives all the texts, joined, to rank 0.
  std::function<std::string(std::string)> gather = std::identity();
};

/// Writes the sweep's CSV and returns it; other ranks than 0 do neither. Until then, the finished
/// points wait in `out` + ".journal", from which the same sweep resumes. The bytes depend on
/// neither the threads, the ranks nor any interruption.
std::string run_sweep(const Sweep& sweep, const std::filesystem::path& out,
                      const Paths& inputs = {}, const Ranks& ranks = {},
                      const Progress& progress = {});

/// Whether `out` is standard output, a pipe or a device, which has no journal beside it.
bool is_stream(const std::filesystem::path& out);

/// A sweep's CSV as a table of numbers and words.
Table sweep_table(const std::string& csv);

}  // namespace laserchorus
