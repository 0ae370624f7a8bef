#include "laserchorus/io/text.hpp"

#include <fmt/core.h>

namespace laserchorus {

std::string printable(std::string_view text) {
  std::string result;
  for (const char letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    if (letter == '\n') {
      result += "\\n";
    } else if (code < ' ' || code == 0x7f) {
      result += fmt::format("\\x{:02x}", code);
    } else {
      result += letter;
    }
  }
  return result;
}

std::string excerpt(std::string_view text) {
  std::size_t length = 40;
  if (text.size() <= length) return fmt::format("\"{}\"", printable(text));
  while (length > 0 && (text[length] & 0xc0) == 0x80) --length;  // Cut between characters.
  return fmt::format("\"{}...\"", printable(text.substr(0, length)));
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& letter : result) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return result;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kSpaces = " \t\r\n";
  const std::size_t first = text.find_first_not_of(kSpaces);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kSpaces) - first + 1);
}

}  // namespace laserchorus
