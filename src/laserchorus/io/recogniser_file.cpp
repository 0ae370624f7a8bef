#include "laserchorus/io/recogniser_file.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <set>

namespace laserchorus {
namespace {

constexpr std::string_view kRecogniserMark = "\x89laserchorus\r\n\x1a\n";
constexpr std::uint64_t kRecogniserFormat = 1;
constexpr std::size_t kMaxRecogniserBytes = std::size_t{16} << 30;

template <class Value>
std::string_view bytes_of(const std::vector<Value>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value)};
}

const Bytef* zlib_bytes(std::string_view bytes) {
  return reinterpret_cast<const Bytef*>(bytes.data());
}

std::uint64_t checksum_of(std::string_view bytes) {
  return crc32_z(0, zlib_bytes(bytes), bytes.size());
}

/// Everything in the file is a 64-bit count, or a block of bytes after the count of them.
struct BlockWriter {
  std::string bytes;

  BlockWriter& count(std::uint64_t value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    return *this;
  }
  BlockWriter& block(std::string_view content) {
    count(content.size()).bytes += content;
    return *this;
  }
  BlockWriter& matrix(const Matrix& numbers) {
    return count(numbers.rows).count(numbers.columns).block(bytes_of(numbers.values));
  }
};

class BlockReader {
 public:
  BlockReader(const std::string& file, std::string_view bytes) : file_(file), rest_(bytes) {}

  void require(bool holds) const {
    if (!holds) refuse_file(file_, "the saved recogniser is damaged; restore it, or enrol again");
  }
  bool done() const { return rest_.empty(); }

  std::uint64_t count() {
    std::uint64_t value = 0;
    std::memcpy(&value, take(sizeof value).data(), sizeof value);
    return value;
  }
  std::string_view block() { return take(count()); }

  template <class Value>
  std::vector<Value> values() {
    const std::string_view content = block();
    require(content.size() % sizeof(Value) == 0);
    std::vector<Value> result(content.size() / sizeof(Value));
    content.copy(reinterpret_cast<char*>(result.data()), content.size());
    return result;
  }

 private:
  std::string_view take(std::size_t size) {
    require(size <= rest_.size());
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  const std::string& file_;
  std::string_view rest_;
};

bool are_all_finite(const std::vector<float>& values) {
  return std::ranges::all_of(values, [](float value) { return std::isfinite(value); });
}

/// Most images came as bytes, and go back to a quarter of their size without loss.
std::optional<std::vector<std::uint8_t>> as_byte_pixels(const std::vector<float>& pixels) {
  std::vector<std::uint8_t> bytes(pixels.size());
  for (std::size_t index = 0; index < pixels.size(); ++index) {
    bytes[index] = static_cast<std::uint8_t>(std::clamp(pixels[index], 0.0F, 1.0F) * 255.5F);
    if (static_cast<float>(bytes[index]) / 255 != pixels[index]) return std::nullopt;
  }
  return bytes;
}

std::string deflated(std::string_view bytes) {
  uLongf size = compressBound(bytes.size());
  std::string packed(size, '\0');
  if (compress2(reinterpret_cast<Bytef*>(packed.data()), &size, zlib_bytes(bytes), bytes.size(),
                Z_BEST_SPEED) != Z_OK) {
    throw std::bad_alloc();
  }
  packed.resize(size);
  return packed;
}

template <class Value>
std::vector<Value> inflated(BlockReader& reader, std::size_t count) {
  const std::string_view packed = reader.block();
  reader.require(count <= kMaxHeldValues && count * sizeof(Value) <= packed.size() * 1032);
  std::vector<Value> values(count);
  uLongf size = count * sizeof(Value);
  const int status =
      uncompress(reinterpret_cast<Bytef*>(values.data()), &size, zlib_bytes(packed), packed.size());
  reader.require(status == Z_OK && size == count * sizeof(Value));
  return values;
}

std::string references_section(const LabelledImages& references,
                               const std::vector<std::string>& classes) {
  const std::vector<float>& pixels = references.images.pixels;
  const auto bytes = as_byte_pixels(pixels);
  BlockWriter writer;
  writer.block(bytes_of(class_indices(references.labels, classes))).count(bytes ? 1 : 4);
  return writer.block(deflated(bytes ? bytes_of(*bytes) : bytes_of(pixels))).bytes;
}

Images read_image_size(BlockReader reader) {
  const Images size{reader.count(), reader.count()};
  reader.require(size.height > 0 && size.width > 0 && size.height <= kMaxImagePixels / size.width);
  return size;
}

std::vector<std::string> read_classes(BlockReader reader) {
  std::vector<std::string> classes;
  while (!reader.done()) classes.emplace_back(reader.block());
  const std::set<std::string_view> distinct(classes.begin(), classes.end());
  reader.require(!classes.empty() && distinct.size() == classes.size());
  return classes;
}

std::vector<std::uint32_t> read_class_indices(BlockReader& reader, std::size_t class_count) {
  auto indices = reader.values<std::uint32_t>();
  reader.require(!indices.empty() && std::ranges::max(indices) < class_count);
  return indices;
}

std::vector<float> read_numbers(BlockReader& reader) {
  std::vector<float> numbers = reader.values<float>();
  reader.require(are_all_finite(numbers));
  return numbers;
}

Matrix read_matrix(BlockReader& reader) {
  Matrix matrix{reader.count(), reader.count(), read_numbers(reader)};
  const std::size_t size = matrix.values.size();
  reader.require(matrix.rows <= size && matrix.columns <= kMaxHeldValues &&
                 matrix.rows * matrix.columns == size);
  return matrix;
}

Templates read_templates(BlockReader reader, std::size_t class_count) {
  return {.vectors = read_matrix(reader),
          .classes = read_class_indices(reader, class_count),
          .landmarks = read_matrix(reader),
          .offsets = read_numbers(reader),
          .least_likeness = read_numbers(reader)};
}

std::string templates_section(const Templates& templates) {
  BlockWriter writer;
  writer.matrix(templates.vectors).block(bytes_of(templates.classes)).matrix(templates.landmarks);
  writer.block(bytes_of(templates.offsets)).block(bytes_of(templates.least_likeness));
  return std::move(writer.bytes);
}

}  // namespace

