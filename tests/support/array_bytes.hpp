#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace laserchorus {

/// An .npy file as NumPy writes it. `shape` is a Python tuple.
template <typename Element>
std::string npy_bytes(const std::string& type, const std::string& shape,
                      const std::vector<Element>& elements, bool fortran_order = false) {
  std::string header = "{'descr': '" + type +
                       "', 'fortran_order': " + (fortran_order ? "True" : "False") +
                       ", 'shape': " + shape + ", }";
  header.resize(117, ' ');
  return std::string("\x93NUMPY\1\0v\0", 10) + header + '\n' +
         std::string(reinterpret_cast<const char*>(elements.data()),
                     elements.size() * sizeof(Element));
}

/// An IDX file of unsigned bytes.
inline std::string idx_bytes(const std::vector<std::uint32_t>& shape,
                             const std::vector<std::uint8_t>& elements) {
  std::string bytes = {0, 0, 8, static_cast<char>(shape.size())};
  for (const std::uint32_t extent : shape) {
    for (const int shift : {24, 16, 8, 0}) bytes += static_cast<char>(extent >> shift);
  }
  return bytes.append(elements.begin(), elements.end());
}

}  // namespace laserchorus
