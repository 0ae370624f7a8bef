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
    {"laser.start_photons", &Laser::start_photons},
    {"laser.start_carriers", &Laser::start_carriers},
};

/// Whether a laser's value in mA is given. If so, the setting that it stands for must not be.
bool given_in_ma(const Settings& settings, std::string_view key, double value_ma,
                 std::string_view rival, double rival_value) {
  if (value_ma == -1) return false;
  if (value_ma < 0)
    settings.refuse(key, fmt::format("= {:g} is negative; give 0 or more", value_ma));
  if (rival_value != Settings{}.number(rival)) {
    settings.refuse(
        key, fmt::format("= {:g} and {} = {:g} set the same thing; leave one of them out", value_ma,
                         rival, rival_value));
  }
  return true;
}

void apply_threshold(const Settings& settings, double threshold_ma, Laser& laser) {
  constexpr std::string_view kKey = "laser.threshold_ma";
  if (!given_in_ma(settings, kKey, threshold_ma, "laser.transparency_carriers",
                   laser.transparency_carriers)) {
    return;
  }
  laser.transparency_carriers = 0;
  const double least_ma = laser.threshold_ma();
  if (threshold_ma < least_ma) {
    settings.refuse(kKey, fmt::format("= {:g} is under the {:.3g} mA that the losses alone take; "
                                      "check that it is in mA, or raise "
                                      "laser.differential_gain_per_ns or laser.photon_lifetime_ps",
                                      threshold_ma, least_ma));
  }
  laser.transparency_carriers =
      (threshold_ma - least_ma) * laser.carrier_lifetime_ns / kMaPerCarrierRate;
}

void apply_current(const Settings& settings, double current_ma, Laser& laser) {
  constexpr std::string_view kKey = "laser.current_ma";
  constexpr double kFactorTypedInAmperes = 0.004;
  if (!given_in_ma(settings, kKey, current_ma, "laser.current_factor", laser.current_factor))
    return;
  laser.current_factor = current_ma / laser.threshold_ma();
  if ((current_ma > 0 && laser.current_factor < kFactorTypedInAmperes) ||
      laser.current_factor > declaration_of("laser.current_factor").highest) {
    settings.refuse(kKey, fmt::format("= {:g} is {:.2g} times the threshold of {:.3g} mA; give "
                                      "the current in mA",
                                      current_ma, laser.current_factor, laser.threshold_ma()));
  }
}

std::vector<Laser> lasers_from(const Settings& settings) {
  std::vector<Laser> lasers(settings.laser_count());
  for (const auto& [key, field] : kLaserFields) {
    const std::vector<double> values = settings.per_laser(key);
    for (std::size_t j = 0; j < lasers.size(); ++j) lasers[j].*field = values[j];
  }
  const std::vector<double> thresholds_ma = settings.per_laser("laser.threshold_ma");
  const std::vector<double> currents_ma = settings.per_laser("laser.current_ma");
  for (std::size_t j = 0; j < lasers.size(); ++j) {
    apply_threshold(settings, thresholds_ma[j], lasers[j]);
    apply_current(settings, currents_ma[j], lasers[j]);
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

std::vector<Quantity> quantities_named(const std::string& name) {
  using enum Quantity;
  if (name == "all") return {amplitude, intensity, phase, carriers};
  if (name == "intensity") return {intensity};
  if (name == "phase") return {phase};
  return {name == "carriers" ? carriers : amplitude};
}

Detector detector_from(const Settings& settings) {
  Detector detector{.lasers = settings.laser_indices("detector.lasers"),
                    .quantities = quantities_named(settings.word("detector.quantity")),
                    .start_ns = settings.number("run.transient_ns"),
                    .sample_ns = settings.number("run.sample_ns"),
                    .integrating = settings.word("detector.kind") == "integrating",
                    .bandwidth_ghz = settings.number("detector.bandwidth_ghz"),
                    .noise_photons = settings.number("detector.noise_photons")};
  if (detector.lasers.empty()) {
    detector.lasers.resize(settings.laser_count());
    std::iota(detector.lasers.begin(), detector.lasers.end(), 0);
  }
  const double duration_ns = settings.number("run.duration_ns");
  const std::int64_t recorded_fs = to_fs(duration_ns) - to_fs(detector.start_ns);
  if (recorded_fs < 0) {
    settings.refuse("run.transient_ns",
                    fmt::format("= {:g} is past the end of the run; shorten it, or raise "
                                "run.duration_ns from {:g}",
                                detector.start_ns, duration_ns));
  }
  detector.samples = recorded_fs / to_fs(detector.sample_ns) + 1;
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
          .step_ps = settings.number("run.step_ps"),
          .device = settings.word("run.device") == "cpu" ? Device::cpu : Device::cuda};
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
  check_range(declaration_of("detector.bandwidth_ghz"), detector.bandwidth_ghz);
  check_range(declaration_of("detector.noise_photons"), detector.noise_photons);
  const double latest = declaration_of("run.duration_ns").highest;
  const double end =
      detector.start_ns + static_cast<double>(detector.samples - 1) * detector.sample_ns;
  if (const bool in_range = detector.start_ns >= 0 && end <= latest; !in_range) {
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
