#include <algorithm>
#include <cstdint>
#include <vector>

#include "laserchorus/error.hpp"
#include "laserchorus/io/array_file.hpp"

using namespace laserchorus;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  for (const auto access : {ArrayFile::Access::kInOrder, ArrayFile::Access::kAnyOrder}) {
    try {
      ArrayFile array(InputFile("fuzz", {reinterpret_cast<const char*>(data), size}), access);
      const std::size_t step = array.items() / 2 + 1;
      for (std::size_t first = 0; first < array.items(); first += step) {
        std::vector<double> values(std::min(step, array.items() - first) * array.item_size());
        array.read(first, std::span(values));
      }
    } catch (const InputError&) {
      return 0;
    }
  }
  return 0;
}
