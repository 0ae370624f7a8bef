#pragma once

#include <array>
#include <string_view>
#include <utility>

namespace laserchorus {

/// What section 3 of Zhong et al. 2023 reports at one injection strength.
struct PublishedRates {
  double injection_per_ns;
  double perfect_up_to_noise;  ///< Every digit is at 100% up to this ε.
  double floor_at_medium_noise;
  double floor_at_strong_noise;
  /// The digits that are still at 100% one and two tenths of ε later.
  std::array<std::string_view, 2> perfect_later;
};

inline constexpr double kUsualInjection = 6.7;
inline constexpr double kMildNoise = 0.3;
inline constexpr double kMediumNoise = 0.6;
inline constexpr double kStrongNoise = 0.9;

inline constexpr std::array<PublishedRates, 4> kPublishedRates = {{
    {2.7, 0.4, 97, 88, {"1235678", "378"}},
    {6.7, 0.3, 96, 86, {"123679", "137"}},
    {9.4, 0.3, 94, 85, {"126789", "78"}},
    {12.1, 0.2, 93, 81, {"1478", "8"}},
}};

/// The lowest rate of digit 0 that it reports, for injection from 1.5 /ns up to a limit.
struct PublishedDigitZero {
  double noise;
  double up_to_injection_per_ns;
  double floor;
};

inline constexpr std::array<PublishedDigitZero, 5> kPublishedDigitZero = {
    {{0.2, 15, 100}, {0.4, 15, 97}, {0.6, 15, 93}, {0.8, 11, 91.4}, {0.8, 15, 84}}};

/// By how many points digit 0 changes from 1.5 to 15 /ns, at each ε.
inline constexpr std::array<std::pair<double, double>, 3> kPublishedDigitZeroChanges = {
    {{0.4, -3}, {0.6, -3.5}, {0.8, -9.2}}};

}  // namespace laserchorus
