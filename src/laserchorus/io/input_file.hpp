#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "laserchorus/io/limits.hpp"

struct gzFile_s;

namespace laserchorus {

/// Throws an InputError that reads "<file>: <cause>".
[[noreturn]] void refuse_file(const std::filesystem::path& file, std::string_view cause);

/// The bytes of a file or a pipe, decompressed if they are gzip, whatever the file is called.
class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path);
  /// Reads `bytes` as if they were a file called `name`.
  InputFile(std::string name, std::string_view bytes);

  const std::string& name() const { return name_; }
  [[noreturn]] void refuse(std::string_view cause) const { refuse_file(name_, cause); }

  /// The next `count` bytes, or all that are left, without consuming them.
  std::string_view peek(std::size_t count);
  /// Fills `bytes` unless the file ends first. Returns how many it read.
  std::size_t read(std::span<char> bytes);
  /// Refuses a file that ends first.
  void read_exactly(std::span<char> bytes);
  /// All that is left. Refuses more than `limit_bytes`.
  std::string read_rest(std::size_t limit_bytes);
  /// Skips a byte-order mark. Refuses an empty file, a web page and binary data.
  void begin_text(std::string_view expected_formats);

  std::uint64_t position() const { return position_; }
  /// Set for an uncompressed regular file, which is the only kind that has `read_at`.
  std::optional<std::uint64_t> plain_size() const { return plain_size_; }
  /// The most that the file could turn out to hold.
  std::uint64_t size_bound() const { return size_bound_; }
  /// Safe to call from several threads.
  void read_at(std::uint64_t offset, std::span<char> bytes) const;

 private:
  struct Close {
    void operator()(gzFile_s* stream) const;
  };

  void adopt(int descriptor);
  std::size_t fetch(std::span<char> bytes);

  std::string name_;
  int descriptor_ = -1;
  std::unique_ptr<gzFile_s, Close> stream_;
  std::string peeked_;
  std::uint64_t position_ = 0;
  std::optional<std::uint64_t> plain_size_;
  std::uint64_t size_bound_ = UINT64_MAX;
};

/// A whole text file without its byte-order mark. Refuses an empty one.
std::string read_text(const std::filesystem::path& path, std::size_t limit_bytes = kMaxTextBytes);

}  // namespace laserchorus
