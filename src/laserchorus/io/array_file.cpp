#include "laserchorus/io/array_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

namespace laserchorus {
namespace {

/// Small enough to stay in cache between reading and converting.
constexpr std::size_t kConversionBytes = 1 << 18;

struct Half {
  std::uint16_t bits;

  template <typename Real>
  explicit operator Real() const {
    const int exponent = (bits >> 10) & 31;
    const int fraction = bits & 1023;
    if (exponent == 31) return std::numeric_limits<Real>::quiet_NaN();
    const Real size = exponent == 0 ? std::ldexp(Real(fraction), -24)
                                    : std::ldexp(Real(fraction + 1024), exponent - 25);
    return (bits >> 15) != 0 ? -size : size;
  }
};

template <typename Element, typename Real>
void convert_from(const char* bytes, std::span<Real> values) {
  for (std::size_t index = 0; index < values.size(); ++index) {
    Element element;
    std::memcpy(&element, bytes + index * sizeof element, sizeof element);
    values[index] = static_cast<Real>(element);
  }
}

template <typename One, typename Two, typename Four, typename Eight, typename Real>
void convert_sized(std::size_t size, const char* bytes, std::span<Real> values) {
  if (size == 1) convert_from<One>(bytes, values);
  if (size == 2) convert_from<Two>(bytes, values);
  if (size == 4) convert_from<Four>(bytes, values);
  if (size == 8) convert_from<Eight>(bytes, values);
}

template <typename Real>
void convert_elements(const ArrayHeader& header, char* bytes, std::span<Real> values) {
  using std::int16_t, std::int32_t, std::int64_t, std::int8_t;
  using std::uint16_t, std::uint32_t, std::uint64_t, std::uint8_t;
  const std::size_t size = header.element_bytes;
  if (header.big_endian && size > 1) {
    for (std::size_t index = 0; index < values.size(); ++index) {
      std::reverse(bytes + index * size, bytes + (index + 1) * size);
    }
  }
  if (header.kind == ElementKind::kFloat) {
    convert_sized<uint8_t, Half, float, double>(size, bytes, values);
  } else if (header.kind == ElementKind::kSigned) {
    convert_sized<int8_t, int16_t, int32_t, int64_t>(size, bytes, values);
  } else {
    convert_sized<uint8_t, uint16_t, uint32_t, uint64_t>(size, bytes, values);
  }
}

/// Where Fortran order puts the element that C order puts at `index` within an item.
std::size_t fortran_index(const std::vector<std::size_t>& shape, std::size_t index) {
  std::size_t result = 0;
  for (std::size_t axis = shape.size() - 1; axis > 0; --axis) {
    result = result * shape[axis] + index % shape[axis];
    index /= shape[axis];
  }
  return result;
}

}  // namespace

ArrayFile::ArrayFile(InputFile file, Access access)
    : file_(std::move(file)), header_(read_array_header(file_)), data_start_(file_.position()) {
  check_size();
  item_size_ = data_bytes_ / header_.element_bytes / items();
  if (file_.plain_size() || (access == Access::kInOrder && !header_.fortran_order)) return;
  if (data_bytes_ > kMaxHeldValues) {
    refuse(fmt::format("over {} GiB cannot be held in memory; pass it as an uncompressed file",
                       kMaxHeldValues >> 30));
  }
  held_ = file_.read_rest(kMaxHeldValues);
  if (held_.size() > data_bytes_) refuse_more_data();
  if (held_.size() < data_bytes_) refuse("the file is cut off: it holds less than its header says");
}

void ArrayFile::check_size() {
  const std::string text = shape_text(shape());
  if (std::count(shape().begin(), shape().end(), 0) > 0) {
    refuse(fmt::format("the array is empty: its shape is {}", text));
  }
  bool overflow = false;
  data_bytes_ = header_.element_bytes;
  for (const std::size_t extent : shape()) {
    overflow |= __builtin_mul_overflow(data_bytes_, extent, &data_bytes_);
  }
  const std::uint64_t room = file_.size_bound() - data_start_;
  if (overflow || data_bytes_ > room) {
    refuse(
        fmt::format("the file is cut off: it is too small for the shape {} in its header; "
                    "copy or download it again",
                    text));
  }
  if (file_.plain_size() && data_bytes_ < room) refuse_more_data();
  if (!file_.plain_size() && data_bytes_ > kMaxDecompressedBytes) {
    refuse(fmt::format("shape {} unpacks to over {} GiB, the limit; pass an uncompressed file",
                       text, kMaxDecompressedBytes >> 30));
  }
}

void ArrayFile::refuse_more_data() {
  refuse(fmt::format("it holds more data than the shape {} in its header; save one array a file",
                     shape_text(shape())));
}

void ArrayFile::fetch(std::size_t offset, std::span<char> bytes) {
  if (file_.plain_size()) {
    file_.read_at(data_start_ + offset, bytes);
  } else if (!held_.empty()) {
    held_.copy(bytes.data(), bytes.size(), offset);
  } else {
    file_.read_exactly(bytes);
    // Looking past the end also makes zlib compare its checksum.
    if (offset + bytes.size() == data_bytes_ && !file_.peek(1).empty()) refuse_more_data();
  }
}

void ArrayFile::gather_fortran(std::size_t first_item, std::span<char> bytes) {
  const std::size_t size = header_.element_bytes;
  const std::size_t count = bytes.size() / size / item_size_;
  // With every item wanted, the stretches adjoin and one read serves them all.
  const bool whole = count == items();
  std::string stretches(whole ? bytes.size() : count * size, '\0');
  if (whole) fetch(0, stretches);
  for (std::size_t index = 0; index < item_size_; ++index) {
    const std::size_t offset = (fortran_index(shape(), index) * items() + first_item) * size;
    if (!whole) fetch(offset, stretches);
    const char* stretch = stretches.data() + (whole ? offset : 0);
    for (std::size_t item = 0; item < count; ++item) {
      std::memcpy(&bytes[(item * item_size_ + index) * size], stretch + item * size, size);
    }
  }
}

void ArrayFile::read_bytes(std::size_t first_item, std::span<char> bytes) {
  if (header_.fortran_order) {
    gather_fortran(first_item, bytes);
  } else {
    fetch(first_item * item_size_ * header_.element_bytes, bytes);
  }
}

template <typename Real>
void ArrayFile::read(std::size_t first_item, std::span<Real> values) {
  if (header_.kind == ElementKind::kUnicode || header_.kind == ElementKind::kBytes) {
    refuse("the array holds text, and numbers are needed here");
  }
  const std::size_t size = header_.element_bytes;
  if (header_.kind == ElementKind::kFloat && size == sizeof(Real) && !header_.big_endian) {
    read_bytes(first_item, {reinterpret_cast<char*>(values.data()), values.size_bytes()});
    return;
  }
  const std::size_t step = header_.fortran_order
                               ? values.size()
                               : item_size_ * (kConversionBytes / (item_size_ * size) + 1);
  std::string bytes;
  for (std::size_t done = 0; done < values.size(); done += step) {
    const auto part = values.subspan(done, std::min(step, values.size() - done));
    bytes.resize(part.size() * size);
    read_bytes(first_item + done / item_size_, bytes);
    convert_elements(header_, bytes.data(), part);
  }
}

template void ArrayFile::read(std::size_t, std::span<float>);
template void ArrayFile::read(std::size_t, std::span<double>);

}  // namespace laserchorus
