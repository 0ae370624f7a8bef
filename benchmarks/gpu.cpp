// Times the `paper` preset's runs on a GPU and on one core, and compares their recognition rates.
// Given a network's file, it prints instead the runs of workload.py in a second of kernel time.

#include <fmt/core.h>

#include <chrono>
#include <random>

#include "laserchorus/engine/gpu/card.hpp"
#include "laserchorus/engine/parallel.hpp"
#include "laserchorus/engine/simulate.hpp"
#include "laserchorus/io/data_set.hpp"
#include "laserchorus/io/input_file.hpp"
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

int time_workload(const char* network) {
  constexpr std::size_t kRuns = 1 << 16;
  Settings settings;
  settings.apply_toml(read_text(network), network);
  for (const char* assignment : {"run.device=cuda", "run.tolerance=1", "run.duration_ns=11.2",
                                 "drive.hold_ns=0.1", "detector.lasers=8"}) {
    settings.apply_assignment(assignment);
  }
  std::vector<double> drives(kRuns * 112 * 8);
  std::minstd_rand random;
  for (std::size_t i = 0; i < drives.size(); ++i) {
    if (i % 8 < 7) drives[i] = std::generate_canonical<double, 24>(random);
  }
  const ThreadLimit limit(1);
  simulate(scenario_from(settings), drives, kRuns);
  fmt::print("{}\n", kRuns / cuda_kernel_seconds());
  return 0;
}

}  // namespace
}  // namespace laserchorus

int main(int count, char** arguments) {
  try {
    return count > 1 ? laserchorus::time_workload(arguments[1]) : laserchorus::compare_devices();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
