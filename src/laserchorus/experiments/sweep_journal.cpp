#include "laserchorus/experiments/sweep_journal.hpp"

#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>
#include <zlib.h>

#include <charconv>
#include <cstring>
#include <system_error>
#include <vector>

#include "laserchorus/io/input_file.hpp"
#include "laserchorus/io/text.hpp"
#include "laserchorus/settings/declarations.hpp"

namespace laserchorus {
namespace {

// After this line come the plan, the settings, and then the points in any order.
constexpr std::string_view kJournalHeading = "laserchorus sweep 1\n";

std::string record_heading(std::size_t number, std::string_view text) {
  const auto checksum = ::crc32_z(number, reinterpret_cast<const Bytef*>(text.data()), text.size());
  return fmt::format("#{} {} {:08x}\n", number, text.size(), checksum);
}

// Settings that a later release adds have their defaults on both sides, and so agree.
std::string_view first_changed_key(std::string_view earlier_toml, const Settings& settings) {
  if (earlier_toml == settings.to_toml()) return {};
  Settings earlier;
  earlier.apply_toml(earlier_toml, "the sweep's journal");
  for (const Declaration& setting : declarations()) {
    if (earlier.value(setting.key) != settings.value(setting.key)) return setting.key;
  }
  return {};
}

}  // namespace

std::string sweep_record(std::size_t number, std::string_view text) {
  return record_heading(number, text).append(text);
}

std::size_t read_sweep_records(std::string_view bytes, const RecordSink& sink) {
  for (std::size_t done = 0;;) {
    const std::size_t line_end = bytes.find('\n', done);
    if (line_end == std::string_view::npos || line_end == done) return done;
    std::size_t number = 0;
    std::size_t size = 0;
    const char* space = std::from_chars(&bytes[done + 1], &bytes[line_end], number).ptr;
    if (space != &bytes[line_end]) std::from_chars(space + 1, &bytes[line_end], size);
    const std::string_view text = bytes.substr(line_end + 1, size);
    if (bytes.substr(done, line_end + 1 - done) != record_heading(number, text)) return done;
    sink(number, text);
    done = line_end + 1 + size;
  }
}

SweepJournal::SweepJournal(std::filesystem::path path, std::string_view plan,
                           const Settings& settings, const RecordSink& sink)
    : path_(std::move(path)), file_(std::fopen(path_.c_str(), "a+be"), std::fclose) {
  if (!file_) {
    refuse_file(path_,
                fmt::format("cannot write there ({}); choose another place", std::strerror(errno)));
  }
  // Some network file systems have no locks, and there the sweep goes on without one.
  if (::flock(::fileno(file_.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    refuse_file(path_, "another sweep is writing it; wait for that one, or choose another --out");
  }
  std::string bytes(std::filesystem::file_size(path_), '\0');
  if (std::fread(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) {
    throw std::system_error(errno, std::generic_category(), printable(path_.native()));
  }
  const std::size_t kept = resume(bytes, plan, settings, sink);
  std::filesystem::resize_file(path_, kept);
  if (kept > 0) return;
  write(std::string(kJournalHeading) + sweep_record(0, plan) + sweep_record(0, settings.to_toml()));
}

SweepJournal::~SweepJournal() {
  if (!worth_keeping_) ::unlink(path_.c_str());
}

std::size_t SweepJournal::resume(std::string_view bytes, std::string_view plan,
                                 const Settings& settings, const RecordSink& sink) {
  if (kJournalHeading.starts_with(bytes)) return 0;
  if (!bytes.starts_with(kJournalHeading)) {
    refuse_file(path_,
                "this is no sweep journal that this release knows; move it away, or choose "
                "another --out");
  }
  std::vector<std::pair<std::size_t, std::string_view>> records;
  const std::size_t whole = read_sweep_records(
      bytes.substr(kJournalHeading.size()),
      [&](std::size_t number, std::string_view text) { records.emplace_back(number, text); });
  if (records.size() <= 2) return 0;
  const std::string_view changed = first_changed_key(records[1].second, settings);
  if (!changed.empty()) refuse_mixing(fmt::format("another {}", changed));
  if (records[0].second != plan) refuse_mixing("another kind, --vary, drive, data set or [run]");
  worth_keeping_ = true;
  for (std::size_t i = 2; i < records.size(); ++i) sink(records[i].first, records[i].second);
  return kJournalHeading.size() + whole;
}

void SweepJournal::refuse_mixing(std::string_view difference) const {
  refuse_file(path_, fmt::format("it holds points of a sweep with {}; repeat that sweep's command, "
                                 "choose another --out, or delete this file to start afresh",
                                 difference));
}

void SweepJournal::append(std::string_view records) {
  worth_keeping_ |= !records.empty();
  write(records);
}

void SweepJournal::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(::fileno(file_.get()), bytes.data(), bytes.size());
    if (count < 0) {
      throw std::system_error(errno, std::generic_category(),
                              "cannot write " + printable(path_.native()));
    }
    bytes.remove_prefix(count);
  }
}

}  // namespace laserchorus
