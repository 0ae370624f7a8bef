#include "laserchorus/analysis/correlation.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "laserchorus/analysis/fourier.hpp"
#include "laserchorus/engine/parallel.hpp"

namespace laserchorus {
namespace {

double dot(const std::vector<double>& a, const std::vector<double>& b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0);
}

/// The shortest of 4, 5 and 6 times a power of two that keeps the lags from wrapping round.
std::size_t padded_length(std::size_t least) {
  const std::size_t unit = std::max<std::size_t>(std::bit_floor(least) / 4, 1);
  const std::size_t units = (least - 1) / unit + 1;
  return (units == 7 ? 8 : units) * unit;
}

class Correlator {
 public:
  Correlator(const std::vector<double>& first, std::size_t most_lag)
      : samples_(std::ssize(first)),
        most_lag_(static_cast<std::ptrdiff_t>(most_lag)),
        length_(padded_length(first.size() + most_lag)),
        fourier_(length_),
        first_(transform_of(first)) {}

  // Both correlations are real, so one transform carries them as its two parts.
  void correlate(const std::vector<double>& trace, LagCorrelation& with_self,
                 LagCorrelation& with_first) const {
    ComplexSeries products = transform_of(trace);
    for (std::size_t i = 0; i < length_; ++i) {
      products[i] =
          std::norm(products[i]) + std::complex(0.0, 1.0) * first_[i] * std::conj(products[i]);
    }
    const ComplexSeries sums = fourier_(products);
    with_first.first_lag = -most_lag_;
    for (std::ptrdiff_t lag = -most_lag_; lag <= most_lag_; ++lag) {
      const double overlap =
          static_cast<double>(samples_ - std::abs(lag)) / static_cast<double>(samples_);
      const auto sum =
          sums[lag < 0 ? std::ssize(sums) + lag : lag] / (overlap * static_cast<double>(length_));
      with_first.values.push_back(coefficient(sum.imag()));
      if (lag >= 0) with_self.values.push_back(coefficient(sum.real()));
    }
  }

 private:
  // Rounding in one part of the transform leaks into the other, which may be exactly nothing.
  static double coefficient(double sum) {
    return std::abs(sum) < 1e-12 ? 0 : std::clamp(sum, -1.0, 1.0);
  }

  ComplexSeries transform_of(const std::vector<double>& trace) const {
    ComplexSeries padded(length_);
    std::ranges::copy(trace, padded.begin());
    return fourier_(padded);
  }

  std::ptrdiff_t samples_, most_lag_;
  std::size_t length_;
  Fourier fourier_;
  ComplexSeries first_;
};

std::vector<double> synchrony_of(const Traces& traces) {
  std::vector<double> sum(traces.front().size());
  for (const auto& trace : traces) std::ranges::transform(sum, trace, sum.begin(), std::plus{});
  std::vector<double> synchrony;
  for (const auto& trace : traces) {
    const auto others = static_cast<double>(traces.size() - 1);
    const double own = dot(trace, trace);
    synchrony.push_back(others == 0 ? own : (dot(trace, sum) - own) / others);
  }
  return synchrony;
}

}  // namespace

LagCorrelation::Peak LagCorrelation::strongest(std::ptrdiff_t least_lag) const {
  Peak peak;
  for (std::ptrdiff_t lag = std::max(least_lag, first_lag); lag - first_lag < std::ssize(values);
       ++lag) {
    const double value = values[lag - first_lag];
    if (std::abs(value) > std::abs(peak.value)) peak = {lag, value};
  }
  return peak;
}

Correlations correlate(Traces& traces, std::size_t most_lag) {
  for (std::vector<double>& trace : traces) standardise(trace);
  Correlations result{std::vector<LagCorrelation>(traces.size()),
                      std::vector<LagCorrelation>(traces.size()), synchrony_of(traces)};
  const Correlator correlator(traces.front(), most_lag);
  for (std::size_t j = 0; j < traces.size(); ++j) {
    correlator.correlate(traces[j], result.with_self[j], result.with_first[j]);
  }
  return result;
}

std::vector<double> synchronisation_matrix(const Traces& traces) {
  const std::size_t count = traces.size();
  std::vector<double> matrix(count * count);
  // A few rows at a time stay in the cache while the others pass by.
  constexpr std::size_t kRowsAtOnce = 4;
  parallel_slices(count, kRowsAtOnce, [&](std::size_t begin, std::size_t end, const Progress&) {
    for (std::size_t j = 0; j < end; ++j) {
      for (std::size_t i = std::max(begin, j); i < end; ++i) {
        matrix[i * count + j] = matrix[j * count + i] = dot(traces[i], traces[j]);
      }
    }
  });
  return matrix;
}

}  // namespace laserchorus
