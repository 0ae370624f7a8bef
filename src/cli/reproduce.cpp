#include <fmt/core.h>

#include <memory>

#include "cli/command.hpp"
#include "cli/progress_bar.hpp"
#include "laserchorus/io/data_set.hpp"
#include "laserchorus/recognition/evaluation.hpp"
#include "laserchorus/settings/presets.hpp"

namespace laserchorus::cli {

Command reproduce_command() {
  const auto data = std::make_shared<std::string>();
  const auto run = [data](const Common& common) {
    const LabelledImages references =
        take_per_class((data->empty() ? built_in_sample() : read_data_set(*data)).training, 40);
    Settings settings = common.layered(preset_settings("paper"));
    std::string table = "Closed set, % recognised\n    k  eps  digits 0 to 9, then the mean\n";
    ProgressBar bar("Recognising");
    double done = 0;
    for (const double injection : {2.7, 6.7, 9.4, 12.1}) {
      settings.set("network.injection_per_ns", injection);
      const Recogniser recogniser = Recogniser::enroll(settings, references);
      for (int tenths = 1; tenths <= 9; ++tenths, ++done) {
        const Confusion confusion =
            evaluate(recogniser, references, {.strength = tenths / 10.0}, 10,
                     part_of(bar.progress(), done / 36, (done + 1) / 36));
        table += fmt::format("{:5} {:4}", injection, tenths / 10.0);
        for (std::size_t digit = 0; digit < confusion.classes(); ++digit) {
          table += fmt::format(" {:5.1f}", confusion.of_class(digit).percent());
        }
        table += fmt::format("  {:5.1f}\n", confusion.overall().percent());
      }
    }
    print(table);
  };
  return {"reproduce",
          "Print the paper's recognition rates",
          {{"--data", "A folder with MNIST's IDX files, in place of the built-in sample", &*data}},
          run};
}

}  // namespace laserchorus::cli
