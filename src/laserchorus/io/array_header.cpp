#include "laserchorus/io/array_header.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <optional>

#include "laserchorus/io/input_file.hpp"
#include "laserchorus/io/text.hpp"

namespace laserchorus {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view kNpyMagic = "\x93NUMPY";
constexpr std::string_view kNpyKinds = "buifUS";  // In the order of ElementKind.
constexpr std::size_t kMaxNpyHeaderBytes = 1 << 16;

struct IdxType {
  char code;
  ElementKind kind;
  std::size_t bytes;
};

const IdxType* idx_type(std::string_view magic) {
  static constexpr std::array<IdxType, 6> kTypes = {{{0x08, ElementKind::kUnsigned, 1},
                                                     {0x09, ElementKind::kSigned, 1},
                                                     {0x0b, ElementKind::kSigned, 2},
                                                     {0x0c, ElementKind::kSigned, 4},
                                                     {0x0d, ElementKind::kFloat, 4},
                                                     {0x0e, ElementKind::kFloat, 8}}};
  if (magic.size() < 4 || magic[0] != 0 || magic[1] != 0) return nullptr;
  for (const IdxType& type : kTypes) {
    if (type.code == magic[2]) return &type;
  }
  return nullptr;
}

std::size_t read_unsigned(InputFile& file, std::size_t byte_count, std::endian order) {
  std::array<char, 4> bytes{};
  file.read_exactly(std::span(bytes).first(byte_count));
  if (order == std::endian::big) std::reverse(bytes.begin(), bytes.begin() + byte_count);
  return std::bit_cast<std::uint32_t>(bytes);
}

void check_dimension_count(const InputFile& file, std::size_t count) {
  if (count >= 1 && count <= kMaxArrayDimensions) return;
  file.refuse(fmt::format("the array must have 1 to {} dimensions", kMaxArrayDimensions));
}

ArrayHeader read_idx_header(InputFile& file) {
  const IdxType type = *idx_type(file.peek(4));
  const std::size_t dimensions = read_unsigned(file, 4, std::endian::big) & 0xff;
  check_dimension_count(file, dimensions);
  ArrayHeader header{.kind = type.kind, .element_bytes = type.bytes, .big_endian = true};
  for (std::size_t axis = 0; axis < dimensions; ++axis) {
    header.shape.push_back(read_unsigned(file, 4, std::endian::big));
  }
  return header;
}

[[noreturn]] void refuse_npy_header(const InputFile& file) {
  file.refuse("the .npy header is damaged; save the array again");
}

/// The text from the value of `key` to the end of the header, which is a Python dictionary.
std::string_view npy_value(const InputFile& file, std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', header.find(key));
  if (colon == std::string_view::npos) refuse_npy_header(file);
  return trimmed(header.substr(colon + 1));
}

/// Consumes the digits at the front of `text`.
std::optional<std::size_t> take_count(std::string_view& text) {
  std::size_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error != std::errc()) return std::nullopt;
  text.remove_prefix(end - text.data());
  return count;
}

bool is_readable(ElementKind kind, std::size_t size) {
  if (kind == ElementKind::kUnicode || kind == ElementKind::kBytes) {
    return size >= 1 && size <= kMaxLabelBytes;
  }
  if (kind == ElementKind::kBoolean) return size == 1;
  return std::has_single_bit(size) && size <= 8 && (kind != ElementKind::kFloat || size > 1);
}

ArrayHeader parse_npy_type(const InputFile& file, std::string_view value) {
  if (value.size() < 4) refuse_npy_header(file);
  const std::size_t kind = kNpyKinds.find(value[2]);
  std::string_view rest = value.substr(3);
  const std::size_t size = take_count(rest).value_or(0);
  if (value[0] == '[' || kind == std::string_view::npos || !is_readable(ElementKind(kind), size)) {
    file.refuse(
        fmt::format("elements of type {} cannot be read; convert them with astype(float), "
                    "or astype(str) for labels",
                    excerpt(value.substr(1, value.find(value[0], 1) - 1))));
  }
  return {.kind = ElementKind(kind),
          .element_bytes = ElementKind(kind) == ElementKind::kUnicode ? 4 * size : size,
          .big_endian = value[1] == '>'};
}

std::vector<std::size_t> parse_npy_shape(const InputFile& file, std::string_view value) {
  if (!value.starts_with('(')) refuse_npy_header(file);
  std::vector<std::size_t> shape;
  value = trimmed(value.substr(1));
  while (!value.starts_with(')')) {
    const auto extent = take_count(value);
    if (!extent) refuse_npy_header(file);
    shape.push_back(*extent);
    if (value.starts_with('L')) value.remove_prefix(1);  // Python 2's long integers.
    if (value.starts_with(',')) value.remove_prefix(1);
    value = trimmed(value);
  }
  check_dimension_count(file, shape.size());
  return shape;
}

ArrayHeader read_npy_header(InputFile& file) {
  std::array<char, 8> opening{};
  file.read_exactly(opening);
  const char version = opening[6];
  if (version < 1 || version > 3) file.refuse("this version of the .npy format is not known");
  const std::size_t length = read_unsigned(file, version == 1 ? 2 : 4, std::endian::little);
  if (length > kMaxNpyHeaderBytes) refuse_npy_header(file);
  std::string text(length, '\0');
  file.read_exactly(text);

  ArrayHeader header = parse_npy_type(file, npy_value(file, text, "descr"));
  const std::string_view order = npy_value(file, text, "fortran_order");
  header.fortran_order = order.starts_with("True");
  if (!header.fortran_order && !order.starts_with("False")) refuse_npy_header(file);
  header.shape = parse_npy_shape(file, npy_value(file, text, "shape"));
  return header;
}

}  // namespace

bool is_array(InputFile& file) {
  const std::string_view magic = file.peek(kNpyMagic.size());
  return magic == kNpyMagic || idx_type(magic) != nullptr;
}

ArrayHeader read_array_header(InputFile& file) {
  if (!is_array(file)) {
    file.begin_text("IDX or .npy");
    file.refuse("this is text; use IDX or .npy");
  }
  return file.peek(kNpyMagic.size()) == kNpyMagic ? read_npy_header(file) : read_idx_header(file);
}

std::string npy_header(ElementKind kind, std::size_t element_bytes,
                       const std::vector<std::size_t>& shape) {
  std::string text =
      fmt::format("{{'descr': '<{}{}', 'fortran_order': False, 'shape': {}, }}",
                  kNpyKinds[static_cast<std::size_t>(kind)], element_bytes, shape_text(shape));
  constexpr std::size_t kOpeningBytes = 10;
  constexpr std::size_t kAlignment = 64;
  text.append(kAlignment - 1 - (kOpeningBytes + text.size()) % kAlignment, ' ') += '\n';
  const auto length = static_cast<std::uint16_t>(text.size());
  const auto [low, high] = std::bit_cast<std::array<char, 2>>(length);
  return std::string(kNpyMagic) + '\1' + '\0' + low + high + text;
}

std::string shape_text(const std::vector<std::size_t>& shape) {
  std::string text;
  for (const std::size_t extent : shape) {
    text += fmt::format("{}{}", text.empty() ? "" : ", ", extent);
  }
  return fmt::format("({}{})", text, shape.size() == 1 ? "," : "");
}

}  // namespace laserchorus
