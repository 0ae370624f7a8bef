#pragma once

#include <string_view>

#include "laserchorus/experiments/paper_study.hpp"
#include "laserchorus/io/table.hpp"

namespace laserchorus {

/// The name of the paper's own figures, where they stand among the readings.
inline constexpr std::string_view kPublishedFloor = "published floor";

/// Every rate, a row for each digit and one for them all.
Table all_rates(const Measurements& measurements);

/// One reading's closed-set rates: a row for each injection and noise, a column for each digit.
Table rates_by_digit(const Measurements& measurements, std::string_view reading);

/// Fig. 6: the same in tidy form, with intervals.
Table rates_against_noise(const Measurements& measurements, std::string_view reading);

/// The worst digit of `paper`, `paper-tuned` and the controls, beside the published floors.
Table worst_digit_against_noise(const Measurements& measurements);

/// Fig. 7: digit 0 against injection, beside the published floors.
Table digit_zero_against_injection(const Measurements& measurements);

/// Each reading and control in a row: closed set at three noise levels, and held out.
Table readings_compared(const Measurements& measurements);

/// Such as "97.5 (95.5–98.6)".
std::string with_interval(double value, std::pair<double, double> interval);

}  // namespace laserchorus
