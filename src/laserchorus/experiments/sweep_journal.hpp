#pragma once

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "laserchorus/settings/settings.hpp"

namespace laserchorus {

/// Text under a number, with its length and a checksum, so that a torn one can be told.
std::string sweep_record(std::size_t number, std::string_view text);

/// Reads records up to the first that is not whole. Returns the bytes that they took.
using RecordSink = std::function<void(std::size_t number, std::string_view text)>;
std::size_t read_sweep_records(std::string_view bytes, const RecordSink& sink);

/// The finished points of a sweep, in a file that only ever grows. It survives any kind of death.
class SweepJournal {
 public:
  /// Opens or begins the journal, and hands over the points in it. `plan` is all that decides the
  /// results beside the settings. Throws an InputError if the points there came from another plan
  /// or other settings, or if another process has the journal open.
  SweepJournal(std::filesystem::path path, std::string_view plan, const Settings& settings,
               const RecordSink& sink);
  SweepJournal(const SweepJournal&) = delete;
  SweepJournal& operator=(const SweepJournal&) = delete;
  /// Removes a journal that holds no point.
  ~SweepJournal();

  void append(std::string_view records);
  /// Once the results are safe elsewhere, the journal goes with this object.
  void retire() { worth_keeping_ = false; }

 private:
  std::size_t resume(std::string_view bytes, std::string_view plan, const Settings& settings,
                     const RecordSink& sink);
  void write(std::string_view bytes);
  [[noreturn]] void refuse_mixing(std::string_view difference) const;

  std::filesystem::path path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  bool worth_keeping_ = false;
};

}  // namespace laserchorus
