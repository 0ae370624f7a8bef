#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "laserchorus/io/table.hpp"

namespace laserchorus {

class OutputFile;

/// Builds CSV text field by field. Numbers get the fewest digits that read back exactly. Text is
/// quoted where needed, and gets a leading apostrophe where a spreadsheet would see a formula.
class CsvWriter {
 public:
  void add(double number);
  void add(float number);
  void add(std::int64_t number);
  void add(std::string_view text);
  void end_row();
  void add_row(const std::vector<Cell>& cells);
  void add_header(const std::vector<std::string>& columns);

  const std::string& text() const { return text_; }
  /// Moves the text so far into `file`. Call it every few thousand rows to keep memory flat.
  void drain_into(OutputFile& file);

 private:
  void separate();
  template <typename Number>
  void add_number(Number number);

  std::string text_;
  bool row_started_ = false;
};

std::string to_csv(const Table& table);

}  // namespace laserchorus
