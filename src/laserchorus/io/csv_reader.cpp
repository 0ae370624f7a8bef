#include "laserchorus/io/csv_reader.hpp"

#include <csv.h>
#include <fmt/core.h>

#include <array>

namespace laserchorus {

void CsvRow::drop_first_field() {
  const std::size_t length = ends_.front();
  text_.erase(text_.begin(), text_.begin() + static_cast<std::ptrdiff_t>(length));
  ends_.erase(ends_.begin());
  for (std::size_t& end : ends_) end -= length;
}

CsvReader::CsvReader(InputFile file, char separator)
    : file_(std::move(file)), separator_(separator), parser_(std::make_unique<csv_parser>()) {
  csv_init(parser_.get(), CSV_REPALL_NL);
  csv_set_delim(parser_.get(), separator);
}

CsvReader::~CsvReader() {
  csv_free(parser_.get());
}

const CsvRow* CsvReader::peek(std::size_t ahead) {
  while (rows_.size() <= ahead && !finished_) parse_piece();
  return ahead < rows_.size() ? &rows_[ahead] : nullptr;
}

void CsvReader::pop() {
  rows_.pop_front();
}

void CsvReader::refuse(std::size_t line, std::string_view cause) const {
  file_.refuse(fmt::format("line {}: {}", line, cause));
}

void CsvReader::parse_piece() {
  const auto on_field = [](void* text, std::size_t size, void* self) {
    static_cast<CsvReader*>(self)->end_field({static_cast<const char*>(text), size});
  };
  const auto on_row = [](int terminator, void* self) {
    static_cast<CsvReader*>(self)->end_row(terminator);
  };
  std::array<char, 1 << 15> piece;
  const std::size_t size = file_.read(piece);
  if (csv_parse(parser_.get(), piece.data(), size, on_field, on_row, this) != size) {
    throw std::bad_alloc();
  }
  if (row_.size() > kMaxCsvColumns || row_.text_.size() > kMaxTextBytes) {
    refuse(line_, fmt::format("a row may have {} columns and {} MiB at most", kMaxCsvColumns,
                              kMaxTextBytes >> 20));
  }
  if (csv_get_buffer_size(parser_.get()) > kMaxCsvFieldBytes) {
    refuse(line_, fmt::format("a field is over {} bytes long; is a closing quote missing?",
                              kMaxCsvFieldBytes));
  }
  if (line_ - last_filled_line_ > kMaxEmptyRowsTogether) {
    refuse(last_filled_line_ + 1, fmt::format("over {} empty rows follow", kMaxEmptyRowsTogether));
  }
  if (size == piece.size()) return;
  finished_ = true;
  // Strict only now: a stray quote within a field is text, but an open one has swallowed rows.
  csv_set_opts(parser_.get(), CSV_REPALL_NL | CSV_STRICT | CSV_STRICT_FINI);
  if (csv_fini(parser_.get(), on_field, on_row, this) != 0) {
    refuse(line_, "a quote is never closed");
  }
}

void CsvReader::end_field(std::string_view field) {
  if (field.empty() && separator_ == ' ') return;
  for (const char letter : field) row_.text_.push_back(letter);
  row_.ends_.push_back(row_.text_.size());
}

void CsvReader::end_row(int terminator) {
  row_.line = line_;
  const bool completes_crlf = after_carriage_return_ && terminator == '\n' && row_.ends_.empty();
  if (!completes_crlf) ++line_;
  after_carriage_return_ = terminator == '\r';
  while (row_.size() > 0 && row_[row_.size() - 1].empty()) row_.ends_.pop_back();
  if (row_.size() > 0) {
    rows_.push_back(row_);
    last_filled_line_ = row_.line;
  }
  row_.text_.clear();
  row_.ends_.clear();
}

}  // namespace laserchorus
