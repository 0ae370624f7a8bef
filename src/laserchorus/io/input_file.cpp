#include "laserchorus/io/input_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <system_error>

#include "laserchorus/error.hpp"
#include "laserchorus/io/text.hpp"

namespace laserchorus {
namespace {

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
constexpr std::string_view kCutOff = "the file is cut off; copy or download it again";
constexpr std::uint64_t kBestDeflateRatio = 1032;

void refuse_unless_text(const InputFile& file, std::string_view start, std::string_view expected) {
  if (start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff")) {
    file.refuse("the text is UTF-16; save it as UTF-8");
  }
  if (start.starts_with("PK\3\4")) {
    file.refuse(
        fmt::format("this is a zip archive, a workbook or an .npz; save it as {}", expected));
  }
  if (start.find('\0') != std::string_view::npos) {
    file.refuse(fmt::format("this is not a format that can be read here; use {}", expected));
  }
  const std::string opening = lower_case(trimmed(start).substr(0, 16));
  for (const std::string_view tag : {"<!doctype", "<html", "<head", "<?xml"}) {
    if (opening.starts_with(tag)) {
      file.refuse("this is a web page (HTML), as a failed download leaves; fetch the file again");
    }
  }
}

}  // namespace

void refuse_file(const std::filesystem::path& file, std::string_view cause) {
  throw InputError(fmt::format("{}: {}", printable(file.native()), cause));
}

void InputFile::Close::operator()(gzFile_s* stream) const {
  gzclose(stream);
}

InputFile::InputFile(const std::filesystem::path& path) : name_(path.string()) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) refuse(fmt::format("cannot open it ({})", std::strerror(errno)));
  adopt(descriptor);
}

InputFile::InputFile(std::string name, std::string_view bytes) : name_(std::move(name)) {
  const int descriptor = ::memfd_create("laserchorus", MFD_CLOEXEC);
  if (descriptor < 0 || ::pwrite(descriptor, bytes.data(), bytes.size(), 0) != std::ssize(bytes)) {
    throw std::system_error(errno, std::generic_category(), name_);
  }
  adopt(descriptor);
}

void InputFile::adopt(int descriptor) {
  descriptor_ = descriptor;
  stream_.reset(gzdopen(descriptor, "rb"));
  if (!stream_) throw std::bad_alloc();
  struct stat status{};
  ::fstat(descriptor, &status);
  if (S_ISDIR(status.st_mode)) refuse("this is a folder, and a file is needed here");
  const auto size = static_cast<std::uint64_t>(status.st_size);
  if (size > (1U << 20)) gzbuffer(stream_.get(), 1U << 17);
  const bool plain = gzdirect(stream_.get()) != 0;
  if (S_ISREG(status.st_mode)) {
    if (plain) plain_size_ = size;
    size_bound_ = plain ? size : size * kBestDeflateRatio;
  }
}

std::size_t InputFile::fetch(std::span<char> bytes) {
  const std::size_t count = gzfread(bytes.data(), 1, bytes.size(), stream_.get());
  int status = Z_OK;
  if (count < bytes.size()) gzerror(stream_.get(), &status);
  if (status == Z_BUF_ERROR) refuse(kCutOff);
  if (status == Z_ERRNO) throw std::system_error(errno, std::generic_category(), name_);
  if (status != Z_OK) refuse("the gzip data is damaged; copy or download the file again");
  return count;
}

std::string_view InputFile::peek(std::size_t count) {
  if (const std::size_t held = peeked_.size(); held < count) {
    peeked_.resize(count);
    peeked_.resize(held + fetch(std::span(peeked_).subspan(held)));
  }
  return std::string_view(peeked_).substr(0, count);
}

std::size_t InputFile::read(std::span<char> bytes) {
  std::size_t count = peeked_.copy(bytes.data(), bytes.size());
  peeked_.erase(0, count);
  count += fetch(bytes.subspan(count));
  position_ += count;
  if (!plain_size_ && position_ > kMaxDecompressedBytes) {
    refuse(fmt::format("it unpacks to over {} GiB, the limit; pass it as an uncompressed file",
                       kMaxDecompressedBytes >> 30));
  }
  return count;
}

void InputFile::read_exactly(std::span<char> bytes) {
  if (read(bytes) < bytes.size()) refuse(kCutOff);
}

std::string InputFile::read_rest(std::size_t limit_bytes) {
  const auto check = [&](std::uint64_t size) {
    if (size <= limit_bytes) return;
    refuse(fmt::format("it is larger than {} bytes, the limit for this kind of file", limit_bytes));
  };
  const std::uint64_t known = plain_size_ ? *plain_size_ - std::min(*plain_size_, position_) : 0;
  check(known);
  std::string bytes;
  for (std::size_t room = std::max<std::size_t>(known + 1, 4096);; room *= 2) {
    const std::size_t held = bytes.size();
    bytes.resize(std::min(room, limit_bytes + 1));
    const std::size_t size = held + read(std::span(bytes).subspan(held));
    check(size);
    if (size < bytes.size()) {
      bytes.resize(size);
      return bytes;
    }
  }
}

void InputFile::begin_text(std::string_view expected_formats) {
  if (peek(kByteOrderMark.size()) == kByteOrderMark) {
    peeked_.erase(0, kByteOrderMark.size());
    position_ += kByteOrderMark.size();
  }
  const std::string_view start = peek(4096);
  if (start.empty()) refuse("the file is empty");
  refuse_unless_text(*this, start, expected_formats);
}

void InputFile::read_at(std::uint64_t offset, std::span<char> bytes) const {
  while (!bytes.empty()) {
    const ssize_t count =
        ::pread(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (count == 0) refuse(kCutOff);
    if (count < 0) throw std::system_error(errno, std::generic_category(), name_);
    offset += count;
    bytes = bytes.subspan(count);
  }
}

std::string read_text(const std::filesystem::path& path, std::size_t limit_bytes) {
  InputFile file(path);
  file.begin_text("plain text");
  return file.read_rest(limit_bytes);
}

}  // namespace laserchorus
