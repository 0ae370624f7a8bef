#include <cstdint>

#include "laserchorus/io/array_header.hpp"
#include "laserchorus/io/image_source.hpp"
#include "laserchorus/io/labels.hpp"
#include "support/refusal.hpp"

using namespace laserchorus;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  refusal([&] { read_labels(InputFile("fuzz", bytes)); });
  refusal([&] {
    InputFile file("fuzz", bytes);
    const ImageLayout layout{.transposed = size % 2 == 0, .height = 2, .width = 3};
    const auto source = is_array(file) ? open_array_images(std::move(file), layout, size % 3 == 0)
                                       : open_csv_images(std::move(file), layout);
    while (source->next().images.count() > 0) {
    }
  });
  return 0;
}
