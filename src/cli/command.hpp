#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "laserchorus/settings/settings.hpp"

namespace laserchorus::cli {

/// An argument as plain data, so that only main.cpp has to compile the parser. A name without
/// dashes is positional.
struct Option {
  std::string name;
  std::string help;
  std::variant<bool*, std::size_t*, double*, std::string*, std::vector<std::string>*> target;
  bool required = false;
};

/// The options that every command has.
struct Common {
  std::vector<std::string> assignments;
  std::size_t threads = 0;

  /// Puts a TOML file, unless `path` is empty, and then each `--set` over `settings`.
  Settings layered(Settings settings, const std::string& path = {}) const;
};

/// The options point into storage that `run` keeps alive.
struct Command {
  std::string name;
  std::string help;
  std::vector<Option> options;
  std::function<void(const Common&)> run;
};

Command analyze_command();
Command enroll_command();
Command evaluate_command();
Command preset_command();
Command recognize_command();
Command reproduce_command();
Command simulate_command();
Command sweep_command();

/// Writes results to standard output. A closed pipe or a full disk is a failure.
void print(std::string_view text);

}  // namespace laserchorus::cli
