#include "laserchorus/report/assessment_page.hpp"

#include <fmt/core.h>

#include "laserchorus/experiments/assessment_tables.hpp"
#include "laserchorus/version.hpp"

namespace laserchorus {
namespace {

Figure rate_against_noise(const Assessment& assessment) {
  Table overall = rates_table(assessment);
  std::erase_if(overall.rows, [](const auto& row) { return row[3] != Cell(""); });
  const Plot plot{.data = std::move(overall),
                  .mark = Mark::kCurves,
                  .x = {"noise", "Image noise, ε"},
                  .y = {"percent", "Recognised (%)"},
                  .low = "low_percent",
                  .high = "high_percent",
                  .series = {"system"},
                  .panels = {"protocol"}};
  return {.name = "rates",
          .caption = "The share of images recognised, with 95% intervals.",
          .plots = {plot},
          .columns = static_cast<int>(assessment.results().size())};
}

Figure confusion_maps(const Assessment& assessment, const Trials& trials) {
  const std::vector<std::string>& classes = assessment.recogniser().classes();
  Table counts{{"noise", "class", "label", "count"}};
  for (std::size_t level = 0; level < trials.confusions.size(); ++level) {
    for (std::size_t truth = 0; truth < classes.size(); ++truth) {
      for (std::size_t label = 0; label < classes.size(); ++label) {
        const auto count =
            static_cast<std::int64_t>(trials.confusions[level][0].count(truth, label));
        counts.rows.push_back(
            {assessment.plan().levels[level], classes[truth], classes[label], count});
      }
    }
  }
  const Plot plot{.data = std::move(counts),
                  .mark = Mark::kHeatMap,
                  .x = {"label", "Label given"},
                  .y = {"class", "True class"},
                  .z = {"count", "Images"},
                  .panels = {"noise", "ε = "}};
  return {.name = "confusion",
          .caption =
              fmt::format("The labels that the lasers gave to each class ({}).", trials.protocol),
          .plots = {plot},
          .columns = trials.confusions.size() > 1 && classes.size() <= 12 ? 2 : 1,
          .aspect = 0.8};
}

}  // namespace

Page assessment_page(const Assessment& assessment) {
  const Recogniser& recogniser = assessment.recogniser();
  Page page{"Evaluation of a recogniser", {Bullets{describe(assessment)}}};
  if (assessment.plan().levels.size() > 1) page.blocks.emplace_back(rate_against_noise(assessment));
  for (const Trials* trials : assessment.results()) {
    page.blocks.emplace_back(Heading{heading_of(*trials)});
    page.blocks.emplace_back(summary_table(assessment, *trials));
    page.blocks.emplace_back(class_table(assessment, *trials));
    if (recogniser.classes().size() <= kMostClassesInMatrix) {
      page.blocks.emplace_back(confusion_maps(assessment, *trials));
    } else {
      page.blocks.emplace_back(
          Paragraph{fmt::format("At noise {}:", assessment.plan().levels.back())});
      page.blocks.emplace_back(confusion_table(trials->confusions.back()[0], recogniser.classes()));
    }
  }
  page.blocks.emplace_back(Listing{fmt::format("Settings, for laserchorus {}", version()),
                                   recogniser.contents().settings.to_toml()});
  return page;
}

}  // namespace laserchorus
