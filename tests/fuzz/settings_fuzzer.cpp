#include <cstdint>
#include <cstdlib>

#include "laserchorus/error.hpp"
#include "laserchorus/model/scenario.hpp"
#include "laserchorus/settings/settings.hpp"

using namespace laserchorus;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  Settings settings;
  try {
    settings.apply_toml(text, "fuzz");
  } catch (const InputError&) {
    try {
      settings.apply_assignment(text);
    } catch (const InputError&) {
      return 0;
    }
  }
  // What was accepted goes into saved recognisers, so it must read back the same.
  Settings again;
  again.apply_toml(settings.to_toml(), "saved");
  if (again.to_toml() != settings.to_toml()) std::abort();
  try {
    validate(scenario_from(settings));
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}