std::string recogniser_bytes(const Recogniser::Contents& contents,
                             const LabelledImages& references) {
  BlockWriter file{std::string(kRecogniserMark)};
  file.count(kRecogniserFormat);
  Settings portable = contents.settings;  // The next machine may have no GPU.
  portable.set("run.device", "cpu");
  file.block("settings").block(portable.to_toml());
  file.block("size").block(BlockWriter().count(contents.height).count(contents.width).bytes);
  BlockWriter classes;
  for (const std::string& name : contents.classes) classes.block(name);
  file.block("classes").block(classes.bytes);
  file.block("templates").block(templates_section(contents.templates));
  file.block("references").block(references_section(references, contents.classes));
  return std::move(file.count(checksum_of(file.bytes)).bytes);
}

bool is_recogniser_file(InputFile& file) {
  // The rest of the mark shows damage by a transfer as text.
  return file.peek(12) == kRecogniserMark.substr(0, 12);
}

RecogniserFile::RecogniserFile(InputFile file) : name_(file.name()) {
  if (file.peek(1).empty()) file.refuse("the file is empty; enroll writes a saved recogniser");
  if (!is_recogniser_file(file)) {
    file.refuse("this is not a saved recogniser; name the file that enroll wrote, then the images");
  }
  bytes_ = file.read_rest(kMaxRecogniserBytes);
  const std::string_view bytes = bytes_;
  const std::size_t checked = bytes.size() - sizeof(std::uint64_t);
  BlockReader ending(name_, bytes.substr(checked));
  ending.require(bytes.starts_with(kRecogniserMark) &&
                 checked >= kRecogniserMark.size() + sizeof(std::uint64_t));
  const std::uint64_t format = BlockReader(name_, bytes.substr(kRecogniserMark.size())).count();
  if (format > kRecogniserFormat) {
    file.refuse(
        fmt::format("the recogniser has format {}, which is newer than this release's {} "
                    "(or it is damaged); use a later laserchorus",
                    format, kRecogniserFormat));
  }
  ending.require(format > 0 && ending.count() == checksum_of(bytes.substr(0, checked)));
  bytes_.resize(checked);
}

std::string_view RecogniserFile::section(std::string_view name) const {
  const std::size_t start = kRecogniserMark.size() + sizeof(std::uint64_t);
  BlockReader reader(name_, std::string_view(bytes_).substr(start));
  while (reader.block() != name) reader.block();
  return reader.block();
}

Recogniser::Contents RecogniserFile::contents() const {
  const Images size = read_image_size({name_, section("size")});
  Recogniser::Contents contents{.height = size.height,
                                .width = size.width,
                                .classes = read_classes({name_, section("classes")})};
  contents.settings.apply_toml(section("settings"), name_);
  contents.templates = read_templates({name_, section("templates")}, contents.classes.size());
  return contents;
}

LabelledImages RecogniserFile::references() const {
  LabelledImages references{read_image_size({name_, section("size")})};
  const std::vector<std::string> classes = read_classes({name_, section("classes")});
  BlockReader reader(name_, section("references"));
  for (const std::uint32_t index : read_class_indices(reader, classes.size())) {
    references.labels.push_back(classes[index]);
  }
  const std::size_t count = references.labels.size() * references.images.area();
  std::vector<float>& pixels = references.images.pixels;
  if (reader.count() == sizeof(float)) {
    pixels = inflated<float>(reader, count);
    reader.require(are_all_finite(pixels));
  } else {
    const auto bytes = inflated<std::uint8_t>(reader, count);
    pixels.assign(bytes.begin(), bytes.end());
    for (float& pixel : pixels) pixel /= 255;
  }
  return references;
}

}  // namespace laserchorus
