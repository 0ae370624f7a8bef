#include "laserchorus/experiments/paper_examples.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "laserchorus/analysis/consistency.hpp"

namespace laserchorus {
namespace {

Images example(const PaperStudy& study, std::size_t digit, double noise = 0) {
  const auto& [images, labels] = take_per_class(study.references(), 1, 4);
  const auto pixels = images[std::ranges::find(labels, std::to_string(digit)) - labels.begin()];
  Images one{images.height, images.width, {pixels.begin(), pixels.end()}};
  add_noise(one.pixels, study.noise(noise), 0);
  return one;
}

SignatureMeter meter_of(const PaperStudy& study, std::string_view preset) {
  const Images& images = study.references().images;
  return {study.settings(preset), images.height, images.width};
}

std::vector<double> example_drives(const PaperStudy& study, const SignatureMeter& meter) {
  std::vector<double> drives(meter.encoder().rows() * meter.scenario().network.lasers.size());
  meter.encoder().encode(example(study, 0).pixels, drives);
  return drives;
}

/// Gathers signatures as traces, each row of which begins with the keys of its image.
class TraceTable {
 public:
  TraceTable(const PaperStudy& study, std::string_view preset, std::vector<std::string> keys)
      : meter_(meter_of(study, preset)),
        blank_(
            meter_.measure(std::vector<float>(study.references().images.area()), Role::reference)),
        table_{std::move(keys), {}} {
    table_.columns.insert(table_.columns.end(), {"time_ns", "amplitude", "amplitude_less_blank"});
  }

  void add(const std::vector<Cell>& keys, const Images& image, Role role) {
    const std::vector<float> signature = meter_.measure(image.pixels, role).values;
    const std::int64_t sample_fs = to_fs(meter_.scenario().detector.sample_ns);
    for (std::int64_t sample = 0; sample < std::ssize(signature); ++sample) {
      std::vector<Cell>& row = table_.rows.emplace_back(keys);
      row.insert(row.end(), {double(sample_fs * (sample + 1)) / kFsPerNs, signature[sample],
                             signature[sample] - blank_.values[sample]});
    }
  }

  const Table& table() const { return table_; }

 private:
  SignatureMeter meter_;
  Matrix blank_;
  Table table_;
};

}  // namespace

Table network_links(const PaperStudy& study) {
  Table table{{"from", "to"}, {}};
  const Scenario scenario = scenario_from(study.settings(kPaper));
  for (const Link& link : scenario.network.links) {
    table.rows.push_back({std::int64_t(link.from + 1), std::int64_t(link.to + 1)});
  }
  return table;
}

Table encoded_example(const PaperStudy& study) {
  const SignatureMeter meter = meter_of(study, kPaper);
  const std::size_t lasers = meter.scenario().network.lasers.size();
  const std::vector<double> drives = example_drives(study, meter);
  Table table{{"laser", "row", "drive"}, {}};
  for (std::size_t index = 0; index < drives.size(); ++index) {
    table.rows.push_back(
        {std::to_string(index % lasers + 1), std::int64_t(index / lasers + 1), drives[index]});
  }
  return table;
}

Table example_images(const PaperStudy& study, const std::vector<std::size_t>& digits,
                     const std::vector<double>& noise_levels) {
  Table table{{"image", "column", "row", "value"}, {}};
  for (const double noise : noise_levels) {
    for (const std::size_t digit : digits) {
      const Images image = example(study, digit, noise);
      const std::string name = fmt::format("{}, ε = {}", digit, noise);
      for (std::size_t pixel = 0; pixel < image.area(); ++pixel) {
        table.rows.push_back({name, std::int64_t(pixel % image.width + 1),
                              std::int64_t(pixel / image.width + 1), image.pixels[pixel]});
      }
    }
  }
  return table;
}

Table example_traces(const PaperStudy& study, std::string_view preset) {
  TraceTable traces(study, preset, {"digit"});
  for (std::int64_t digit = 0; digit < 10; ++digit) {
    traces.add({digit}, example(study, digit), Role::reference);
  }
  return traces.table();
}

Table noisy_example_traces(const PaperStudy& study, std::string_view preset) {
  TraceTable traces(study, preset, {"case", "role"});
  for (const double noise : {0.0, 0.4, 0.9}) {
    for (const std::size_t digit : {0, 5}) {
      const std::string name = fmt::format("Digit {}, ε = {}", digit, noise);
      traces.add({name, "test image"}, example(study, digit, noise), Role::test);
      traces.add({name, "its clean reference"}, example(study, digit), Role::reference);
    }
  }
  return traces.table();
}

ExampleCorrelations example_correlations(const PaperStudy& study) {
  const Recogniser recogniser = Recogniser::enroll(study.settings(kPaper), study.references());
  ExampleCorrelations result{{{"digit", "noise", "reference_set", "correlation"}, {}}, {}};
  for (std::int64_t digit = 0; digit < 10; ++digit) {
    for (int tenths = 0; tenths <= 9; ++tenths) {
      const std::vector<float> scores =
          recogniser.score(example(study, digit, tenths / 10.0)).values;
      ++result.own_set_won.trials;
      if (std::ranges::max_element(scores) - scores.begin() == digit) ++result.own_set_won.correct;
      if (tenths % 3 != 0) continue;
      for (std::size_t set = 0; set < scores.size(); ++set) {
        result.table.rows.push_back({digit, tenths / 10.0, recogniser.classes()[set], scores[set]});
      }
    }
  }
  return result;
}

ExampleConsistency example_consistency(const PaperStudy& study) {
  const SignatureMeter meter = meter_of(study, kLiteral);
  const std::vector<double> drives = example_drives(study, meter);
  Scenario scenario = meter.scenario();
  scenario.detector.samples +=
      std::size_t(scenario.detector.start_ns / scenario.detector.sample_ns);
  scenario.detector.start_ns = 0;
  // A shorter window would hold nothing but noise while the laser rests between two arrivals.
  const ConsistencyTrial trial{.run = {&scenario, drives}, .repeats = 32, .window_ns = 1};
  const Consistency consistency = measure_consistency({&trial, 1}).front();
  const LaserConsistency& output = consistency.lasers.back();

  constexpr double kNone = NAN;
  Table table{{"series", "time_ns", "correlation", "band_low", "band_high"}, {}};
  for (std::size_t window = 0; window < consistency.time_ns.size(); ++window) {
    table.rows.push_back(
        {"laser 8", consistency.time_ns[window], output.correlation[window], kNone, kNone});
  }
  for (const std::string_view preset : {kPaper, kLiteral}) {
    const Detector detector = meter_of(study, preset).scenario().detector;
    for (const double time :
         {detector.start_ns - detector.sample_ns, detector.time_ns(detector.samples - 1)}) {
      table.rows.push_back({fmt::format("{} reads", preset), time, kNone, -1.0, 1.0});
    }
  }
  return {std::move(table), output.horizon_ns};
}

}  // namespace laserchorus
