#pragma once

#include <cstddef>
#include <deque>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "laserchorus/io/input_file.hpp"

struct csv_parser;

namespace laserchorus {

/// One row of a CSV, without the empty fields at its end.
class CsvRow {
 public:
  std::size_t line = 0;

  std::size_t size() const { return ends_.size(); }
  /// Empty beyond the last field.
  std::string_view operator[](std::size_t column) const {
    if (column >= size()) return {};
    const std::size_t start = column == 0 ? 0 : ends_[column - 1];
    return {text_.data() + start, ends_[column] - start};
  }
  void drop_first_field();

 private:
  friend class CsvReader;

  std::vector<char> text_;
  std::vector<std::size_t> ends_;
};

/// Splits delimited text into rows, a piece of the file at a time. It skips empty rows.
class CsvReader {
 public:
  /// A space as `separator` stands for any run of spaces.
  CsvReader(InputFile file, char separator);
  CsvReader(const CsvReader&) = delete;
  CsvReader& operator=(const CsvReader&) = delete;
  ~CsvReader();

  /// The row `ahead` places after the current one, or null past the end. Valid until it is popped.
  const CsvRow* peek(std::size_t ahead = 0);
  void pop();

  const InputFile& file() const { return file_; }
  [[noreturn]] void refuse(std::size_t line, std::string_view cause) const;

 private:
  void parse_piece();
  void end_field(std::string_view field);
  void end_row(int terminator);

  InputFile file_;
  char separator_;
  std::unique_ptr<csv_parser> parser_;
  std::deque<CsvRow> rows_;
  CsvRow row_;
  std::size_t line_ = 1;
  std::size_t last_filled_line_ = 0;
  bool after_carriage_return_ = false;
  bool finished_ = false;
};

}  // namespace laserchorus
