#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "cli/command.hpp"
#include "laserchorus/engine/instruction_sets.hpp"
#include "laserchorus/engine/parallel.hpp"
#include "laserchorus/error.hpp"
#include "laserchorus/io/output_file.hpp"
#include "laserchorus/version.hpp"

namespace laserchorus::cli {
namespace {

constexpr int kFailed = 1;
constexpr int kBadInput = 2;

void declare(CLI::App& app, const Option& option) {
  const auto add = [&]<class Value>(Value* target) {
    if constexpr (std::is_same_v<Value, bool>) {
      return app.add_flag(option.name, *target, option.help);
    } else {
      return app.add_option(option.name, *target, option.help);
    }
  };
  CLI::Option* declared = std::visit(add, option.target)->required(option.required);
  if (std::holds_alternative<std::size_t*>(option.target)) {
    declared->check([](const std::string& text) {
      return text.starts_with('-') ? text + " is negative; give a count" : "";
    });
  }
  // One value for each use, or `--set a=1 FILE` would swallow the file.
  if (option.name.starts_with('-')) declared->allow_extra_args(false);
}

int run(int argc, char** argv) {
  const std::vector<Command> commands = {
      reproduce_command(), simulate_command(), enroll_command(), recognize_command(),
      evaluate_command(),  analyze_command(),  sweep_command(),  preset_command(),
  };
  Common common;
  std::string device;
  std::string instruction_set;
  const std::vector<Option> common_options = {
      {"--set", "Override a setting: table.key=value (repeatable)", &common.assignments},
      {"--threads", "Use at most this many cores", &common.threads},
      {"--device", "Simulate on the cpu, or with cuda on a GPU", &device},
      {"--simd", "Use this instruction set, such as AVX2, rather than the best", &instruction_set},
  };

  CLI::App app("Simulates delay-coupled laser networks, and recognises images with them.",
               "laserchorus");
  app.set_version_flag("--version", fmt::format("laserchorus {}", version()));
  app.require_subcommand(1);
  for (const Option& option : common_options) declare(app, option);
  for (const Command& command : commands) {
    CLI::App* sub = app.add_subcommand(command.name, command.help);
    for (const Option& option : command.options) declare(*sub, option);
    for (const Option& option : common_options) declare(*sub, option);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("{}; see --help", error.what()));
  }

  if (!device.empty()) common.assignments.push_back("run.device=" + device);
  const ThreadLimit limit(common.threads);
  if (!instruction_set.empty()) use_instruction_set(instruction_set);
  for (const Command& command : commands) {
    if (app.got_subcommand(command.name)) command.run(common);
  }
  return 0;
}

int report(const char* message, int status) {
  std::fprintf(stderr, "laserchorus: %s\n", message);
  return status;
}

}  // namespace
}  // namespace laserchorus::cli

int main(int argc, char** argv) {
  using namespace laserchorus::cli;
  try {
    laserchorus::protect_outputs_from_signals();
    return run(argc, argv);
  } catch (const laserchorus::InputError& error) {
    return report(error.what(), kBadInput);
  } catch (const std::bad_alloc&) {
    return report("out of memory", kFailed);
  } catch (const std::exception& error) {
    return report(error.what(), kFailed);
  }
}
