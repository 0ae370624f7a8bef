#include "laserchorus/recognition/evaluation.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>

#include "laserchorus/engine/parallel.hpp"

namespace laserchorus {

double Rate::percent() const {
  return 100 * static_cast<double>(correct) / static_cast<double>(trials);
}

std::pair<double, double> Rate::interval_percent() const {
  constexpr double kZ = 1.959963984540054;
  const auto n = static_cast<double>(trials);
  const auto hits = static_cast<double>(correct);
  const double centre = hits + kZ * kZ / 2;
  const double reach = kZ * std::sqrt(hits * (n - hits) / n + kZ * kZ / 4);
  const double scale = 100 / (n + kZ * kZ);
  return {correct == 0 ? 0 : (centre - reach) * scale,
          correct == trials ? 100 : (centre + reach) * scale};
}

Confusion& Confusion::operator+=(const Confusion& other) {
  for (std::size_t truth = 0; truth < classes(); ++truth) {
    for (const auto& [label, count] : other.rows_[truth]) rows_[truth][label] += count;
  }
  return *this;
}

std::size_t Confusion::count(std::size_t truth, std::size_t label) const {
  const auto found = rows_[truth].find(label);
  return found == rows_[truth].end() ? 0 : found->second;
}

Rate Confusion::of_class(std::size_t truth) const {
  Rate rate{.correct = count(truth, truth)};
  for (const auto& [label, count] : rows_[truth]) rate.trials += count;
  return rate;
}

Rate Confusion::overall() const {
  Rate total;
  for (std::size_t truth = 0; truth < classes(); ++truth) {
    const Rate rate = of_class(truth);
    total.correct += rate.correct;
    total.trials += rate.trials;
  }
  return total;
}

Rate Confusion::worst() const {
  Rate lowest;
  for (std::size_t truth = 0; truth < classes(); ++truth) {
    const Rate rate = of_class(truth);
    if (rate.trials > 0 && (lowest.trials == 0 || rate.percent() < lowest.percent())) lowest = rate;
  }
  return lowest;
}

Confusion evaluate(const Recogniser& recogniser, const LabelledImages& tests,
                   const ImageNoise& noise, std::size_t draws, const Progress& progress) {
  const Images& images = tests.images;
  recogniser.check_size(images);
  const std::vector<std::uint32_t> truths = class_indices(tests.labels, recogniser.classes());
  Confusion confusion(recogniser.classes().size());
  std::mutex tally;
  const auto try_slice = [&](std::size_t begin, std::size_t end, const Progress& part) {
    Images noisy{images.height, images.width, std::vector<float>((end - begin) * images.area())};
    for (std::size_t trial = begin; trial < end; ++trial) {
      std::ranges::copy(images[trial / draws], noisy[trial - begin].begin());
      add_noise(noisy[trial - begin], noise, trial % draws);
    }
    const std::vector<Match> matches = recogniser.recognize(noisy, part);
    const std::scoped_lock lock(tally);
    for (std::size_t trial = begin; trial < end; ++trial) {
      confusion.add(truths.at(trial / draws), matches[trial - begin].best);
    }
  };
  parallel_slices(images.count() * draws, recogniser.meter().slice_size(), try_slice, progress);
  return confusion;
}

}  // namespace laserchorus
