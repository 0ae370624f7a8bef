// The solver that a careful user would write for one long run: the Numba peer's RK4 at 2 ps, in
// scalar single precision. Prints the seconds that it takes for the given number of ns.

#include <fmt/core.h>

#include <array>
#include <chrono>
#include <cmath>
#include <random>
#include <vector>

#include "laserchorus/model/scenario.hpp"
#include "laserchorus/settings/presets.hpp"

namespace {

constexpr int kLasers = 8;
constexpr int kStepsInRow = 50;
constexpr int kStepsInDelay = 450;
constexpr float kStepNs = 0.002F;

struct Field {
  float x, y;
};
struct State {
  float x, y, n;
};
struct Emitted {
  Field middle, end;
};

State slope(State at, State along, float by, Field injected) {
  const float x = at.x + by * along.x;
  const float y = at.y + by * along.y;
  const float n = at.n + by * along.n;
  const float photons = x * x + y * y;
  const float gain = 1.5e-5F * (n - 1.5e8F) / (1 + 5e-7F * photons);
  const float net = 0.5F * (gain - 500);
  return {net * (x - 5 * y) + injected.x, net * (y + 5 * x) + injected.y,
          1.378125e8F - 0.5F * n - gain * photons};
}

Emitted step(State& state, Field link, Field start, const Emitted& heard) {
  const auto through = [&](Field light) {
    return Field{link.x * light.x - link.y * light.y, link.x * light.y + link.y * light.x};
  };
  const State k1 = slope(state, {}, 0, through(start));
  const State k2 = slope(state, k1, kStepNs / 2, through(heard.middle));
  const State k3 = slope(state, k2, kStepNs / 2, through(heard.middle));
  const State k4 = slope(state, k3, kStepNs, through(heard.end));
  const State old = state;
  state.x += kStepNs / 6 * (k1.x + 2 * (k2.x + k3.x) + k4.x);
  state.y += kStepNs / 6 * (k1.y + 2 * (k2.y + k3.y) + k4.y);
  state.n += kStepNs / 6 * (k1.n + 2 * (k2.n + k3.n) + k4.n);
  return {{(old.x + state.x) / 2 + kStepNs / 8 * (k1.x - k4.x),
           (old.y + state.y) / 2 + kStepNs / 8 * (k1.y - k4.y)},
          {state.x, state.y}};
}

}  // namespace

int main(int argc, char** argv) {
  const long steps = std::lround((argc > 1 ? std::stod(argv[1]) : 1e4) / kStepNs);
  const auto links =
      laserchorus::scenario_from(laserchorus::preset_settings("paper")).network.links;
  const Field prepared{301.295F, 0};
  std::vector<std::array<Emitted, kLasers>> history(kStepsInDelay);
  for (auto& slot : history) slot.fill({prepared, prepared});
  std::array<State, kLasers> states;
  states.fill({prepared.x, 0, 1.848463e8F});
  std::array<Field, kLasers> starts{};
  for (const auto& link : links) starts[link.to].x += prepared.x;
  std::array<float, kLasers> weights{};
  std::minstd_rand random;
  std::vector<float> trace;

  const auto began = std::chrono::steady_clock::now();
  for (long i = 0; i < steps; ++i) {
    if (i % kStepsInRow == 0) {
      for (float& weight : weights) weight = 1 + std::generate_canonical<float, 24>(random);
      weights.back() = 1;
    }
    auto& slot = history[i % kStepsInDelay];
    std::array<Emitted, kLasers> heard{};
    for (const auto& link : links) {
      heard[link.to].middle.x += slot[link.from].middle.x;
      heard[link.to].middle.y += slot[link.from].middle.y;
      heard[link.to].end.x += slot[link.from].end.x;
      heard[link.to].end.y += slot[link.from].end.y;
    }
    for (int j = 0; j < kLasers; ++j) {
      slot[j] = step(states[j], {3.2381F * weights[j], -5.8656F * weights[j]}, starts[j], heard[j]);
      starts[j] = heard[j].end;
    }
    if (i % 5 == 4)
      trace.push_back(std::sqrt(states[7].x * states[7].x + states[7].y * states[7].y));
  }
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - began;
  fmt::print("{}\n", took.count());
  return std::isfinite(trace.back()) ? 0 : 1;
}
