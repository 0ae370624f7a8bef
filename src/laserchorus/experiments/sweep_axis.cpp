#include "laserchorus/experiments/sweep_axis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <set>

#include "laserchorus/error.hpp"
#include "laserchorus/io/text.hpp"

namespace laserchorus {
namespace {

std::vector<std::string_view> parts_between(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t begin = 0; begin <= text.size();) {
    const std::size_t end = std::min(text.find(separator, begin), text.size());
    parts.push_back(trimmed(text.substr(begin, end - begin)));
    begin = end + 1;
  }
  return parts;
}

std::optional<double> axis_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc{} || end != text.end() || !std::isfinite(number)) return {};
  return number;
}

[[noreturn]] void refuse_axis(std::string_view text, std::string_view cause) {
  throw InputError(fmt::format("--vary {}: {}", printable(text.substr(0, 200)), cause));
}

void fill_range(std::string_view text, const std::vector<std::string_view>& parts,
                SweepAxis& axis) {
  axis.logarithmic = parts.size() == 4 && parts[3] == "log";
  const bool complete = parts.size() == 3 || axis.logarithmic;
  if (!complete || !axis_number(parts[0]) || !axis_number(parts[1]) || !axis_number(parts[2])) {
    refuse_axis(text, "write a range as FROM:TO:COUNT or FROM:TO:COUNT:log");
  }
  const double from = *axis_number(parts[0]);
  const double to = *axis_number(parts[1]);
  const double count = *axis_number(parts[2]);
  if (count != std::floor(count) || count < 1 || count > kMostSweepPoints) {
    refuse_axis(text,
                fmt::format("the third number counts the points; give a whole number from 1 to {}",
                            kMostSweepPoints));
  }
  if (count == 1 && from != to)
    refuse_axis(text, "one point cannot reach both ends; give two or more");
  if (axis.logarithmic && !(from * to > 0)) {
    refuse_axis(text, "a logarithmic range cannot reach or cross zero");
  }
  for (std::size_t i = 0; i < static_cast<std::size_t>(count); ++i) {
    const double share = static_cast<double>(i) / std::max(count - 1, 1.0);
    double value =
        axis.logarithmic ? from * std::pow(to / from, share) : std::lerp(from, to, share);
    if (!axis.logarithmic && std::abs(value) < 1e-14 * std::abs(to - from)) value = 0;
    axis.values.emplace_back(axis_number(fmt::format("{:.12g}", value)).value_or(HUGE_VAL));
  }
}

void fill_list(std::string_view values, SweepAxis& axis) {
  if (values.starts_with('[') && values.ends_with(']'))
    values = values.substr(1, values.size() - 2);
  for (const std::string_view part : parts_between(values, ',')) {
    const std::optional<double> number = axis_number(part);
    axis.values.push_back(number ? Cell(*number) : Cell(std::string(part)));
  }
}

}  // namespace

SweepAxis parse_sweep_axis(std::string_view text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos) refuse_axis(text, "write KEY=FROM:TO:COUNT or KEY=A,B,C");
  SweepAxis axis{std::string(trimmed(text.substr(0, equals)))};
  const std::string_view values = trimmed(text.substr(equals + 1));
  if (values.find(':') == std::string_view::npos) {
    fill_list(values, axis);
  } else {
    fill_range(text, parts_between(values, ':'), axis);
  }
  if (std::set(axis.values.begin(), axis.values.end()).size() < axis.values.size()) {
    refuse_axis(text, "a value comes twice; give each once");
  }
  return axis;
}

}  // namespace laserchorus
