#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

namespace laserchorus {

using Paths = std::vector<std::filesystem::path>;

/// A result that appears whole or not at all: it grows in a temporary file, which `commit` renames.
/// Make it before a long job, since the constructor finds out whether it can be written.
/// A pipe or a device is written directly, and "-" is standard output.
/// A failed write throws std::system_error.
class OutputFile {
 public:
  /// Throws InputError if `path` cannot be written, or is one of the job's `inputs`.
  explicit OutputFile(const std::filesystem::path& path, const Paths& inputs = {});
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  /// Without `commit`, leaves everything as it was.
  ~OutputFile();

  /// Fails now if the disk has no room for a result of this size.
  void expect_size(std::uint64_t bytes) const;
  /// Continues after the last `write`. Nothing is buffered, so pass large pieces.
  void write(std::string_view bytes);
  /// Safe to call from several threads. For a pipe, early pieces wait in memory for their turn.
  void write_at(std::uint64_t offset, std::string_view bytes);
  /// Waits until the bytes are on the disk, for results that must survive a power cut.
  void sync() const;
  void commit();

 private:
  void open_stream(const std::filesystem::path& path);
  void open_temporary(const std::filesystem::path& path);
  void put(std::uint64_t offset, std::string_view bytes) const;
  [[noreturn]] void fail(int error) const;

  std::string name_;
  std::filesystem::path target_;
  std::string temporary_;  ///< Empty for a stream.
  int descriptor_ = -1;
  std::uint64_t appended_ = 0;

  std::mutex stream_mutex_;
  std::uint64_t streamed_ = 0;
  std::map<std::uint64_t, std::string> waiting_;
};

/// Writes and commits a whole OutputFile.
void write_file(const std::filesystem::path& path, std::string_view bytes,
                const Paths& inputs = {});

/// For `main`: makes Ctrl-C, SIGTERM and SIGHUP remove unfinished outputs before they end the
/// program, and turns a closed pipe or a file size limit into a failed write.
void protect_outputs_from_signals();

}  // namespace laserchorus
