#include "laserchorus/analysis/spectrum.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>

#include "laserchorus/analysis/fourier.hpp"
#include "laserchorus/analysis/traces.hpp"

namespace laserchorus {
namespace {

constexpr double kBandwidthShare = 0.8;

std::size_t segment_length(std::size_t samples, double sample_ns, double resolution_ghz) {
  const auto wanted = static_cast<std::size_t>(std::ceil(1 / (sample_ns * resolution_ghz)));
  return std::min(std::bit_ceil(std::max(wanted, kFewestSpectrumSamples)), std::bit_floor(samples));
}

/// Both sides of the spectrum, in the transform's order.
Spectrum welch(const ComplexSeries& series, double sample_ns, double resolution_ghz) {
  const std::size_t length = segment_length(series.size(), sample_ns, resolution_ghz);
  const auto size = static_cast<double>(length);
  std::vector<double> window(length);
  for (std::size_t i = 0; i < length; ++i) {
    window[i] = (1 - std::cos(2 * std::numbers::pi * static_cast<double>(i) / size)) / 2;
  }
  const Fourier fourier(length);
  Spectrum spectrum{0, 1 / (size * sample_ns), std::vector<double>(length)};
  ComplexSeries segment(length);
  double segments = 0;
  for (std::size_t first = 0; first + length <= series.size(); first += length / 2, ++segments) {
    for (std::size_t i = 0; i < length; ++i) segment[i] = window[i] * series[first + i];
    const ComplexSeries transform = fourier(segment);
    for (std::size_t i = 0; i < length; ++i) spectrum.per_ghz[i] += std::norm(transform[i]);
  }
  constexpr double kMeanSquareOfWindow = 3.0 / 8;
  const double scale = sample_ns / (segments * size * kMeanSquareOfWindow);
  for (double& density : spectrum.per_ghz) density *= scale;
  return spectrum;
}

/// How many of the bins, in this order, hold the bandwidth's share of the power.
double bins_holding_share(std::span<const double> bins) {
  double wanted = kBandwidthShare * std::accumulate(bins.begin(), bins.end(), 0.0);
  for (std::size_t i = 0; i < bins.size() && wanted > 0; ++i) {
    if (bins[i] >= wanted) return static_cast<double>(i) + wanted / bins[i];
    wanted -= bins[i];
  }
  return 0;
}

}  // namespace

double Spectrum::peak_ghz() const {
  const std::size_t bin = std::ranges::max_element(per_ghz) - per_ghz.begin();
  if (per_ghz[bin] == 0) return 0;
  if (bin == 0 || bin + 1 == per_ghz.size()) return frequency_ghz(bin);
  // Exact for one line under a Hann window.
  const double below = std::sqrt(per_ghz[bin - 1]);
  const double above = std::sqrt(per_ghz[bin + 1]);
  return frequency_ghz(bin) +
         bin_ghz * 2 * (above - below) / (below + 2 * std::sqrt(per_ghz[bin]) + above);
}

Spectrum rf_spectrum(std::span<const double> intensity, double sample_ns, double resolution_ghz) {
  const Moments moments = moments_of(intensity);
  ComplexSeries relative(intensity.size());
  if (!moments.is_steady()) {
    std::ranges::transform(intensity, relative.begin(),
                           [&](double value) { return value / moments.mean - 1; });
  }
  Spectrum spectrum = welch(relative, sample_ns, resolution_ghz);
  spectrum.per_ghz.resize(spectrum.per_ghz.size() / 2 + 1);
  for (std::size_t i = 1; i + 1 < spectrum.per_ghz.size(); ++i) spectrum.per_ghz[i] *= 2;
  return spectrum;
}

Spectrum optical_spectrum(std::span<const double> intensity, std::span<const double> phase_rad,
                          double sample_ns, double resolution_ghz) {
  ComplexSeries field(intensity.size());
  std::ranges::transform(intensity, phase_rad, field.begin(), [](double photons, double phase) {
    return std::polar(std::sqrt(photons), phase);
  });
  Spectrum spectrum = welch(field, sample_ns, resolution_ghz);
  std::ranges::rotate(spectrum.per_ghz,
                      spectrum.per_ghz.begin() + std::ssize(spectrum.per_ghz) / 2);
  spectrum.first_ghz = -1 / (2 * sample_ns);
  return spectrum;
}

double chaos_bandwidth_ghz(const Spectrum& rf) {
  return std::max(0.0, bins_holding_share(rf.per_ghz) - 0.5) * rf.bin_ghz;
}

double effective_bandwidth_ghz(const Spectrum& rf) {
  std::vector<double> strongest_first = rf.per_ghz;
  std::ranges::sort(strongest_first, std::greater{});
  return bins_holding_share(strongest_first) * rf.bin_ghz;
}

}  // namespace laserchorus
