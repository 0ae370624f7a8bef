// Times the `paper` preset's runs on a GPU and on one core, and compares their recognition rates.

#include <fmt/core.h>

#include <chrono>

#include "laserchorus/engine/gpu/card.hpp"
#include "laserchorus/engine/parallel.hpp"
#include "laserchorus/io/data_set.hpp"
#include "laserchorus/recognition/evaluation.hpp"
#include "laserchorus/settings/presets.hpp"

namespace laserchorus {
namespace {

struct Timing {
  Rate rate;
  double seconds, kernel_seconds;
};

/// With one thread no two kernels overlap, so their times add up.
Timing time_on(const char* device, std::size_t threads, std::size_t draws) {
  const ThreadLimit limit(threads);
  Settings settings = preset_settings("paper");
  settings.set("run.device", device);
  const LabelledImages references = built_in_sample().training;
  const Recogniser recogniser = Recogniser::enroll(settings, references);
  const double kernel_before = cuda_kernel_seconds();
  const auto began = std::chrono::steady_clock::now();
  const Rate rate = evaluate(recogniser, references, {.strength = 0.9}, draws).overall();
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - began;
  const auto images = static_cast<double>(rate.trials);
  return {rate, took.count() / images, (cuda_kernel_seconds() - kernel_before) / images};
}

int compare_devices() {
  const Timing card = time_on("cuda", 1, 100);
  const Timing whole = time_on("cuda", 0, 400);
  const Timing core = time_on("cpu", 1, 10);
  const auto [low, high] = core.rate.interval_percent();
  fmt::print("paper, closed set, noise 0.9: {:.2f}% on the GPU, {:.2f} to {:.2f}% on the CPU\n",
             whole.rate.percent(), low, high);
  fmt::print(
      "for each image: {:.3g} us on one core, {:.3g} us of kernel ({:.0f}x), {:.3g} us end "
      "to end ({:.0f}x)\n",
      1e6 * core.seconds, 1e6 * card.kernel_seconds, core.seconds / card.kernel_seconds,
      1e6 * whole.seconds, core.seconds / whole.seconds);
  return whole.rate.percent() >= low && whole.rate.percent() <= high ? 0 : 1;
}

}  // namespace
}  // namespace laserchorus

int main() {
  try {
    return laserchorus::compare_devices();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
