#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "laserchorus/io/csv_reader.hpp"

namespace laserchorus {

/// The whole of `text` as a number, with a decimal point or a decimal comma.
std::optional<double> parse_decimal(std::string_view text);

/// Columns by the number in their names.
using ColumnFamily = std::multimap<std::size_t, std::size_t>;

/// The columns with names such as "laser_3", "Laser 3" or "pixel3", by the word in lower case.
std::map<std::string, ColumnFamily> numbered_columns(const CsvRow& names);
/// Whether the numbers run from 0 or 1, once each.
bool counts_without_gaps(const ColumnFamily& family);
std::vector<std::size_t> columns_in_order(const ColumnFamily& family);

/// A table of numbers as people and spreadsheets save it: separated by commas, semicolons, tabs or
/// spaces, under any rows of titles, names and units.
class NumberCsv {
 public:
  /// `file` has passed `begin_text`. Refuses it if it has no rows of numbers.
  explicit NumberCsv(InputFile file);

  /// The rows of text above the data.
  const std::vector<CsvRow>& headings() const { return headings_; }
  /// Makes the current row a heading, for column names that are themselves numbers.
  void take_row_as_heading();
  /// Whether the current row runs 0, 1, 2, … from `first_column` on, as pandas names its columns.
  bool row_counts_up(std::size_t first_column);

  CsvReader& rows() { return rows_; }
  /// Refuses a field that is not a finite number.
  double number(const CsvRow& row, std::size_t column) {
    const std::string_view field = row[column];
    // Most pixels are small whole numbers, which need no general parser.
    unsigned whole = 0;
    bool digits = !field.empty() && field.size() < 6;
    for (const char letter : field) {
      const unsigned digit = static_cast<unsigned char>(letter) - unsigned{'0'};
      digits &= digit < 10;
      if (!digits) break;
      whole = 10 * whole + digit;
    }
    return digits ? whole : general_number(row, column);
  }

 private:
  double general_number(const CsvRow& row, std::size_t column);

  char separator_;
  CsvReader rows_;
  std::vector<CsvRow> headings_;
  char decimal_mark_ = 0;
};

}  // namespace laserchorus
