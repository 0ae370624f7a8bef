#include "laserchorus/report/paper_figures.hpp"

#include <fmt/core.h>

#include "laserchorus/experiments/paper_examples.hpp"
#include "laserchorus/experiments/paper_rates.hpp"

namespace laserchorus {
namespace {

Axis noise_axis() {
  return {"noise", "Image noise ε (full scale = 1)"};
}

Plot plot_of_rates(Table data, Axis x, Grouping series, Grouping panels) {
  return {.data = std::move(data),
          .mark = Mark::kCurves,
          .x = std::move(x),
          .y = {"rate_percent", "Recognised (%)"},
          .low = "low_percent",
          .high = "high_percent",
          .series = std::move(series),
          .panels = std::move(panels),
          .baseline = std::string(kPublishedFloor)};
}

Plot plot_of_images(Table data) {
  return {.data = std::move(data),
          .mark = Mark::kImage,
          .x = {"column"},
          .y = {"row"},
          .z = {.column = "value", .min = 0, .max = 1},
          .panels = {"image"}};
}

Plot plot_of_traces(Table data, std::string_view preset, Grouping series, Grouping panels) {
  // Every window of `paper` has the same large ramp, which would hide the image.
  const bool windows = preset == kPaper;
  return {.data = std::move(data),
          .x = {"time_ns", windows ? "Time, windows joined (ns)" : "Time into the image (ns)"},
          .y = windows ? Axis{"amplitude_less_blank", "Δ|E| (√photons)"}
                       : Axis{"amplitude", "|E| (√photons)"},
          .series = std::move(series),
          .panels = std::move(panels)};
}

Figure system_figure(const PaperStudy& study) {
  return {"fig1-network-and-encoding",
          "Fig. 1. The network, an image, and the drives that show it. Lasers 1–7 are coupled both "
          "ways and all feed laser 8, which is the only one read. Laser j takes image columns j, "
          "j + 7, j + 14 and j + 21, one after another.",
          {{.data = network_links(study),
            .mark = Mark::kNetwork,
            .x = {"from"},
            .y = {"to"},
            .title = "Links"},
           plot_of_images(example_images(study, {0}, {0})),
           {.data = encoded_example(study),
            .mark = Mark::kHeatMap,
            .x = {"laser", "Laser"},
            .y = {"row", "Row of drives"},
            .z = {"drive", "Drive σ"},
            .title = "Drives"}},
          3,
          0.95};
}

Figure noisy_digits_figure(const PaperStudy& study) {
  return {"fig2-noisy-digits",
          "Fig. 2. The fifth reference of each digit under Gaussian noise of strength ε. The "
          "picture clips at 0 and 1; the lasers get the unclipped values.",
          {plot_of_images(example_images(study, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9}, {0, 0.4, 0.9}))},
          10,
          1.25};
}

Figure traces_figure(const PaperStudy& study, std::string_view preset, std::string_view number,
                     std::string_view remark) {
  return {fmt::format("fig{}-traces-{}", number, preset),
          fmt::format("Fig. {}. Laser 8 for the fifth reference of each digit, preset {}. {}",
                      number, preset, remark),
          {plot_of_traces(example_traces(study, preset), preset, {}, {"digit", "Digit "})},
          2,
          0.37};
}

Figure noisy_traces_figure(const PaperStudy& study, std::string_view preset,
                           std::string_view number, std::string_view remark) {
  return {fmt::format("fig{}-noisy-traces-{}", number, preset),
          fmt::format("Fig. {}. Laser 8 for noisy copies of digits 0 and 5, preset {}. {}", number,
                      preset, remark),
          {plot_of_traces(noisy_example_traces(study, preset), preset, {"role"}, {"case"})},
          2,
          0.42};
}

Figure correlation_figure(const PaperStudy& study) {
  auto [table, won] = example_correlations(study);
  return {"fig5-correlations",
          fmt::format("Fig. 5. The best correlation of a noisy digit with each set of references, "
                      "preset paper. Over ten digits at ε = 0, 0.1, …, 0.9, the digit's own set is "
                      "highest in {} of {} cases; the paper reports all ({}).",
                      won.correct, won.trials, won.correct == won.trials ? "met" : "not met"),
          {{.data = std::move(table),
            .mark = Mark::kCurves,
            .x = {"reference_set", "Set of references"},
            .y = {"correlation", "Correlation"},
            .series = {"noise", "ε = "},
            .panels = {"digit", "Test digit "}}},
          4,
          0.9};
}

Figure rates_figure(const Measurements& measurements, std::string_view preset,
                    std::string_view number) {
  Plot plot = plot_of_rates(rates_against_noise(measurements, preset), noise_axis(),
                            {"digit", "digit "}, {"injection_per_ns", "k = ", " /ns"});
  plot.low = plot.high = "";  // Ten sets of bars would hide the curves.
  return {fmt::format("fig{}-rates-{}", number, preset),
          fmt::format("Fig. {}. Each digit's closed-set rate against noise, preset {}{}. The "
                      "figure's CSV has the intervals.",
                      number, preset, preset == kPaperTuned ? " (fitted)" : ""),
          {std::move(plot)},
          2};
}

Figure injection_figure(const Measurements& measurements) {
  return {
      "fig7-digit-0-against-injection",
      "Fig. 7. The closed-set rate of digit 0 against injection, with 95% intervals.",
      {plot_of_rates(digit_zero_against_injection(measurements),
                     {"injection_per_ns", "Injection k (1/ns)"}, {"reading"}, {"noise", "ε = "})},
      2};
}

}  // namespace

Figure worst_digit_figure(const Measurements& measurements) {
  Plot plot = plot_of_rates(worst_digit_against_noise(measurements), noise_axis(), {"reading"},
                            {"injection_per_ns", "k = ", " /ns"});
  plot.y.label = "Worst digit recognised (%)";
  return {
      "worst-digit",
      "The worst digit's closed-set rate, with 95% intervals, against the floors that the paper "
      "reports. paper-tuned is fitted.",
      {std::move(plot)},
      2};
}

Figure consistency_figure(const PaperStudy& study) {
  auto [table, horizon_ns] = example_consistency(study);
  return {
      "consistency",
      fmt::format("Why literal fails. Runs of one image that differ only in spontaneous emission "
                  "stop correlating {:.1f} ns after the prepared state (laser 8, below 0.5). The "
                  "bands show when each preset reads the laser.",
                  horizon_ns),
      {{.data = std::move(table),
        .x = {"time_ns", "Time since the prepared state (ns)", false, 0},
        .y = {"correlation", "Correlation between repeats", false, -0.2, 1.05},
        .low = "band_low",
        .high = "band_high",
        .series = {"series"}}},
      1,
      0.42};
}

std::vector<Figure> paper_figures(const PaperStudy& study, const Measurements& measurements) {
  return {
      system_figure(study),
      noisy_digits_figure(study),
      traces_figure(study, kPaper, "3a",
                    "Each row of drives is a run of its own, and a trace is their windows end to "
                    "end. Δ|E| is the amplitude less that for a blank image. The bursts are the "
                    "inked rows, not chaos."),
      traces_figure(study, kLiteral, "3b", "This is one unbroken run, in sustained chaos."),
      noisy_traces_figure(study, kPaper, "4a", "The likeness fades as the noise grows."),
      noisy_traces_figure(study, kLiteral, "4b",
                          "Even at ε = 0, spontaneous emission sends two runs of one image apart."),
      correlation_figure(study),
      rates_figure(measurements, kPaper, "6a"),
      rates_figure(measurements, kPaperTuned, "6b"),
      injection_figure(measurements)};
}

}  // namespace laserchorus
