#include "laserchorus/io/input_file.hpp"
#include "laserchorus/settings/declarations.hpp"
#include "laserchorus/settings/presets.hpp"
#include "python/bindings.hpp"

namespace laserchorus::python {

void bind_settings(nb::module_& module) {
  nb::class_<Settings>(module, "Settings")
      .def(nb::init<>())
      .def("copy", [](const Settings& settings) { return settings; })
      .def("apply_file",
           [](Settings& settings, const std::filesystem::path& path) {
             settings.apply_toml(read_text(path), path.native());
           })
      .def("set", [](Settings& settings, std::string_view key,
                     SettingValue value) { settings.set(key, std::move(value)); })
      .def("value", &Settings::value)
      .def("is_set", &Settings::is_set)
      .def("laser_count", &Settings::laser_count)
      .def("to_toml", &Settings::to_toml);

  module.def("preset_settings", &preset_settings);
  module.def(
      "presets",
      [] {
        nb::dict summaries;
        for (const Preset& preset : presets()) summaries[nb::cast(preset.name)] = preset.summary();
        return summaries;
      },
      "Each built-in preset's name, with a line on what it is for.");
  module.def("setting_keys", [] {
    std::vector<std::string_view> keys;
    for (const Declaration& setting : declarations()) keys.push_back(setting.key);
    return keys;
  });
}

}  // namespace laserchorus::python
