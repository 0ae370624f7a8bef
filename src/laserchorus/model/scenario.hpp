#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "laserchorus/model/network.hpp"
#include "laserchorus/settings/settings.hpp"

namespace laserchorus {

enum class Modulation { source, receiver, current };
enum class Response { field, intensity };

/// How a drive σ acts. Row r holds from `start_ns + r·hold_ns`; outside its rows σ is 0.
struct Modulator {
  Modulation modulation = Modulation::source;
  Response response = Response::field;
  double hold_ns = 0.1;  ///< Infinity holds the first row for ever.
  double start_ns = 0;

  /// The factor on the field, or on the current.
  double weight(double drive) const {
    if (response == Response::field || modulation == Modulation::current) return 1 + drive;
    return drive > -1 ? std::sqrt(1 + drive) : 0;
  }
};

enum class Quantity { amplitude, intensity, phase, carriers };

/// What is recorded. Sample i belongs to the time `start_ns + i·sample_ns`.
struct Detector {
  std::vector<std::size_t> lasers;
  std::vector<Quantity> quantities = {Quantity::amplitude};
  double start_ns = 0;
  double sample_ns = 0.01;
  std::size_t samples = 1;
  /// Averages over the interval that ends at each sample. The amplitude is then the root of the
  /// mean intensity, and the phase that of the mean field.
  bool integrating = false;
  double bandwidth_ghz = 0;  ///< 0 is unlimited. This and the noise act on the intensity.
  double noise_photons = 0;

  bool is_ideal() const { return bandwidth_ghz == 0 && noise_photons == 0; }
  /// The values in one sample: every laser's first quantity, then every laser's second.
  std::size_t channels() const { return lasers.size() * quantities.size(); }
  double time_ns(std::size_t sample) const;
};

enum class Noise { independent, shared, off };
enum class Precision { float32, float64 };
enum class Device { cpu, cuda };

/// The [run] settings that steer the numerics.
struct Solver {
  Noise noise = Noise::independent;
  std::uint64_t seed = 1;
  Precision least_precision = Precision::float32;
  double tolerance = 1e-3;
  double step_ps = 0;
  Device device = Device::cpu;

  Precision precision() const { return tolerance < 1e-4 ? Precision::float64 : least_precision; }
};

/// All that describes a run but its drive.
struct Scenario {
  Network network;
  Modulator modulator;
  Detector detector;
  Solver solver;
};

/// The scenario that the settings describe.
Scenario scenario_from(const Settings& settings);

/// Throws an InputError if a value is out of range or a laser does not exist.
void validate(const Scenario& scenario);

inline constexpr double kFsPerNs = 1e6;
inline constexpr double kShortestDelayNs = 1e-5;

/// Times are whole femtoseconds inside, so that the last bits of an input change nothing.
inline std::int64_t to_fs(double time_ns) {
  return std::llround(time_ns * kFsPerNs);
}

}  // namespace laserchorus
