#include "laserchorus/experiments/paper_rates.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "laserchorus/experiments/paper_claims.hpp"

namespace laserchorus {
namespace {

/// A table whose rows end with a rate, its interval and its number of trials.
Table table_of_rates(std::vector<std::string> keys) {
  keys.insert(keys.end(), {"rate_percent", "low_percent", "high_percent", "trials"});
  return {std::move(keys), {}};
}

void add_rate(Table& table, std::vector<Cell> keys, const Rate& rate) {
  const auto [low, high] = rate.interval_percent();
  keys.insert(keys.end(), {rate.percent(), low, high, std::int64_t(rate.trials)});
  table.rows.push_back(std::move(keys));
}

void add_floor(Table& table, double injection, double noise, double floor) {
  table.rows.push_back(
      {std::string(kPublishedFloor), injection, noise, floor, floor, floor, std::int64_t{400}});
}

/// Ties go to even, as they do where a rate is printed as text.
double to_tenths(const Rate& rate) {
  return std::nearbyint(10 * rate.percent()) / 10;
}

std::string mean_and_worst(const Confusion& confusion) {
  return fmt::format("{:.1f} / {:.1f} [{}]", confusion.overall().percent(),
                     confusion.worst().percent(), confusion.worst().trials);
}

bool is_closed_set_of(const Measurement& one, std::string_view reading) {
  return one.protocol == Protocol::closed_set && one.reading == reading;
}

}  // namespace

std::string with_interval(double value, std::pair<double, double> interval) {
  return fmt::format("{:.1f} ({:.1f}{}{:.1f})", value, interval.first,
                     interval.first < 0 ? " to " : "–", interval.second);
}

Table all_rates(const Measurements& measurements) {
  Table table =
      table_of_rates({"reading", "injection_per_ns", "references", "protocol", "noise", "digit"});
  for (const Measurement& one : measurements) {
    const auto add = [&](const std::string& digit, const Rate& rate) {
      add_rate(table,
               {std::string(one.reading), one.injection_per_ns, std::int64_t(one.references),
                one.protocol == Protocol::held_out ? "held out" : "closed set", one.noise, digit},
               rate);
    };
    for (std::size_t digit = 0; digit < one.confusion.classes(); ++digit) {
      const Rate rate = one.confusion.of_class(digit);
      if (rate.trials > 0) add(std::to_string(digit), rate);
    }
    if (one.protocol != Protocol::digit_zero) add("all", one.confusion.overall());
  }
  return table;
}

Table rates_by_digit(const Measurements& measurements, std::string_view reading) {
  Table table{{"k (/ns)", "eps", "0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "mean"}, {}};
  for (const Measurement& one : measurements) {
    if (!is_closed_set_of(one, reading)) continue;
    std::vector<Cell> row = {one.injection_per_ns, one.noise};
    for (std::size_t digit = 0; digit < one.confusion.classes(); ++digit) {
      row.emplace_back(to_tenths(one.confusion.of_class(digit)));
    }
    row.emplace_back(to_tenths(one.confusion.overall()));
    table.rows.push_back(std::move(row));
  }
  return table;
}

Table rates_against_noise(const Measurements& measurements, std::string_view reading) {
  Table table = table_of_rates({"injection_per_ns", "noise", "digit"});
  for (const Measurement& one : measurements) {
    if (!is_closed_set_of(one, reading)) continue;
    for (std::size_t digit = 0; digit < one.confusion.classes(); ++digit) {
      add_rate(table, {one.injection_per_ns, one.noise, std::int64_t(digit)},
               one.confusion.of_class(digit));
    }
  }
  return table;
}

Table worst_digit_against_noise(const Measurements& measurements) {
  Table table = table_of_rates({"reading", "injection_per_ns", "noise"});
  for (const PublishedRates& published : kPublishedRates) {
    const double injection = published.injection_per_ns;
    for (const Measurement& one : measurements) {
      const bool control = one.reading == kRowSums || one.reading == kPixels;
      const bool shown = (one.reading == kPaper || one.reading == kPaperTuned) &&
                         one.injection_per_ns == injection;
      if (one.protocol != Protocol::closed_set || !(control || shown)) continue;
      add_rate(table, {std::string(one.reading), injection, one.noise}, one.confusion.worst());
    }
    // Each floor holds up to a noise level, so together they make steps.
    add_floor(table, injection, 0.1, 100);
    add_floor(table, injection, published.perfect_up_to_noise, 100);
    add_floor(table, injection, published.perfect_up_to_noise, published.floor_at_medium_noise);
    add_floor(table, injection, kMediumNoise, published.floor_at_medium_noise);
    add_floor(table, injection, kMediumNoise, published.floor_at_strong_noise);
    add_floor(table, injection, kStrongNoise, published.floor_at_strong_noise);
  }
  return table;
}

Table digit_zero_against_injection(const Measurements& measurements) {
  Table table = table_of_rates({"reading", "injection_per_ns", "noise"});
  for (const Measurement& one : measurements) {
    if (one.protocol != Protocol::digit_zero) continue;
    add_rate(table, {std::string(one.reading), one.injection_per_ns, one.noise},
             one.confusion.of_class(0));
  }
  PublishedDigitZero before{};
  for (const PublishedDigitZero& published : kPublishedDigitZero) {
    const double from = before.noise == published.noise ? before.up_to_injection_per_ns : 1.5;
    add_floor(table, from, published.noise, published.floor);
    add_floor(table, published.up_to_injection_per_ns, published.noise, published.floor);
    before = published;
  }
  return table;
}

Table readings_compared(const Measurements& measurements) {
  Table table{{"reading", "k", "refs", "eps 0.3", "eps 0.6", "eps 0.9", "held out"}, {}};
  for (const Measurement& held_out : measurements) {
    if (held_out.protocol != Protocol::held_out) continue;
    const double injection = held_out.injection_per_ns;
    std::vector<Cell> row = {std::string(held_out.reading),
                             injection == 0 ? "" : fmt::format("{}", injection),
                             std::int64_t(held_out.references)};
    for (const double noise : {kMildNoise, kMediumNoise, kStrongNoise}) {
      const auto found = std::ranges::find_if(measurements, [&](const Measurement& one) {
        return is_closed_set_of(one, held_out.reading) && one.injection_per_ns == injection &&
               one.noise == noise;
      });
      row.emplace_back(found == measurements.end() ? "not run" : mean_and_worst(found->confusion));
    }
    const Rate rate = held_out.confusion.overall();
    row.emplace_back(fmt::format("{} [{}]", with_interval(rate.percent(), rate.interval_percent()),
                                 held_out.confusion.worst().trials));
    table.rows.push_back(std::move(row));
  }
  return table;
}

}  // namespace laserchorus
