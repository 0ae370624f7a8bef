#include "laserchorus/io/labels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "laserchorus/io/array_file.hpp"
#include "laserchorus/io/image_folder.hpp"
#include "laserchorus/io/number_csv.hpp"
#include "laserchorus/io/text.hpp"

namespace laserchorus {
namespace {

constexpr std::size_t kMaxLabels = std::size_t{1} << 25;
constexpr std::string_view kNotLabels = "it holds images, not labels";

/// NumPy stores text as UTF-32, padded with zeros.
std::string utf8_of(std::string_view element, bool big_endian) {
  std::string text;
  for (std::size_t at = 0; at < element.size(); at += 4) {
    std::uint32_t code = 0;
    std::memcpy(&code, &element[at], 4);
    if (big_endian) code = __builtin_bswap32(code);
    if (code == 0) break;
    const int tail = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    text += static_cast<char>((tail == 0 ? 0 : 0xff80 >> tail) | code >> 6 * tail);
    for (int left = tail - 1; left >= 0; --left) {
      text += static_cast<char>(0x80 | (code >> 6 * left & 0x3f));
    }
  }
  return text;
}

std::vector<std::string> text_array_labels(ArrayFile& array) {
  const ArrayHeader& header = array.header();
  if (array.items() * header.element_bytes > kMaxHeldValues)
    array.refuse("the labels are too long");
  std::string bytes(array.items() * header.element_bytes, '\0');
  array.read_bytes(0, bytes);
  std::vector<std::string> labels;
  for (std::size_t at = 0; at < bytes.size(); at += header.element_bytes) {
    const auto element = std::string_view(bytes).substr(at, header.element_bytes);
    labels.push_back(header.kind == ElementKind::kUnicode
                         ? utf8_of(element, header.big_endian)
                         : std::string(element.substr(0, element.find('\0'))));
  }
  return labels;
}

std::vector<std::string> array_labels(ArrayFile array) {
  if (array.item_size() != 1) {
    array.refuse(fmt::format("{} (its shape is {}); labels are one name or number an image",
                             kNotLabels, shape_text(array.shape())));
  }
  if (array.items() > kMaxLabels) array.refuse(fmt::format("the limit is {} labels", kMaxLabels));
  const ArrayHeader& header = array.header();
  if (header.kind == ElementKind::kUnicode || header.kind == ElementKind::kBytes) {
    return text_array_labels(array);
  }
  std::vector<double> numbers(array.items());
  array.read(0, std::span(numbers));
  const bool single = header.kind == ElementKind::kFloat && header.element_bytes <= 4;
  std::vector<std::string> labels;
  for (const double number : numbers) {
    if (!std::isfinite(number)) array.refuse(fmt::format("label {} is NaN", labels.size() + 1));
    labels.push_back(single ? fmt::format("{}", static_cast<float>(number))
                            : fmt::format("{}", number));
  }
  return labels;
}

/// The labels of a table with several columns, if `text` is one under this separator.
std::optional<LabelFile> table_labels(const std::string& name, std::string_view text,
                                      char separator) {
  CsvReader rows(InputFile(name, text), separator);
  std::optional<std::size_t> label_column;
  if (const CsvRow* row = rows.peek(); row && row->size() == 2 && has_picture_name((*row)[0])) {
    label_column = 1;
  }
  for (int skipped = 0; !label_column && skipped < 20 && rows.peek(); ++skipped, rows.pop()) {
    const CsvRow& names = *rows.peek();
    for (std::size_t column = 0; names.size() > 1 && column < names.size(); ++column) {
      if (!label_column && is_label_heading(names[column])) label_column = column;
    }
  }
  if (!label_column || !rows.peek()) return std::nullopt;
  std::optional<std::size_t> picture_column;
  for (std::size_t column = 0; column < rows.peek()->size(); ++column) {
    if (!picture_column && has_picture_name((*rows.peek())[column])) picture_column = column;
  }
  LabelFile file{name};
  for (; const CsvRow* row = rows.peek(); rows.pop()) {
    file.labels.push_back(plain_label((*row)[*label_column]));
    if (file.labels.back().empty()) rows.refuse(row->line, "the label is missing");
    if (picture_column) file.pictures.emplace_back((*row)[*picture_column]);
  }
  return file;
}

/// Commas are part of a name here, except those that a spreadsheet leaves after every one.
std::vector<std::string> line_labels(const std::string& name, std::string_view text) {
  constexpr char kNoSeparator = '\0';
  std::vector<std::string> labels;
  for (CsvReader rows(InputFile(name, text), kNoSeparator); rows.peek(); rows.pop()) {
    const std::string_view line = (*rows.peek())[0];
    if (line.size() > kMaxLabelBytes) {
      rows.refuse(rows.peek()->line,
                  fmt::format("{}: a line is over {} bytes long", kNotLabels, kMaxLabelBytes));
    }
    if (!line.empty() && plain_label(line).empty())
      rows.refuse(rows.peek()->line, "the label is missing");
    if (line.find_first_not_of(",;") != std::string_view::npos) labels.emplace_back(line);
  }
  const auto ends_in_separator = [](const std::string& label) {
    return label.ends_with(',') || label.ends_with(';');
  };
  const bool padded = std::all_of(labels.begin(), labels.end(), ends_in_separator);
  for (std::string& label : labels) {
    if (padded) label.erase(label.find_last_not_of(",;") + 1);
    label = plain_label(label);
  }
  // A heading stands once, near the top. A class of the same name would come again.
  const auto heading = std::find_if(labels.begin(), labels.end(), is_label_heading);
  if (heading - labels.begin() < 8 && heading != labels.end() &&
      std::count(labels.begin(), labels.end(), *heading) == 1) {
    labels.erase(labels.begin(), heading + 1);
  }
  return labels;
}

}  // namespace

LabelFile read_labels(InputFile file) {
  const std::string name = file.name();
  if (is_array(file)) {
    return {name, array_labels(ArrayFile(std::move(file), ArrayFile::Access::kInOrder))};
  }
  file.begin_text("IDX, .npy or text with one label a line");
  const std::string text = file.read_rest(kMaxTextBytes);
  for (const char separator : {',', ';', '\t'}) {
    if (text.find(separator) == std::string::npos) continue;
    if (auto table = table_labels(name, text, separator)) return *table;
  }
  return {name, line_labels(name, text)};
}

bool is_label_heading(std::string_view name) {
  const std::string word = lower_case(trimmed(name.substr(name.starts_with('#') ? 1 : 0)));
  return word == "label" || word == "labels" || word == "class" || word == "target" ||
         word == "digit";
}

std::string plain_label(std::string_view field) {
  // What pandas and spreadsheets write where a value is missing.
  constexpr std::string_view kGaps[] = {"nan",     "n/a",     "<na>",  "#n/a",
                                        "#div/0!", "#value!", "#ref!", "#name?"};
  if (std::ranges::count(kGaps, lower_case(field)) > 0) return {};
  const auto number =
      field.find_first_of(".+", 1) == std::string_view::npos ? std::nullopt : parse_decimal(field);
  const bool whole = number && *number == std::floor(*number) && std::abs(*number) < 1e15;
  return whole ? fmt::format("{}", *number) : std::string(field);
}

}  // namespace laserchorus
