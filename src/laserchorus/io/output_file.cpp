#include "laserchorus/io/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <system_error>

#include "laserchorus/io/input_file.hpp"
#include "laserchorus/io/text.hpp"

namespace laserchorus {
namespace {

// A signal handler may neither lock nor allocate, hence a fixed array of atomics.
std::array<std::atomic<const char*>, 256> unfinished_outputs;

void exchange_unfinished(const char* from, const char* to) {
  for (auto& slot : unfinished_outputs) {
    const char* expected = from;
    if (slot.compare_exchange_strong(expected, to)) return;
  }
}

void remove_unfinished_and_end(int signal) {
  for (const auto& slot : unfinished_outputs) {
    if (const char* path = slot.load()) ::unlink(path);
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

bool is_standard_output(const std::filesystem::path& path) {
  return path == "-" || path == "/dev/stdout" || path == "/dev/fd/1" || path == "/proc/self/fd/1";
}

[[noreturn]] void refuse_output(const std::filesystem::path& path, int error) {
  refuse_file(path, error == ENOENT ? "its folder does not exist; create it or choose another"
                                    : fmt::format("cannot write there ({}); choose another place",
                                                  std::strerror(error)));
}

void refuse_if_input(const std::filesystem::path& path, const Paths& inputs) {
  std::error_code ignored;
  for (const auto& input : inputs) {
    if (std::filesystem::equivalent(path, input, ignored)) {
      refuse_file(path, "the output would overwrite an input; choose another name");
    }
  }
}

}  // namespace

OutputFile::OutputFile(const std::filesystem::path& path, const Paths& inputs)
    : name_(is_standard_output(path) ? "standard output" : printable(path.native())) {
  if (path.empty()) refuse_file("\"\"", "the output needs a name");
  std::error_code ignored;
  const auto status = std::filesystem::status(path, ignored);
  if (is_regular_file(status)) refuse_if_input(path, inputs);
  if (is_standard_output(path) || (exists(status) && !is_regular_file(status))) {
    open_stream(path);
  } else {
    open_temporary(path);
  }
}

void OutputFile::open_stream(const std::filesystem::path& path) {
  descriptor_ = is_standard_output(path) ? ::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                                         : ::open(path.c_str(), O_WRONLY | O_CLOEXEC);
  if (descriptor_ < 0) refuse_output(path, errno);
}

void OutputFile::open_temporary(const std::filesystem::path& path) {
  // Following links here keeps them: the rename replaces the file that they point to.
  std::error_code error;
  target_ = std::filesystem::weakly_canonical(std::filesystem::absolute(path), error);
  if (error) refuse_output(path, error.value());
  struct stat earlier{};
  const bool replaces = ::stat(target_.c_str(), &earlier) == 0;
  if (replaces && ::access(target_.c_str(), W_OK) != 0) refuse_output(path, errno);

  static std::atomic<unsigned> serial;
  do {
    temporary_ = target_.parent_path() / fmt::format(".laserchorus-{}-{}", ::getpid(), serial++);
    descriptor_ =
        ::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, replaces ? 0600 : 0666);
  } while (descriptor_ < 0 && errno == EEXIST);
  if (descriptor_ < 0 && (errno == ENOSPC || errno == EDQUOT)) fail(errno);
  if (descriptor_ < 0) refuse_output(path, errno);
  exchange_unfinished(nullptr, temporary_.c_str());
  if (replaces) ::fchmod(descriptor_, earlier.st_mode & 0777);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
  if (temporary_.empty()) return;
  ::unlink(temporary_.c_str());
  exchange_unfinished(temporary_.c_str(), nullptr);
}

void OutputFile::fail(int error) const {
  throw std::system_error(error, std::generic_category(), "cannot write " + name_);
}

void OutputFile::expect_size(std::uint64_t bytes) const {
  struct statvfs disk{};
  if (temporary_.empty() || ::fstatvfs(descriptor_, &disk) != 0 || disk.f_blocks == 0) return;
  if (bytes / disk.f_frsize > disk.f_bfree) {
    throw std::system_error(ENOSPC, std::generic_category(),
                            fmt::format("cannot write {}, which needs {} MB", name_, bytes >> 20));
  }
}

void OutputFile::put(std::uint64_t offset, std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = temporary_.empty() ? ::write(descriptor_, bytes.data(), bytes.size())
                                             : ::pwrite(descriptor_, bytes.data(), bytes.size(),
                                                        static_cast<off_t>(offset));
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) fail(errno);
    offset += count;
    bytes.remove_prefix(count);
  }
}

void OutputFile::write(std::string_view bytes) {
  write_at(appended_, bytes);
  appended_ += bytes.size();
}

void OutputFile::write_at(std::uint64_t offset, std::string_view bytes) {
  if (bytes.empty()) return;
  if (!temporary_.empty()) {
    put(offset, bytes);
    return;
  }
  const std::scoped_lock lock(stream_mutex_);
  if (offset != streamed_) {
    waiting_.emplace(offset, bytes);
    return;
  }
  put(streamed_, bytes);
  streamed_ += bytes.size();
  while (const auto piece = waiting_.extract(streamed_)) {
    put(streamed_, piece.mapped());
    streamed_ += piece.mapped().size();
  }
}

void OutputFile::sync() const {
  if (!temporary_.empty() && ::fdatasync(descriptor_) != 0 && errno != EINVAL) fail(errno);
}

void OutputFile::commit() {
  if (!waiting_.empty()) throw std::logic_error("a part of " + name_ + " was never written");
  const int closed = ::close(descriptor_);
  descriptor_ = -1;
  if (closed != 0) fail(errno);
  if (temporary_.empty()) return;
  if (::rename(temporary_.c_str(), target_.c_str()) != 0) fail(errno);
  exchange_unfinished(temporary_.c_str(), nullptr);
  temporary_.clear();
}

void write_file(const std::filesystem::path& path, std::string_view bytes, const Paths& inputs) {
  OutputFile file(path, inputs);
  file.write(bytes);
  file.commit();
}

void protect_outputs_from_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // A signal that nohup or the shell has switched off stays off.
    if (std::signal(signal, remove_unfinished_and_end) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

}  // namespace laserchorus
