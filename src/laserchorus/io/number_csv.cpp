#include "laserchorus/io/number_csv.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "laserchorus/io/text.hpp"

namespace laserchorus {
namespace {

constexpr std::size_t kMaxHeadingRows = 200;

/// Judges by the last whole line with a digit near the start, since a title may hold anything.
char guess_separator(InputFile& file) {
  constexpr std::size_t kSampleBytes = 1 << 16;
  std::string_view sample = file.peek(kSampleBytes);
  if (sample.size() == kSampleBytes) sample = sample.substr(0, sample.find_last_of("\r\n"));
  const std::size_t digit = sample.find_last_of("0123456789");
  if (digit == std::string_view::npos) return ',';
  sample = sample.substr(0, sample.find_first_of("\r\n", digit));
  sample = trimmed(sample.substr(sample.find_last_of("\r\n") + 1));
  std::string unquoted;
  bool in_quotes = false;
  for (const char letter : sample) {
    in_quotes ^= letter == '"';
    if (!in_quotes) unquoted += letter;
  }
  const auto count = [&](char mark) { return std::count(unquoted.begin(), unquoted.end(), mark); };
  // Each field has one decimal comma at most, which tells those from separators.
  for (const char mark : {';', '\t'}) {
    if (count(mark) > 0 && count(mark) + 1 >= count(',')) return mark;
  }
  return count(',') == 0 && count(' ') > 0 ? ' ' : ',';
}

/// A number, or what stands for a missing one: to skip it as a heading would lose a row.
bool is_value(std::string_view field) {
  if (parse_decimal(field)) return true;
  const std::string word = lower_case(field);
  return word == "n/a" || word == "na" || word == "#n/a" || word == "null" || word == "none" ||
         (word.starts_with('#') && word.ends_with('!'));
}

std::size_t count_headings(CsvReader& rows) {
  std::size_t headings = 0;
  for (std::size_t index = 0; index < kMaxHeadingRows && rows.peek(index); ++index) {
    const CsvRow& row = *rows.peek(index);
    std::size_t values = 0;
    for (std::size_t column = 0; column < row.size(); ++column) values += is_value(row[column]);
    const bool comment = row[0].starts_with('#') && !is_value(row[0]);
    // A row such as "Exported,2024" counts as a heading only if a row of pure text follows it.
    if (values == 0 || comment) {
      headings = index + 1;
    } else if (is_value(row[0]) || 2 * values > row.size()) {
      break;
    }
  }
  return headings;
}

}  // namespace

std::optional<double> parse_decimal(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error == std::errc() && end == text.data() + text.size()) return number;

  constexpr std::string_view kTypographicMinus = "\xe2\x88\x92";
  std::string plain(text);
  if (plain.starts_with(kTypographicMinus)) plain.replace(0, kTypographicMinus.size(), 1, '-');
  std::replace(plain.begin(), plain.end(), ',', '.');
  return plain == text ? std::nullopt : parse_decimal(plain);
}

std::map<std::string, ColumnFamily> numbered_columns(const CsvRow& names) {
  std::map<std::string, ColumnFamily> families;
  for (std::size_t column = 0; column < names.size(); ++column) {
    const std::string name = lower_case(trimmed(names[column]));
    const std::size_t digits = name.find_last_not_of("0123456789") + 1;
    if (digits == name.size() || name.size() - digits > 9) continue;
    std::string word = name.substr(0, digits);
    std::erase_if(word, [](char letter) { return letter < 'a' || letter > 'z'; });
    families[word].emplace(std::stoul(name.substr(digits)), column);
  }
  return families;
}

bool counts_without_gaps(const ColumnFamily& family) {
  std::size_t expected = std::min<std::size_t>(family.begin()->first, 1);
  return std::all_of(family.begin(), family.end(),
                     [&](const auto& member) { return member.first == expected++; });
}

std::vector<std::size_t> columns_in_order(const ColumnFamily& family) {
  std::vector<std::size_t> columns;
  for (const auto& [number, column] : family) columns.push_back(column);
  return columns;
}

NumberCsv::NumberCsv(InputFile file)
    : separator_(guess_separator(file)), rows_(std::move(file), separator_) {
  for (std::size_t left = count_headings(rows_); left > 0; --left) take_row_as_heading();
  // What pandas writes above an unnamed index and unnamed columns.
  if (headings_.empty() && rows_.peek() && (*rows_.peek())[0].empty() && row_counts_up(1)) {
    take_row_as_heading();
  }
  if (!rows_.peek()) rows_.file().refuse("it has no rows of numbers");
}

void NumberCsv::take_row_as_heading() {
  CsvRow row = *rows_.peek();
  // NumPy puts "# " before the names, which spaces as separators would make a column.
  if (separator_ == ' ' && row[0] == "#" && row.size() > 1) row.drop_first_field();
  headings_.push_back(std::move(row));
  rows_.pop();
}

bool NumberCsv::row_counts_up(std::size_t first_column) {
  const CsvRow& row = *rows_.peek();
  for (std::size_t column = first_column; column < row.size(); ++column) {
    if (row[column] != std::to_string(column - first_column)) return false;
  }
  return row.size() > first_column + 1;
}

double NumberCsv::general_number(const CsvRow& row, std::size_t column) {
  const std::string_view field = row[column];
  const auto refuse = [&](std::string_view cause) {
    rows_.refuse(row.line, fmt::format("column {} {}", column + 1, cause));
  };
  if (field.empty()) refuse("has no value; put a number there");
  const std::optional<double> number = parse_decimal(field);
  if (!number || !std::isfinite(*number)) {
    refuse(fmt::format("holds {}; put a plain, finite number there", excerpt(field)));
  }
  const auto mark =
      std::find_if(field.begin(), field.end(), [](char c) { return c == '.' || c == ','; });
  if (mark != field.end() && *mark != decimal_mark_) {
    if (decimal_mark_ != 0) {
      refuse(fmt::format("holds {}, but earlier numbers have '{}' as their decimal mark; use one",
                         excerpt(field), decimal_mark_));
    }
    decimal_mark_ = *mark;
  }
  return *number;
}

}  // namespace laserchorus
