#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace laserchorus {

/// A power spectral density, by Welch's method with Hann windows that overlap by half.
struct Spectrum {
  double first_ghz = 0;
  double bin_ghz = 0;
  std::vector<double> per_ghz;

  double frequency_ghz(std::size_t bin) const {
    return first_ghz + static_cast<double>(bin) * bin_ghz;
  }
  /// Between bins, by the shape of the peak. It is 0 if there is no power.
  double peak_ghz() const;
};

/// Of the intensity's fluctuations over its mean, from 0 to half the sampling rate. It integrates
/// to their variance. The traces here need at least kFewestSpectrumSamples.
Spectrum rf_spectrum(std::span<const double> intensity, double sample_ns, double resolution_ghz);

/// Of the field, about the frame's frequency. It integrates to the mean photon number.
Spectrum optical_spectrum(std::span<const double> intensity, std::span<const double> phase_rad,
                          double sample_ns, double resolution_ghz);

inline constexpr std::size_t kFewestSpectrumSamples = 16;

/// The frequency below which 80% of an RF spectrum's power lies.
double chaos_bandwidth_ghz(const Spectrum& rf);

/// The joint width of the strongest bins that hold 80% of it, which is small for a few lines.
double effective_bandwidth_ghz(const Spectrum& rf);

}  // namespace laserchorus
