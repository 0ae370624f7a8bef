// The analyses that need no whole trace.

#include "laserchorus/experiments/analyses.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "laserchorus/analysis/consistency.hpp"
#include "laserchorus/engine/lyapunov.hpp"
#include "laserchorus/error.hpp"
#include "laserchorus/recognition/control.hpp"
#include "laserchorus/recognition/evaluation.hpp"

namespace laserchorus {
namespace {

// A photon of 1550 nm in each ns.
constexpr double kMwPerPhotonRate = 6.62607015e-34 * 299792458 / 1550e-9 * 1e12;

Cell flag_cell(bool value) {
  return std::int64_t{value ? 1 : 0};
}

double power_mw(const Laser& laser) {
  return std::norm(solitary_state(laser).field) * laser.loss_per_ns() * kMwPerPhotonRate;
}

void add_light_curve(Laser laser, std::int64_t number, Table& curve) {
  const double top = std::max(2.0, laser.current_factor);
  for (const double factor : {0.0, 1.0, top}) {
    laser.current_factor = factor;
    curve.rows.push_back({number, factor * laser.threshold_ma(), power_mw(laser)});
  }
}

std::size_t exponents_wanted(const Settings& settings) {
  const std::size_t stated = settings.integer("analysis.exponents");
  if (stated > 0) return stated;
  return settings.laser_count() == 1 ? 3 : 1;
}

void tabulate_exponents(const std::vector<Exponent>& exponents, std::size_t wanted,
                        Findings& findings) {
  const AttractorDimension dimension = kaplan_yorke_dimension(exponents);
  std::int64_t rank = 0;
  for (const auto& [per_ns, uncertainty_per_ns] : exponents) {
    findings.summary.rows.push_back(
        {++rank, per_ns, uncertainty_per_ns, dimension.value, flag_cell(dimension.is_lower_bound)});
  }
  if (exponents.size() < wanted) {
    findings.notes.emplace_back(
        "There are no more exponents, or none that rounding leaves visible.");
  } else if (dimension.is_lower_bound) {
    findings.notes.emplace_back(
        "The Kaplan-Yorke dimension is a lower bound; raise analysis.exponents to find more.");
  }
  findings.notes.emplace_back(
      "Turning all optical phases together gives an exponent of zero, so steady light has 0 as "
      "its\n"
      "largest. Without a drive, a shift in time gives a second zero once the intensity varies.");
}

void add_rates(const Settings& settings, const DataSet& data, Control control, Table& summary,
               const Progress& progress) {
  const LabelledImages references =
      take_per_class(data.training, settings.integer("analysis.references"));
  const Recogniser recogniser =
      Recogniser::enroll(settings, references, part_of(progress, 0, 0.2), control);
  const ImageNoise noise{.strength = settings.number("analysis.image_noise"),
                         .seed = settings.integer("run.seed")};
  const auto add = [&](const char* protocol, const Confusion& confusion) {
    const Rate rate = confusion.overall();
    const auto [low, high] = rate.interval_percent();
    summary.rows.push_back({protocol,
                            std::string(control == Control::none ? "lasers" : name_of(control)),
                            rate.percent(), low, high, confusion.worst().percent()});
  };
  add("closed set", evaluate(recogniser, references, noise, settings.integer("analysis.draws"),
                             part_of(progress, 0.2, 0.6)));
  add("held out", evaluate(recogniser, data.test, noise, 1, part_of(progress, 0.6, 1)));
}

}  // namespace

void find_steady_states(const Subjects& subjects) {
  for (std::size_t i = 0; i < subjects.runs.size(); ++i) {
    Findings& findings = subjects.findings[i];
    Table curve{{"laser", "current_ma", "power_mw"}};
    for (const std::size_t index : subjects.detector(i).lasers) {
      const Laser& laser = subjects.runs[i].scenario->network.lasers[index];
      const auto number = static_cast<std::int64_t>(index + 1);
      const LaserState state = solitary_state(laser);
      const std::complex<double> rate = solitary_eigenvalues_per_ns(laser).first;
      findings.summary.rows.push_back(
          {number, laser.threshold_ma(), laser.current_factor * laser.threshold_ma(),
           std::norm(state.field), power_mw(laser), state.carriers,
           std::abs(rate.imag()) / (2 * std::numbers::pi), 0 - rate.real()});
      add_light_curve(laser, number, curve);
    }
    findings.details = {{"light_curve", std::move(curve)}};
    findings.notes = {"The power is all the light that leaves the cavity, taken to be of 1550 nm."};
  }
}

void find_exponents(const Subjects& subjects) {
  std::vector<LyapunovTrial> trials(subjects.runs.size());
  for (std::size_t i = 0; i < trials.size(); ++i) {
    trials[i] = {subjects.runs[i], exponents_wanted(subjects.settings[i])};
  }
  const auto results = lyapunov_exponents(trials, subjects.progress);
  for (std::size_t i = 0; i < trials.size(); ++i) {
    tabulate_exponents(results[i], trials[i].exponents, subjects.findings[i]);
  }
}

void find_consistencies(const Subjects& subjects) {
  std::vector<ConsistencyTrial> trials(subjects.runs.size());
  for (std::size_t i = 0; i < trials.size(); ++i) {
    trials[i] = {subjects.runs[i], subjects.settings[i].integer("analysis.repeats"),
                 subjects.settings[i].number("analysis.window_ns")};
  }
  const std::vector<Consistency> results = measure_consistency(trials, subjects.progress);
  for (std::size_t i = 0; i < trials.size(); ++i) {
    Table curve{{"laser", "time_ns", "consistency"}};
    for (std::size_t j = 0; j < results[i].lasers.size(); ++j) {
      const auto& [values, horizon_ns, outlasts_run] = results[i].lasers[j];
      const double sum = std::accumulate(values.begin(), values.end(), 0.0);
      subjects.findings[i].summary.rows.push_back(
          {subjects.laser(i, j), horizon_ns, flag_cell(outlasts_run), std::ranges::max(values),
           sum / static_cast<double>(values.size())});
      for (std::size_t k = 0; k < values.size() && subjects.analysis.with_details; ++k) {
        curve.rows.push_back({subjects.laser(i, j), results[i].time_ns[k], values[k]});
      }
    }
    subjects.findings[i].details = {{"consistency", std::move(curve)}};
    subjects.findings[i].notes = {
        "The horizon is when the responses' correlation last falls below 0.5; 0 if it never gets "
        "there."};
  }
}

void find_recognition_rates(const Subjects& subjects) {
  if (!subjects.analysis.drive.empty()) {
    throw InputError("recognition takes its drives from the images; leave out --drive");
  }
  const auto data = subjects.analysis.data ? subjects.analysis.data
                                           : std::make_shared<const DataSet>(built_in_sample());
  const auto count = static_cast<double>(subjects.settings.size());
  for (std::size_t i = 0; i < subjects.settings.size(); ++i) {
    Settings settings = subjects.settings[i];
    if (!settings.is_set("decision.image_noise")) {
      settings.set("decision.image_noise", settings.number("analysis.image_noise"));
    }
    const auto done = static_cast<double>(i);
    Table& summary = subjects.findings[i].summary;
    add_rates(settings, *data, Control::none, summary,
              part_of(subjects.progress, done / count, (done + 1) / count));
    add_rates(settings, *data, Control::pixels, summary, {});
  }
}

}  // namespace laserchorus
