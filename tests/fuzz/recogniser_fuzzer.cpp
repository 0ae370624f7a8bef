#include <zlib.h>

#include <cstdint>

#include "laserchorus/error.hpp"
#include "laserchorus/io/recogniser_file.hpp"

using namespace laserchorus;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::string bytes(reinterpret_cast<const char*>(data), size);
  // With the checksum mended, changes reach the parser behind it.
  if (std::uint64_t checksum = 0; size >= sizeof checksum) {
    checksum = crc32_z(0, data, size - sizeof checksum);
    bytes.replace(size - sizeof checksum, sizeof checksum, reinterpret_cast<const char*>(&checksum),
                  sizeof checksum);
  }
  try {
    const RecogniserFile file(InputFile("fuzz", bytes));
    const Recogniser recogniser(file.contents());
    const LabelledImages references = file.references();
    const auto cost = recogniser.meter().hardware_cost();
    if (cost.light_ns < 100 && cost.detector_samples < 1000)
      recogniser.recognize(references.images);
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}
