find_package(CLI11 REQUIRED)
add_executable(command
  src/cli/command.cpp
  src/cli/enroll.cpp
  src/cli/evaluate.cpp
  src/cli/main.cpp
  src/cli/preset.cpp
  src/cli/progress_bar.cpp
  src/cli/recogniser_source.cpp
  src/cli/recognize.cpp
  src/cli/reproduce.cpp
  src/cli/simulate.cpp)
set_target_properties(command PROPERTIES OUTPUT_NAME laserchorus)
target_link_libraries(command PRIVATE laserchorus CLI11::CLI11 fmt::fmt)
# The parser is most of the command's build time and none of its run time.
set_source_files_properties(src/cli/main.cpp PROPERTIES COMPILE_OPTIONS -O0)
