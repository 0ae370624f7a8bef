#include "laserchorus/model/scenario.hpp"

#include <fmt/core.h>

#include <numeric>

#include "laserchorus/error.hpp"
#include "laserchorus/settings/declarations.hpp"

namespace laserchorus {
namespace {

constexpr std::pair<std::string_view, double Laser::*> kLaserFields[] = {
    {"laser.current_factor", &Laser::current_factor},
    {"laser.photon_lifetime_ps", &Laser::photon_lifetime_ps},
    {"laser.carrier_lifetime_ns", &Laser::carrier_lifetime_ns},
    {"laser.linewidth_enhancement", &Laser::linewidth_enhancement},
    {"laser.transparency_carriers", &Laser::transparency_carriers},
    {"laser.differential_gain_per_ns", &Laser::differential_gain_per_ns},
    {"laser.gain_saturation", &Laser::gain_saturation},
    {"laser.spontaneous_rate_per_ns", &Laser::spontaneous_rate_per_ns},
    {"laser.detuning_ghz", &Laser::detuning_ghz},
    {"laser.start_phase_rad", &Laser::start_phase_rad},
};

std::vector<Laser> lasers_from(const Settings& settings) {
  std::vector<Laser> lasers(settings.laser_count());
  for (const auto& [key, field] : kLaserFields) {
    const std::vector<double> values = settings.per_laser(key);
    for (std::size_t j = 0; j < lasers.size(); ++j) lasers[j].*field = values[j];
  }
  return lasers;
}

void check_square(const Settings& settings, std::string_view key, std::size_t lasers) {
  const auto* rows = std::get_if<NumberRows>(&settings.value(key));
  if (rows == nullptr || (rows->empty() && key == "network.adjacency")) return;
  if (rows->size() != lasers) {
    settings.refuse(key, fmt::format("has {} rows for {} lasers; give a row for each laser",
                                     rows->size(), lasers));
  }
  for (std::size_t m = 0; m < lasers; ++m) {
    if ((*rows)[m].size() == lasers) continue;
    settings.refuse(key,
                    fmt::format("has {} values in row {}; give every row {}, one for each laser",
                                (*rows)[m].size(), m + 1, lasers));
  }
}

double of_link(const SettingValue& value, std::size_t from, std::size_t to) {
  const auto* shared = std::get_if<double>(&value);
  return shared != nullptr ? *shared : std::get<NumberRows>(value)[from][to];
}

std::string too_short(const Link& link) {
  return fmt::format(
      "gives the link from laser {} to laser {} a delay of {:g} ns; the smallest "
      "delay is {:g} ns",
      link.from + 1, link.to + 1, link.delay_ns, kShortestDelayNs);
}

void check_listed_link(const Settings& settings, const std::vector<double>& row,
                       std::size_t lasers) {
  const auto is_laser = [&](double number) {
    return number >= 1 && number <= static_cast<double>(lasers) && number == std::floor(number);
  };
  if (row.size() >= 3 && row.size() <= 5 && is_laser(row[0]) && is_laser(row[1])) return;
  settings.refuse("network.links",
                  fmt::format("has a bad row {}; write [from, to, weight], then optionally "
                              "delay_ns and phase_rad, with lasers from 1 to {}",
                              &row - settings.rows("network.links").data() + 1, lasers));
}

std::vector<Link> links_from(const Settings& settings) {
  const std::size_t lasers = settings.laser_count();
  for (const char* key : {"network.adjacency", "network.delay_ns", "network.phase_rad"}) {
    check_square(settings, key, lasers);
  }
  const double injection = settings.number("network.injection_per_ns");
  const SettingValue& delays = settings.value("network.delay_ns");
  const SettingValue& phases = settings.value("network.phase_rad");
  const auto link_between = [&](std::size_t from, std::size_t to, double weight) {
    return Link{from, to, injection * weight, of_link(delays, from, to), of_link(phases, from, to)};
  };
  std::vector<Link> links;
  const auto add = [&](const Link& link, std::string_view delay_key) {
    if (link.delay_ns < kShortestDelayNs) settings.refuse(delay_key, too_short(link));
    links.push_back(link);
  };
  const NumberRows& adjacency = settings.rows("network.adjacency");
  for (std::size_t from = 0; from < adjacency.size(); ++from) {
    for (std::size_t to = 0; to < lasers; ++to) {
      const double weight = adjacency[from][to];
      if (weight != 0) add(link_between(from, to, weight), "network.delay_ns");
    }
  }
  for (const std::vector<double>& row : settings.rows("network.links")) {
    check_listed_link(settings, row, lasers);
    Link link = link_between(static_cast<std::size_t>(row[0]) - 1,
                             static_cast<std::size_t>(row[1]) - 1, row[2]);
    if (row.size() > 3) link.delay_ns = row[3];
    if (row.size() > 4) link.phase_rad = row[4];
    add(link, row.size() > 3 ? "network.links" : "network.delay_ns");
  }
  return links;
}

Modulator modulator_from(const Settings& settings) {
  const std::string& modulation = settings.word("drive.modulation");
  return {.modulation = modulation == "source"     ? Modulation::source
                        : modulation == "receiver" ? Modulation::receiver
                                                   : Modulation::current,
          .response =
              settings.word("drive.response") == "field" ? Response::field : Response::intensity,
          .hold_ns = settings.number("drive.hold_ns"),
          .start_ns = settings.number("drive.start_ns")};
}

Detector detector_from(const Settings& settings) {
  Detector detector{.lasers = settings.laser_indices("detector.lasers"),
                    .sample_ns = settings.number("run.sample_ns"),
                    .integrating = settings.word("detector.kind") == "integrating"};
  if (detector.lasers.empty()) {
    detector.lasers.resize(settings.laser_count());
    std::iota(detector.lasers.begin(), detector.lasers.end(), 0);
  }
  detector.samples = to_fs(settings.number("run.duration_ns")) / to_fs(detector.sample_ns) + 1;
  return detector;
}

Solver solver_from(const Settings& settings) {
  const std::string& noise = settings.word("run.noise");
  return {.noise = noise == "independent" ? Noise::independent
                   : noise == "shared"    ? Noise::shared
                                          : Noise::off,
          .seed = settings.integer("run.seed"),
          .least_precision =
              settings.word("run.precision") == "single" ? Precision::float32 : Precision::float64,
          .tolerance = settings.number("run.tolerance"),
          .step_ps = settings.number("run.step_ps")};
}

void validate_network(const Network& network) {
  if (network.lasers.empty() || network.lasers.size() > kMostLasers) {
    throw InputError(fmt::format("the network has {} lasers; give it 1 to {}",
                                 network.lasers.size(), kMostLasers));
  }
  for (const auto& [key, field] : kLaserFields) {
    const Declaration& setting = declaration_of(key);
    for (const Laser& laser : network.lasers) check_range(setting, laser.*field);
  }
  const Declaration& delay = declaration_of("network.delay_ns");
  for (const Link& link : network.links) {
    if (std::max(link.from, link.to) >= network.lasers.size() ||
        !std::isfinite(link.strength_per_ns + link.phase_rad)) {
      throw InputError(
          fmt::format("link {} must join two of the {} lasers, with a finite strength "
                      "and phase",
                      &link - network.links.data() + 1, network.lasers.size()));
    }
    check_range(delay, link.delay_ns);
    if (link.delay_ns < kShortestDelayNs) throw InputError("the network " + too_short(link));
  }
}

void validate_detector(const Detector& detector, std::size_t lasers) {
  if (detector.channels() == 0 || detector.samples == 0) {
    throw InputError("the detector records nothing; give it a laser, a quantity and a sample");
  }
  for (const std::size_t laser : detector.lasers) {
    if (laser < lasers) continue;
    throw InputError(fmt::format("cannot record laser {}; choose from 1 to {}", laser + 1, lasers));
  }
  check_range(declaration_of("run.sample_ns"), detector.sample_ns);
  const double latest = declaration_of("run.duration_ns").highest;
  const double end =
      detector.start_ns + static_cast<double>(detector.samples - 1) * detector.sample_ns;
  if (!(detector.start_ns >= 0 && end <= latest)) {
    throw InputError(fmt::format("the samples run from {:g} to {:g} ns; keep them within 0 to {:g}",
                                 detector.start_ns, end, latest));
  }
}

}  // namespace

Laser Laser::typical() {
  return lasers_from(Settings{}).front();
}

double Detector::time_ns(std::size_t sample) const {
  const std::int64_t time_fs =
      to_fs(start_ns) + static_cast<std::int64_t>(sample) * to_fs(sample_ns);
  return static_cast<double>(time_fs) / kFsPerNs;
}

Scenario scenario_from(const Settings& settings) {
  return {.network = {lasers_from(settings), links_from(settings)},
          .modulator = modulator_from(settings),
          .detector = detector_from(settings),
          .solver = solver_from(settings)};
}

void validate(const Scenario& scenario) {
  validate_network(scenario.network);
  validate_detector(scenario.detector, scenario.network.lasers.size());
  if (scenario.modulator.hold_ns != HUGE_VAL) {
    check_range(declaration_of("drive.hold_ns"), scenario.modulator.hold_ns);
  }
  check_range(declaration_of("drive.start_ns"), scenario.modulator.start_ns);
  check_range(declaration_of("run.tolerance"), scenario.solver.tolerance);
  check_range(declaration_of("run.step_ps"), scenario.solver.step_ps);
}

}  // namespace laserchorus
