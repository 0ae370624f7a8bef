#include "laserchorus/settings/toml.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <charconv>

#include "laserchorus/error.hpp"

namespace laserchorus {
namespace {

constexpr std::size_t kMostKeyParts = 200;

/// toml++ recurses once for each part of a dotted key, with no limit of its own. A comma ends a
/// key unless it is quoted, so lines with quotes are counted whole.
void refuse_deep_keys(std::string_view text) {
  std::size_t dots = 0;
  bool quoted = false;
  for (const char letter : text) {
    quoted = letter != '\n' && (quoted || letter == '"' || letter == '\'');
    if (letter == '\n' || (letter == ',' && !quoted)) dots = 0;
    if (letter == '.' && ++dots > kMostKeyParts) {
      throw InputError(
          fmt::format("a key has over {} parts; keys have two, as in run.seed", kMostKeyParts));
    }
  }
}

double number_in(const toml::node& node, std::string_view key) {
  if (const auto* whole = node.as_integer()) return static_cast<double>(whole->get());
  if (const auto* real = node.as_floating_point()) return real->get();
  throw InputError(
      fmt::format("{:?} holds something on line {} that is not a number; give numbers "
                  "without quotes",
                  key, node.source().begin.line));
}

std::vector<double> numbers_in(const toml::node& node, std::string_view key) {
  const toml::array* array = node.as_array();
  if (array == nullptr) {
    throw InputError(fmt::format("{:?} mixes rows and numbers; put every row in brackets", key));
  }
  std::vector<double> numbers;
  numbers.reserve(array->size());
  for (const toml::node& element : *array) numbers.push_back(number_in(element, key));
  return numbers;
}

SettingValue value_in(const toml::node& node, std::string_view key) {
  if (const auto* flag = node.as_boolean()) return flag->get();
  if (const auto* word = node.as_string()) return word->get();
  const toml::array* array = node.as_array();
  if (array == nullptr) return number_in(node, key);
  if (array->empty() || !array->front().is_array()) return numbers_in(node, key);
  NumberRows rows;
  for (const toml::node& row : *array) rows.push_back(numbers_in(row, key));
  return rows;
}

void flatten(const toml::table& table, const std::string& prefix,
             std::vector<std::pair<std::string, SettingValue>>& values) {
  for (const auto& [name, node] : table) {
    const std::string key = prefix + std::string(name.str());
    if (const toml::table* inner = node.as_table()) {
      flatten(*inner, key + ".", values);
    } else {
      values.emplace_back(key, value_in(node, key));
    }
  }
}

std::string_view line_of(std::string_view text, std::size_t number) {
  for (; number > 1; --number) text.remove_prefix(text.find('\n') + 1);
  return text.substr(0, std::min<std::size_t>(text.find_first_of("\r\n"), 60));
}

/// toml++ 3.3 has undefined behaviour on letters such as µ outside strings and comments. No setting
/// needs more than ASCII, so it never sees more.
std::string ascii_toml(std::string_view text) {
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  std::string ascii(text);
  std::size_t line = 1;
  bool in_comment = false;
  for (char& letter : ascii) {
    line += letter == '\n';
    in_comment = letter == '#' || (in_comment && letter != '\n');
    if (static_cast<unsigned char>(letter) < 0x80) continue;
    if (!in_comment) {
      throw InputError(fmt::format(
          "line {}, {:?}, has a character that is not ASCII; retype it, or put it in a comment",
          line, line_of(text, line)));
    }
    letter = '?';
  }
  return ascii;
}

struct TomlWriter {
  std::string operator()(bool flag) const { return flag ? "true" : "false"; }
  // Adding zero avoids "-0", which TOML would read back as the integer 0.
  std::string operator()(double number) const { return fmt::format("{}", number + 0.0); }
  std::string operator()(const std::string& word) const { return fmt::format("{:?}", word); }
  template <class Element>
  std::string operator()(const std::vector<Element>& elements) const {
    std::vector<std::string> texts(elements.size());
    std::ranges::transform(elements, texts.begin(), *this);
    return fmt::format("[{}]", fmt::join(texts, ", "));
  }
};

}  // namespace

std::vector<std::pair<std::string, SettingValue>> parse_toml(std::string_view text) {
  refuse_deep_keys(text);
  std::vector<std::pair<std::string, SettingValue>> values;
  try {
    flatten(toml::parse(ascii_toml(text)), "", values);
  } catch (const toml::parse_error& error) {
    const std::size_t line = error.source().begin.line;
    throw InputError(fmt::format("line {}, {:?}, is not valid TOML: {}", line, line_of(text, line),
                                 error.description()));
  }
  return values;
}

SettingValue parse_toml_value(std::string_view text) {
  double number = 0;  // People type .5 and 5., which TOML forbids.
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error == std::errc{} && end == text.data() + text.size()) return number;
  try {
    auto values = parse_toml(fmt::format("value = {}", text));
    if (values.size() == 1 && values[0].first == "value") return std::move(values[0].second);
    return std::string(text);
  } catch (const InputError&) {
    return std::string(text);
  }
}

std::string to_toml_value(const SettingValue& value) {
  return std::visit(TomlWriter{}, value);
}

}  // namespace laserchorus
