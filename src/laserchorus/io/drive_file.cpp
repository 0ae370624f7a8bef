#include "laserchorus/io/drive_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "laserchorus/io/array_file.hpp"
#include "laserchorus/io/number_csv.hpp"
#include "laserchorus/io/text.hpp"

namespace laserchorus {
namespace {

/// Each laser's column, if a heading names them. Other columns, such as a time, are then left out.
std::vector<std::size_t> named_drive_columns(NumberCsv& csv, std::size_t lasers) {
  for (const CsvRow& names : csv.headings()) {
    // A title is narrower than the data.
    if (names.size() < csv.rows().peek()->size()) continue;
    for (const auto& [word, family] : numbered_columns(names)) {
      if (family.size() == lasers && counts_without_gaps(family)) return columns_in_order(family);
      if (word == "laser") {
        csv.rows().refuse(
            names.line,
            fmt::format(
                "the header has {} laser columns; the network needs laser_1 to laser_{}, once each",
                family.size(), lasers));
      }
    }
  }
  return {};
}

/// Refuses what would pass for a laser's column or a row of the drive, and is likely neither.
void check_unnamed_columns(NumberCsv& csv, std::size_t lasers) {
  const CsvRow& first = *csv.rows().peek();
  if (first.size() != lasers) {
    csv.rows().refuse(
        first.line,
        fmt::format("{} columns for {} lasers; give each laser one column", first.size(), lasers));
  }
  if (!csv.headings().empty()) {
    const CsvRow& names = csv.headings().back();
    const std::string name = lower_case(names[0]);
    const bool counts_rows = name.starts_with("time") || name == "t" || name.empty();
    if (lasers > 1 && names.size() == lasers && counts_rows) {
      csv.rows().refuse(names.line,
                        "the first column is a time or an index, so one laser has no column");
    }
  } else if (const CsvRow* second = csv.rows().peek(1);
             second && lasers > 2 && csv.row_counts_up(0) &&
             (*second)[0].find_first_of(".,") != std::string_view::npos) {
    csv.rows().refuse(first.line,
                      "0, 1, 2, ... may be names or values; write laser_1, laser_2, "
                      "... for names, or 0.0, 1.0, ... for values");
  }
}

std::vector<double> read_csv_drive(InputFile file, std::size_t lasers) {
  file.begin_text("CSV or .npy");
  NumberCsv csv(std::move(file));
  std::vector<std::size_t> columns = named_drive_columns(csv, lasers);
  std::size_t width = lasers;
  if (columns.empty()) {
    check_unnamed_columns(csv, lasers);
    columns.resize(lasers);
    std::iota(columns.begin(), columns.end(), 0);
  } else {
    for (const CsvRow& names : csv.headings()) width = std::max(width, names.size());
  }
  std::vector<double> values;
  for (; const CsvRow* row = csv.rows().peek(); csv.rows().pop()) {
    if (row->size() > width) {
      csv.rows().refuse(row->line, fmt::format("{} columns where {} are expected; with decimal "
                                               "commas, separate the columns by semicolons",
                                               row->size(), width));
    }
    if (values.size() >= kMaxHeldValues) csv.rows().refuse(row->line, "too many rows for a drive");
    for (const std::size_t column : columns) values.push_back(csv.number(*row, column));
  }
  return values;
}

/// Works on the bits, with no early exit, so that the compiler vectorises it.
bool all_finite(std::span<const double> values) {
  constexpr std::uint64_t kExponent = std::uint64_t{0x7ff} << 52;
  std::uint64_t carries = 0;
  for (const double value : values) {
    carries |= (std::bit_cast<std::uint64_t>(value) & kExponent) + (std::uint64_t{1} << 52);
  }
  return carries >> 63 == 0;
}

}  // namespace

DriveFile::DriveFile(const std::filesystem::path& path, std::size_t lasers) : lasers_(lasers) {
  InputFile file(path);
  if (is_array(file)) {
    open_array(std::make_shared<ArrayFile>(std::move(file), ArrayFile::Access::kAnyOrder));
  } else {
    csv_values_ = read_csv_drive(std::move(file), lasers);
    rows_ = csv_values_.size() / lasers;
  }
}

void DriveFile::open_array(std::shared_ptr<ArrayFile> array) {
  const std::vector<std::size_t>& shape = array->shape();
  const bool one_column = shape.size() == 1 && lasers_ == 1;
  if (!one_column && (shape.size() < 2 || shape.size() > 3 || shape.back() != lasers_)) {
    array->refuse(
        fmt::format("its shape is {0}; a drive for {1} lasers is (runs, rows, {1}) or "
                    "(rows, {1})",
                    shape_text(shape), lasers_));
  }
  if (shape.size() == 3) runs_ = shape[0];
  rows_ = shape[shape.size() == 3 ? 1 : 0];
  if (rows_ * lasers_ > kMaxHeldValues) {
    array->refuse(fmt::format("a run may have {} drive values at most", kMaxHeldValues));
  }
  array_ = std::move(array);
}

void DriveFile::read(std::size_t first_run, std::span<double> values) const {
  if (!array_) {
    std::copy_n(csv_values_.begin(), values.size(), values.begin());
    return;
  }
  array_->read(first_run, values);
  if (all_finite(values)) return;
  const auto bad = std::find_if(values.begin(), values.end(),
                                [](double value) { return !std::isfinite(value); });
  const auto index = static_cast<std::size_t>(bad - values.begin());
  array_->refuse(fmt::format("run {}, row {}, laser {} holds {}; a drive must be finite",
                             first_run + index / lasers_ / rows_ + 1, index / lasers_ % rows_ + 1,
                             index % lasers_ + 1, *bad));
}

}  // namespace laserchorus
