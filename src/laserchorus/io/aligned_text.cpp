#include "laserchorus/io/aligned_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "laserchorus/io/text.hpp"

namespace laserchorus {
namespace {

std::optional<int> shared_decimals(const Table& table, std::size_t column) {
  for (int decimals = 0; decimals <= 3; ++decimals) {
    const auto fits = [&](const std::vector<Cell>& row) {
      const double* number = std::get_if<double>(&row.at(column));
      if (!number || !std::isfinite(*number)) return true;
      const double scaled = std::abs(*number) * std::pow(10.0, decimals);
      return scaled < 1e9 && std::abs(scaled - std::round(scaled)) <= 1e-12 * scaled;
    };
    if (std::all_of(table.rows.begin(), table.rows.end(), fits)) return decimals;
  }
  return std::nullopt;
}

std::string cell_text(const Cell& cell, std::optional<int> decimals) {
  if (const auto* text = std::get_if<std::string>(&cell)) return printable(*text);
  if (const auto* whole = std::get_if<std::int64_t>(&cell)) return std::to_string(*whole);
  const double number = std::get<double>(cell);
  return decimals ? fmt::format("{:.{}f}", number, *decimals) : fmt::format("{:.6g}", number);
}

std::size_t character_count(const std::string& text) {
  return std::count_if(text.begin(), text.end(), [](char byte) { return (byte & 0xc0) != 0x80; });
}

void append_column(const Table& table, std::size_t column, std::vector<std::string>& lines) {
  const std::optional<int> decimals = shared_decimals(table, column);
  std::vector<std::string> texts = {printable(table.columns[column])};
  bool numeric = false;
  for (const auto& row : table.rows) {
    texts.push_back(cell_text(row[column], decimals));
    numeric = numeric || !std::holds_alternative<std::string>(row[column]);
  }
  std::size_t width = 0;
  for (const std::string& text : texts) width = std::max(width, character_count(text));
  for (std::size_t line = 0; line < lines.size(); ++line) {
    const std::string padding(width - character_count(texts[line]), ' ');
    if (column > 0) lines[line] += "  ";
    lines[line] += numeric ? padding + texts[line] : texts[line] + padding;
  }
}

}  // namespace

std::string to_aligned_text(const Table& table) {
  std::vector<std::string> lines(table.rows.size() + 1);
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    append_column(table, column, lines);
  }
  std::string text;
  for (const std::string& line : lines) {
    text.append(line, 0, line.find_last_not_of(' ') + 1) += '\n';
  }
  return text;
}

}  // namespace laserchorus
