#include "laserchorus/analysis/fourier.hpp"

#include <kissfft/kissfft.hh>

namespace laserchorus {

// The runs of a sweep all ask for the same length, whose sines cost as much as a transform.
Fourier::Fourier(std::size_t length) {
  constexpr std::size_t kLongestKept = 1 << 18;
  thread_local std::pair<std::size_t, std::shared_ptr<const kissfft<double>>> last;
  plan_ = last.first == length ? last.second : std::make_shared<kissfft<double>>(length, false);
  if (length <= kLongestKept) last = {length, plan_};
}

ComplexSeries Fourier::operator()(std::span<const std::complex<double>> series) const {
  ComplexSeries transform(series.size());
  plan_->transform(series.data(), transform.data());
  return transform;
}

}  // namespace laserchorus
