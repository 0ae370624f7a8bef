#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "laserchorus/io/image_source.hpp"
#include "laserchorus/io/labels.hpp"
#include "laserchorus/io/number_csv.hpp"
#include "laserchorus/io/picture.hpp"
#include "laserchorus/io/pixel_scale.hpp"
#include "laserchorus/io/text.hpp"

namespace laserchorus {
namespace {

struct ImageColumns {
  std::vector<std::size_t> pixels;
  std::optional<std::size_t> label;
  std::size_t total = 0;
};

bool is_index_heading(std::string_view name) {
  const std::string word = lower_case(name);
  return word.empty() || word == "id" || word == "imageid" || word == "index" ||
         word == "unnamed: 0";
}

/// Names such as pixel0, pixel1, … give the pixels' order. Failing those, every column is a pixel
/// but the label and an index.
ImageColumns named_image_columns(const CsvRow& names) {
  ImageColumns columns{.total = names.size()};
  for (std::size_t column = 0; column < names.size(); ++column) {
    if (!columns.label && is_label_heading(names[column])) {
      columns.label = column;
    } else if (!is_index_heading(names[column])) {
      columns.pixels.push_back(column);
    }
  }
  for (const auto& [word, family] : numbered_columns(names)) {
    if (2 * family.size() <= names.size() || !counts_without_gaps(family)) continue;
    const std::vector<std::size_t> numbered = columns_in_order(family);
    if (!columns.label && columns.pixels.size() == numbered.size() + 1) {
      // The one column that is left over holds the label, under a name of the user's own.
      columns.label = std::reduce(columns.pixels.begin(), columns.pixels.end()) -
                      std::reduce(numbered.begin(), numbered.end());
    }
    columns.pixels = numbered;
  }
  return columns;
}

/// Kaggle puts the label first, and others last. A corner pixel gives itself away by being a
/// fraction, or by never changing.
std::size_t unnamed_label_column(CsvReader& rows) {
  constexpr std::size_t kSampledFields = 1 << 23;
  const CsvRow& first = *rows.peek();
  const std::size_t last = first.size() - 1;
  const auto is_fraction = [](std::string_view field) {
    const auto number = parse_decimal(field);
    return number && *number != std::floor(*number);
  };
  if (!parse_decimal(first[0])) return 0;
  if (!parse_decimal(first[last])) return last;
  bool last_speaks = false;
  for (std::size_t index = 0; index * last < kSampledFields && rows.peek(index); ++index) {
    const CsvRow& row = *rows.peek(index);
    if (is_fraction(row[last])) return 0;
    if (is_fraction(row[0])) return last;
    if (row[0] != first[0]) return 0;
    last_speaks = last_speaks || row[last] != first[last] ||
                  (parse_decimal(row[0]) == 0.0 && parse_decimal(row[last]) != 0.0);
  }
  return last_speaks ? last : 0;
}

[[noreturn]] void refuse_row_length(const CsvReader& rows, std::size_t line, std::size_t pixels) {
  rows.refuse(line, fmt::format("{} columns of pixels are not a square image; put one image in "
                                "each row, and {}",
                                pixels, kFlatSizeRemedy));
}

/// What the headings say, if they make sense of the rows.
std::optional<ImageColumns> columns_by_headings(NumberCsv& csv, const ImageLayout& layout) {
  std::optional<ImageColumns> named;
  for (const CsvRow& names : csv.headings()) {
    if (names.size() < csv.rows().peek()->size()) continue;
    ImageColumns columns = named_image_columns(names);
    const bool fits = flat_row_size(columns.pixels.size(), layout).area() > 0;
    if (columns.label && !fits) refuse_row_length(csv.rows(), names.line, columns.pixels.size());
    if (columns.label) return columns;
    if (fits && !named) named = std::move(columns);
  }
  return named;
}

ImageColumns judge_image_columns(NumberCsv& csv, const ImageLayout& layout) {
  if (csv.headings().empty() && csv.rows().peek()->size() >= 16 && csv.rows().peek(1) &&
      (csv.row_counts_up(0) || csv.row_counts_up(1))) {
    csv.take_row_as_heading();
  }
  const CsvRow& first = *csv.rows().peek();
  if (first.size() == 1) {
    csv.rows().file().refuse(
        "it holds labels, not images (one value a line); are the two swapped?");
  }
  if (auto named = columns_by_headings(csv, layout)) return *named;

  ImageColumns columns{.total = first.size()};
  if (flat_row_size(first.size(), layout).area() == 0) {
    if (flat_row_size(first.size() - 1, layout).area() == 0) {
      refuse_row_length(csv.rows(), first.line, first.size());
    }
    columns.label = unnamed_label_column(csv.rows());
  }
  for (std::size_t column = 0; column < first.size(); ++column) {
    if (column != columns.label) columns.pixels.push_back(column);
  }
  return columns;
}

/// Text has no types, and a spreadsheet writes 1.0 as 1, so the values have to tell.
bool are_bytes(const std::vector<float>& pixels) {
  const auto is_whole = [](float pixel) { return pixel == std::trunc(pixel); };
  return std::any_of(pixels.begin(), pixels.end(), [](float pixel) { return pixel > 1; }) &&
         std::all_of(pixels.begin(), pixels.end(), is_whole);
}

class CsvImages final : public ImageSource {
 public:
  CsvImages(InputFile file, const ImageLayout& layout)
      : csv_(std::move(file)), layout_(layout), columns_(judge_image_columns(csv_, layout)) {}

  std::size_t count() const override { return 0; }

  ImageBatch next() override {
    ImageBatch batch{.images = flat_row_size(columns_.pixels.size(), layout_)};
    std::vector<float>& pixels = batch.images.pixels;
    CsvReader& rows = csv_.rows();
    const std::size_t count = images_in_batch(batch.images.area(), layout_);
    pixels.reserve(rows.peek() ? count * batch.images.area() : 0);
    for (; batch.labels.size() < count && rows.peek(); rows.pop()) add_row(*rows.peek(), batch);
    if (!scale_)
      scale_.emplace(rows.file().name(), are_bytes(pixels) ? 255 : 1, layout_.full_scale);
    scale_->apply(pixels);
    if (layout_.transposed) orient(batch.images, kTransposedOrientation);
    return batch;
  }

 private:
  void add_row(const CsvRow& row, ImageBatch& batch) {
    if (row.size() > columns_.total) {
      csv_.rows().refuse(row.line, fmt::format("{} columns where {} are expected; put one image in "
                                               "each row",
                                               row.size(), columns_.total));
    }
    for (const std::size_t column : columns_.pixels) {
      batch.images.pixels.push_back(static_cast<float>(csv_.number(row, column)));
    }
    batch.labels.push_back(columns_.label ? plain_label(row[*columns_.label]) : "");
  }

  NumberCsv csv_;
  ImageLayout layout_;
  ImageColumns columns_;
  std::optional<PixelScale> scale_;
};

}  // namespace

std::unique_ptr<ImageSource> open_csv_images(InputFile file, const ImageLayout& layout) {
  file.begin_text("IDX, .npy, CSV, PNG or JPEG");
  return std::make_unique<CsvImages>(std::move(file), layout);
}

}  // namespace laserchorus
