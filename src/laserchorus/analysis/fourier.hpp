#pragma once

#include <complex>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

template <typename Scalar>
class kissfft;

namespace laserchorus {

using ComplexSeries = std::vector<std::complex<double>>;

/// The discrete Fourier transform of one length, with exp(-i...) and no scaling.
class Fourier {
 public:
  explicit Fourier(std::size_t length);

  ComplexSeries operator()(std::span<const std::complex<double>> series) const;

 private:
  std::shared_ptr<const kissfft<double>> plan_;
};

}  // namespace laserchorus
