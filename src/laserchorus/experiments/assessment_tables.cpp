#include "laserchorus/experiments/assessment_tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "laserchorus/io/aligned_text.hpp"
#include "laserchorus/io/json.hpp"
#include "laserchorus/version.hpp"

namespace laserchorus {
namespace {

constexpr std::size_t kListedMistakes = 20;

Cell count_cell(std::size_t count) {
  return static_cast<std::int64_t>(count);
}

std::string rate_text(const Rate& rate) {
  if (rate.trials == 0) return "no trials";
  const auto [low, high] = rate.interval_percent();
  return fmt::format("{:5.1f} ({:.1f}-{:.1f})", rate.percent(), low, high);
}

/// A table whose rows begin with a protocol, a noise level and a system. `rows_of` gives the rest.
template <class RowsOf>
Table table_by_system(const Assessment& assessment, const std::vector<std::string>& columns,
                      RowsOf rows_of) {
  Table table{{"protocol", "noise", "system"}};
  table.columns.insert(table.columns.end(), columns.begin(), columns.end());
  for (const Trials* trials : assessment.results()) {
    for (std::size_t level = 0; level < trials->confusions.size(); ++level) {
      for (std::size_t system = 0; system < assessment.system_names().size(); ++system) {
        for (std::vector<Cell>& row : rows_of(trials->confusions[level][system])) {
          row.insert(row.begin(), {std::string(trials->protocol), assessment.plan().levels[level],
                                   assessment.system_names()[system]});
          table.rows.push_back(std::move(row));
        }
      }
    }
  }
  return table;
}

Table tidy_confusions(const Assessment& assessment) {
  const std::vector<std::string>& classes = assessment.recogniser().classes();
  return table_by_system(assessment, {"class", "label", "count"}, [&](const Confusion& confusion) {
    std::vector<std::vector<Cell>> rows;
    for (std::size_t truth = 0; truth < classes.size(); ++truth) {
      for (const auto& [label, count] : confusion.labels_of(truth)) {
        rows.push_back({classes[truth], classes[label], count_cell(count)});
      }
    }
    return rows;
  });
}

Table commonest_mistakes(const Confusion& confusion, const std::vector<std::string>& classes) {
  std::vector<std::tuple<std::int64_t, std::size_t, std::size_t>> mistakes;
  for (std::size_t truth = 0; truth < classes.size(); ++truth) {
    for (const auto& [label, count] : confusion.labels_of(truth)) {
      if (label != truth) mistakes.emplace_back(-static_cast<std::int64_t>(count), truth, label);
    }
  }
  std::ranges::sort(mistakes);
  mistakes.resize(std::min(mistakes.size(), kListedMistakes));
  Table table{{"class", "commonest mistakes", "count"}};
  for (const auto& [negated_count, truth, label] : mistakes) {
    table.rows.push_back({classes[truth], classes[label], -negated_count});
  }
  return table;
}

}  // namespace

Table rates_table(const Assessment& assessment) {
  const std::vector<std::string>& classes = assessment.recogniser().classes();
  const auto rows_of = [&](const Confusion& confusion) {
    std::vector<std::vector<Cell>> rows;
    const auto add = [&](const std::string& name, const Rate& rate) {
      if (rate.trials == 0) return;
      const auto [low, high] = rate.interval_percent();
      rows.push_back(
          {name, count_cell(rate.trials), count_cell(rate.correct), rate.percent(), low, high});
    };
    add("", confusion.overall());
    for (std::size_t truth = 0; truth < classes.size(); ++truth) {
      add(classes[truth], confusion.of_class(truth));
    }
    return rows;
  };
  return table_by_system(assessment,
                         {"class", "trials", "correct", "percent", "low_percent", "high_percent"},
                         rows_of);
}

std::string assessment_json(const Assessment& assessment) {
  const Recogniser& recogniser = assessment.recogniser();
  const auto cost = recogniser.meter().hardware_cost();
  return to_json(
      {{"version", std::string(version())},
       {"settings", recogniser.contents().settings.to_toml()},
       {"classes", std::vector<Cell>(recogniser.classes().begin(), recogniser.classes().end())},
       {"references", count_cell(assessment.references())},
       {"references_among_tests", count_cell(assessment.references_among_tests())},
       {"noise_kind", std::string(name_of(assessment.plan().kind))},
       {"runs_per_image", count_cell(cost.runs)},
       {"light_ns_per_image", cost.light_ns},
       {"detector_samples_per_image", count_cell(cost.detector_samples)},
       {"rates", rates_table(assessment)},
       {"confusions", tidy_confusions(assessment)}});
}

std::vector<std::string> describe(const Assessment& assessment) {
  const Recogniser::Contents& contents = assessment.recogniser().contents();
  const auto cost = assessment.recogniser().meter().hardware_cost();
  std::vector<std::string> lines = {
      fmt::format("{} references in {} classes, {} wide and {} high.", assessment.references(),
                  contents.classes.size(), contents.width, contents.height),
      fmt::format("One image takes {} runs, {:.4g} ns of light and {} detector samples.", cost.runs,
                  cost.light_ns, cost.detector_samples),
      fmt::format("Image noise: {}, with seed {}. Rates are in percent, with 95% Wilson intervals.",
                  name_of(assessment.plan().kind), contents.settings.integer("run.seed")),
      "Every system but \"lasers\" is a control, with no lasers in it."};
  if (const double expected = contents.settings.number("decision.image_noise"); expected > 0) {
    lines.push_back(fmt::format("The recogniser was told to expect noise of {}.", expected));
  }
  if (assessment.references_among_tests() > 0) {
    lines.push_back(
        fmt::format("{} test images are references, and so are not counted as held out.",
                    assessment.references_among_tests()));
  }
  if (assessment.results().size() == 1) {
    lines.emplace_back("No image was held out, so these rates say nothing about new images.");
  }
  return lines;
}

std::string heading_of(const Trials& trials) {
  return trials.protocol == "held out"
             ? fmt::format("Held out: {} images that are not references", trials.images)
             : fmt::format("Closed set: copies of {} references", trials.images);
}

Table summary_table(const Assessment& assessment, const Trials& trials) {
  Table table{{"noise", "trials", "lasers", "worst class"}};
  const std::vector<std::string>& systems = assessment.system_names();
  table.columns.insert(table.columns.end(), systems.begin() + 1, systems.end());
  for (std::size_t level = 0; level < trials.confusions.size(); ++level) {
    const std::vector<Confusion>& confusions = trials.confusions[level];
    const Rate overall = confusions[0].overall();
    std::vector<Cell> row = {assessment.plan().levels[level], count_cell(overall.trials),
                             rate_text(overall), rate_text(confusions[0].worst())};
    for (std::size_t system = 1; system < systems.size(); ++system) {
      row.emplace_back(rate_text(confusions[system].overall()));
    }
    table.rows.push_back(std::move(row));
  }
  return table;
}

Table class_table(const Assessment& assessment, const Trials& trials) {
  Table table{{"class"}};
  for (const double level : assessment.plan().levels) {
    table.columns.push_back(fmt::format("lasers, noise {}", level));
  }
  const std::vector<std::string>& classes = assessment.recogniser().classes();
  for (std::size_t truth = 0; truth < classes.size(); ++truth) {
    std::vector<Cell> row = {classes[truth]};
    for (const auto& systems : trials.confusions)
      row.emplace_back(rate_text(systems[0].of_class(truth)));
    table.rows.push_back(std::move(row));
  }
  return table;
}

Table confusion_table(const Confusion& confusion, const std::vector<std::string>& classes) {
  if (classes.size() > kMostClassesInMatrix) return commonest_mistakes(confusion, classes);
  Table table{{"class \\ label"}};
  table.columns.insert(table.columns.end(), classes.begin(), classes.end());
  for (std::size_t truth = 0; truth < classes.size(); ++truth) {
    std::vector<Cell> row = {classes[truth]};
    for (std::size_t label = 0; label < classes.size(); ++label) {
      row.push_back(count_cell(confusion.count(truth, label)));
    }
    table.rows.push_back(std::move(row));
  }
  return table;
}

std::string assessment_text(const Assessment& assessment) {
  std::string text;
  for (const std::string& line : describe(assessment)) text += line + '\n';
  for (const Trials* trials : assessment.results()) {
    text += fmt::format("\n{}\n{}\n{}", heading_of(*trials),
                        to_aligned_text(summary_table(assessment, *trials)),
                        to_aligned_text(class_table(assessment, *trials)));
  }
  const Trials& first = *assessment.results().front();
  return text + fmt::format("\nConfusion of the lasers, {}, at noise {}\n{}", first.protocol,
                            assessment.plan().levels.back(),
                            to_aligned_text(confusion_table(first.confusions.back()[0],
                                                            assessment.recogniser().classes())));
}

}  // namespace laserchorus
