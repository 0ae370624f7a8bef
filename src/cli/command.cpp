#include "cli/command.hpp"

#include "laserchorus/io/input_file.hpp"
#include "laserchorus/io/output_file.hpp"

namespace laserchorus::cli {

Settings Common::layered(Settings settings, const std::string& path) const {
  if (!path.empty()) settings.apply_toml(read_text(path), path);
  for (const std::string& assignment : assignments) settings.apply_assignment(assignment);
  return settings;
}

void print(std::string_view text) {
  write_file("-", text);
}

}  // namespace laserchorus::cli
