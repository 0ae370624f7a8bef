#include <fmt/core.h>

#include <memory>

#include "cli/command.hpp"
#include "laserchorus/settings/declarations.hpp"
#include "laserchorus/settings/presets.hpp"

namespace laserchorus::cli {

Command preset_command() {
  struct Arguments {
    std::string name;
    bool keys = false;
  };
  const auto given = std::make_shared<Arguments>();
  const auto run = [given](const Common& common) {
    if (given->keys) {
      print(describe_settings());
    } else if (given->name.empty()) {
      for (const Preset& preset : presets()) {
        print(fmt::format("{:<14}{}\n", preset.name, preset.summary()));
      }
    } else if (common.assignments.empty()) {
      print(find_preset(given->name).toml);
    } else {
      print(common.layered(preset_settings(given->name)).to_toml());
    }
  };
  return {"preset",
          "List the presets, or print one to edit",
          {{"NAME", "The preset to print", &given->name},
           {"--keys", "List every setting with its default and range", &given->keys}},
          run};
}

}  // namespace laserchorus::cli
