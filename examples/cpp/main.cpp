#include <cstdio>
#include <laserchorus/laserchorus.hpp>

namespace lc = laserchorus;

namespace {

lc::Settings two_coupled_lasers() {
  lc::Settings settings;
  settings.set("network.adjacency", lc::NumberRows{{0, 1}, {1, 0}});
  settings.set("network.injection_per_ns", 20.0);
  settings.set("network.delay_ns", 1.5);
  return settings;
}

void print_last_amplitudes(const lc::Settings& settings) {
  const lc::Scenario scenario = lc::scenario_from(settings);
  const std::vector<double> drive = {0.2, 0.0, -0.2, 0.0};  // Two rows of two lasers.
  const std::vector<double> traces = lc::simulate(scenario, drive);
  const std::size_t last = scenario.detector.samples - 1;
  std::printf("Amplitudes at %g ns: %.1f and %.1f\n", scenario.detector.time_ns(last),
              traces[2 * last], traces[2 * last + 1]);
}

void print_steady_states(const lc::Settings& settings) {
  const lc::Analysis analysis{.kind = lc::AnalysisKind::steady};
  const std::vector<lc::Findings> findings = lc::analyze(analysis, {&settings, 1});
  std::fputs(lc::to_text(findings.front()).c_str(), stdout);
}

void print_recognition_rates() {
  const lc::Settings settings = lc::preset_settings("paper");
  const lc::LabelledImages digits = lc::take_per_class(lc::built_in_sample().training, 10);
  for (const lc::Control control : {lc::Control::none, lc::Control::pixels}) {
    const auto recogniser = lc::Recogniser::enroll(settings, digits, {}, control);
    const lc::Confusion confusion = lc::evaluate(recogniser, digits, {.strength = 0.3});
    std::printf("Closed set, %s: %.1f%%\n", std::string(lc::name_of(control)).c_str(),
                confusion.overall().percent());
  }
}

}  // namespace

int main() try {
  const lc::Settings settings = two_coupled_lasers();
  print_last_amplitudes(settings);
  print_steady_states(settings);
  print_recognition_rates();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
