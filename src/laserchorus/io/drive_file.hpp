#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>
#include <vector>

namespace laserchorus {

class ArrayFile;

/// The drives of one or more runs: a CSV with a column for each laser, or an .npy of shape
/// (runs, rows, lasers) or (rows, lasers). The runs of an .npy stay on disk until they are read.
class DriveFile {
 public:
  /// Refuses a file that is not for `lasers` lasers.
  DriveFile(const std::filesystem::path& path, std::size_t lasers);

  std::size_t runs() const { return runs_; }
  std::size_t rows() const { return rows_; }
  std::size_t lasers() const { return lasers_; }

  /// Fills `values`, laid out as [run][row][laser], with whole runs from `first_run` on.
  /// Refuses a value that is not finite. Safe to call from several threads.
  void read(std::size_t first_run, std::span<double> values) const;

 private:
  void open_array(std::shared_ptr<ArrayFile> array);

  std::size_t runs_ = 1;
  std::size_t rows_ = 0;
  std::size_t lasers_;
  std::shared_ptr<ArrayFile> array_;
  std::vector<double> csv_values_;
};

}  // namespace laserchorus
