#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace laserchorus {

class InputFile;

enum class ElementKind { kBoolean, kUnsigned, kSigned, kFloat, kUnicode, kBytes };

/// What an IDX or .npy file says about the array that follows.
struct ArrayHeader {
  ElementKind kind = ElementKind::kUnsigned;
  std::size_t element_bytes = 1;
  bool big_endian = false;
  bool fortran_order = false;
  std::vector<std::size_t> shape;
};

/// Whether the file begins as IDX or .npy does.
bool is_array(InputFile& file);

/// Consumes the header of a file that `is_array`.
ArrayHeader read_array_header(InputFile& file);

/// The start of an .npy file in C order. The elements follow as they lie in memory.
std::string npy_header(ElementKind kind, std::size_t element_bytes,
                       const std::vector<std::size_t>& shape);

/// As NumPy prints it: "(3, 28, 28)".
std::string shape_text(const std::vector<std::size_t>& shape);

}  // namespace laserchorus
