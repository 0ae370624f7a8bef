#pragma once

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <string>
#include <vector>

#include "support/scratch_folder.hpp"

namespace laserchorus {

struct Outcome {
  int status = -1;  ///< -1 if a signal ended the program.
  std::string out;
  std::string err;
};

/// Runs a program from the path, without a shell.
inline Outcome run_program(std::vector<std::string> words) {
  const ScratchFolder streams;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, 1, (streams / "out").c_str(), O_WRONLY | O_CREAT,
                                   0600);
  posix_spawn_file_actions_addopen(&actions, 2, (streams / "err").c_str(), O_WRONLY | O_CREAT,
                                   0600);
  std::vector<char*> argv(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();
  pid_t child = 0;
  int status = -1;
  if (posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ) == 0) {
    waitpid(child, &status, 0);
  }
  posix_spawn_file_actions_destroy(&actions);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, file_contents(streams / "out"),
          file_contents(streams / "err")};
}

/// Runs `laserchorus` with these arguments.
inline Outcome run_command(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), LASERCHORUS_COMMAND);
  return run_program(std::move(arguments));
}

}  // namespace laserchorus
