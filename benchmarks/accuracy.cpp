// How the error of random networks compares with the tolerance that was asked for.

#include <fmt/core.h>

#include <algorithm>

#include "laserchorus/engine/simulate.hpp"
#include "support/random_network.hpp"

namespace laserchorus {
namespace {

constexpr double kNudge = 1e-9;

/// The samples until a perturbation has grown 1,000-fold, at a tolerance far below any tested.
std::vector<double> truth_of(DrivenScenario given) {
  given.scenario.solver.tolerance = 1e-11;
  std::vector<double> truth = simulate(given.scenario, given.drive);
  double turn = 1;
  for (Laser& laser : given.scenario.network.lasers) {
    laser.start_phase_rad += kNudge * std::sin(turn *= 3);
    laser.current_factor *= 1 + kNudge / 10 * std::cos(turn);
  }
  const std::vector<double> nudged = simulate(given.scenario, given.drive);
  const std::size_t lasers = given.scenario.network.lasers.size();
  std::size_t kept = lasers;
  while (kept < truth.size() &&
         relative_error(std::span(nudged).subspan(kept, lasers),
                        std::span(truth).subspan(kept, lasers)) < 1000 * kNudge) {
    kept += lasers;
  }
  truth.resize(kept);
  return truth;
}

/// As a recogniser shows a row: held, and read before the light has passed two links.
void make_brief(DrivenScenario& given) {
  auto& [network, modulator, detector, solver] = given.scenario;
  double end_ns = 1.5;
  for (const Link& link : network.links) end_ns = std::min(end_ns, 2 * link.delay_ns);
  detector.samples = static_cast<std::size_t>(end_ns / detector.sample_ns);
  modulator.hold_ns = HUGE_VAL;
  given.drive.resize(network.lasers.size());
}

void report(const char* name, bool brief, std::size_t networks) {
  constexpr double kTolerances[] = {1e-2, 1e-3, 1e-5, 1e-8};
  std::vector<std::vector<double>> errors(std::size(kTolerances));
  for (std::size_t index = 0; index < networks; ++index) {
    // The step rule was fitted on seeds below these.
    DrivenScenario given = random_network(10'000 + index, 3);
    if (brief) make_brief(given);
    const std::vector<double> truth = truth_of(given);
    for (std::size_t i = 0; i < errors.size(); ++i) {
      given.scenario.solver.tolerance = kTolerances[i];
      errors[i].push_back(relative_error(simulate(given.scenario, given.drive), truth));
    }
  }
  for (std::size_t i = 0; i < errors.size(); ++i) {
    std::vector<double>& sorted = errors[i];
    std::ranges::sort(sorted);
    const auto within = std::ranges::upper_bound(sorted, kTolerances[i]) - sorted.begin();
    fmt::print("| {} | {:.0e} | {:.1f}% | {:.0e} | {:.0e} |\n", name, kTolerances[i],
               100 * static_cast<double>(within) / static_cast<double>(networks),
               sorted[networks / 2], sorted.back());
  }
}

}  // namespace
}  // namespace laserchorus

int main(int argc, char** argv) {
  const std::size_t networks = argc > 1 ? std::stoul(argv[1]) : 1000;
  fmt::print("| Runs | Tolerance | Within it | Median error | Worst |\n|---|---|---|---|---|\n");
  laserchorus::report("3 ns", false, networks);
  laserchorus::report("Brief", true, networks);
}
