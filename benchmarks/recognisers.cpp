// Measures the tables of docs/recognisers.md. Each trial is logged as it ends.
//
//   recognisers MNIST_FOLDER FASHION_FOLDER [SEEDS [ROW...]]
//
// SEEDS is a string of digits, 123 by default. A ROW picks the rows whose names begin with it.

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <numeric>
#include <stdexcept>

#include "laserchorus/io/aligned_text.hpp"
#include "laserchorus/io/data_set.hpp"
#include "laserchorus/recognition/evaluation.hpp"
#include "laserchorus/settings/presets.hpp"

namespace laserchorus {
namespace {

constexpr std::size_t kFewReferences = 40;
constexpr std::size_t kClosedSetDraws = 10;

struct TableRow {
  std::string name;
  std::string preset;
  double image_noise = 0;
  bool fashion = false;
  double injection_per_ns = 0;  ///< If it is given, the row is for the closed set.

  bool closed_set() const { return injection_per_ns > 0; }
};

std::vector<TableRow> table_rows() {
  std::vector<TableRow> rows = {
      {"few-shot/clean", "few-shot"},      {"few-shot/0.5", "few-shot", 0.5},
      {"trained/clean", "trained"},        {"trained/0.5", "trained", 0.5},
      {"trained/0.9", "trained", 0.9},     {"trained/fashion", "trained", 0, true},
      {"multiplexed/clean", "multiplexed"}};
  for (const double injection : {2.7, 6.7, 9.4, 12.1}) {
    rows.push_back(
        {fmt::format("multiplexed/k={}", injection), "multiplexed", 0.9, false, injection});
  }
  return rows;
}

Settings trial_settings(const TableRow& row, int seed) {
  Settings settings = preset_settings(row.preset);
  settings.set("run.seed", static_cast<double>(seed));
  settings.set("signature.mixture_seed", static_cast<double>(seed));
  settings.set("decision.image_noise", row.image_noise);
  if (row.closed_set()) settings.set("network.injection_per_ns", row.injection_per_ns);
  return settings;
}

/// Seed n takes the n-th 40 images of each class, unless the preset is for the whole training set.
LabelledImages trial_references(const TableRow& row, const DataSet& data, int seed) {
  if (row.preset == "trained") return data.training;
  return take_per_class(data.training, kFewReferences, (seed - 1) * kFewReferences);
}

/// The rate of the worst class for the closed set, and otherwise of all the test images.
double trial_percent(const TableRow& row, const DataSet& data, int seed, Control control) {
  const LabelledImages references = trial_references(row, data, seed);
  const std::clock_t start = std::clock();
  const Recogniser recogniser =
      Recogniser::enroll(trial_settings(row, seed), references, {}, control);
  const double enrol_s = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  const ImageNoise noise{.strength = row.image_noise, .seed = static_cast<std::uint64_t>(seed)};
  const Confusion confusion = row.closed_set()
                                  ? evaluate(recogniser, references, noise, kClosedSetDraws)
                                  : evaluate(recogniser, data.test, noise);
  fmt::print(
      stderr, "{}, seed {}, {}: {:.2f}%, worst class {:.2f}%; CPU s: enrol {:.1f}, all {:.1f}\n",
      row.name, seed, name_of(control), confusion.overall().percent(), confusion.worst().percent(),
      enrol_s, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  return (row.closed_set() ? confusion.worst() : confusion.overall()).percent();
}

std::string mean_and_range(const std::vector<double>& percents) {
  const double mean =
      std::reduce(percents.begin(), percents.end()) / static_cast<double>(percents.size());
  if (percents.size() == 1) return fmt::format("{:.2f}", mean);
  const auto [least, most] = std::ranges::minmax(percents);
  return fmt::format("{:.2f} ({:.2f} to {:.2f})", mean, least, most);
}

/// The controls of `trained`, which are slow, run for seed 1 alone.
std::vector<Cell> measure_row(const TableRow& row, const DataSet& data, std::string_view seeds) {
  std::vector<Control> controls = controls_for(preset_settings(row.preset));
  controls.insert(controls.begin(), Control::none);
  std::vector<Cell> cells = {row.name};
  for (const Control control : controls) {
    std::vector<double> percents;
    for (const char seed : seeds) {
      if (row.preset == "trained" && control != Control::none && seed != '1') continue;
      percents.push_back(trial_percent(row, data, seed - '0', control));
    }
    cells.emplace_back(percents.empty() ? "" : mean_and_range(percents));
  }
  return cells;
}

void print_table(const std::vector<std::string>& arguments) {
  const DataSet digits = read_data_set(arguments[0]);
  const DataSet fashion = read_data_set(arguments[1]);
  const std::string seeds = arguments.size() > 2 ? arguments[2] : "123";
  const auto wanted = std::span(arguments).subspan(std::min<std::size_t>(3, arguments.size()));
  Table table{{"row", "lasers", "pixels", "rectifier", "linear or row sums"}};
  for (const TableRow& row : table_rows()) {
    const auto picks_row = [&](const std::string& start) { return row.name.starts_with(start); };
    if (!wanted.empty() && std::ranges::none_of(wanted, picks_row)) continue;
    table.rows.push_back(measure_row(row, row.fashion ? fashion : digits, seeds));
  }
  fmt::print("{}", to_aligned_text(table));
}

}  // namespace
}  // namespace laserchorus

int main(int count, char** arguments) try {
  if (count < 3) throw std::invalid_argument("give MNIST_FOLDER FASHION_FOLDER [SEEDS [ROW...]]");
  laserchorus::print_table({arguments + 1, arguments + count});
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
