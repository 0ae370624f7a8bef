#include "laserchorus/io/csv_writer.hpp"

#include <csv.h>
#include <fmt/compile.h>

#include <array>

#include "laserchorus/io/output_file.hpp"
#include "laserchorus/io/text.hpp"

namespace laserchorus {
namespace {

bool looks_like_formula(std::string_view text) {
  if (text.starts_with('\t') || text.starts_with('\r')) return true;
  text = trimmed(text);
  if (text.starts_with('=') || text.starts_with('@')) return true;
  // Class names such as "-1" and "+" compute nothing, so they come back intact.
  return (text.starts_with('+') || text.starts_with('-')) &&
         text.find_first_not_of("0123456789.", 1) != std::string_view::npos;
}

}  // namespace

void CsvWriter::separate() {
  if (row_started_) text_ += ',';
  row_started_ = true;
}

template <typename Number>
void CsvWriter::add_number(Number number) {
  separate();
  std::array<char, 32> digits;
  const char* end = fmt::format_to(digits.data(), FMT_COMPILE("{}"), number);
  text_.append(digits.data(), end - digits.data());
}

void CsvWriter::add(double number) {
  add_number(number);
}

void CsvWriter::add(float number) {
  add_number(number);
}

void CsvWriter::add(std::int64_t number) {
  add_number(number);
}

void CsvWriter::add(std::string_view text) {
  separate();
  const std::string field = (looks_like_formula(text) ? "'" : "") + std::string(text);
  if (field.find_first_of(",;\"\t\r\n") == std::string::npos && trimmed(field) == field) {
    text_ += field;
    return;
  }
  std::string quoted(csv_write(nullptr, 0, field.data(), field.size()), '\0');
  csv_write(quoted.data(), quoted.size(), field.data(), field.size());
  text_ += quoted;
}

void CsvWriter::end_row() {
  text_ += '\n';
  row_started_ = false;
}

void CsvWriter::add_row(const std::vector<Cell>& cells) {
  for (const Cell& cell : cells) std::visit([this](const auto& value) { add(value); }, cell);
  end_row();
}

void CsvWriter::add_header(const std::vector<std::string>& columns) {
  for (const std::string& column : columns) add(column);
  end_row();
}

void CsvWriter::drain_into(OutputFile& file) {
  file.write(text_);
  text_.clear();
}

std::string to_csv(const Table& table) {
  CsvWriter writer;
  writer.add_header(table.columns);
  for (const auto& row : table.rows) writer.add_row(row);
  return writer.text();
}

}  // namespace laserchorus
