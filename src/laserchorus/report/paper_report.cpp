#include "laserchorus/report/paper_report.hpp"

#include <fmt/core.h>

#include "laserchorus/error.hpp"
#include "laserchorus/experiments/paper_rates.hpp"
#include "laserchorus/experiments/paper_verdict.hpp"
#include "laserchorus/io/csv_writer.hpp"
#include "laserchorus/io/output_file.hpp"
#include "laserchorus/report/page.hpp"
#include "laserchorus/report/paper_figures.hpp"
#include "laserchorus/version.hpp"

namespace laserchorus {
namespace {

constexpr std::string_view kPageName = "report.html";

std::string verdict_cell(const Finding& finding) {
  if (finding.trials == 0) return "needs --full";
  return fmt::format("{} {}: {}, n = {}", finding.met ? kMetSign : kNotMetSign, finding.verdict(),
                     with_interval(finding.ours, finding.interval), finding.trials);
}

Table claims_side_by_side(const Measurements& measurements) {
  const std::vector<Finding> plain = judge_claims(measurements, kPaper);
  const std::vector<Finding> tuned = judge_claims(measurements, kPaperTuned);
  Table table{{"Claim (k in 1/ns)", "Published", "paper", "paper-tuned (fitted)"}, {}};
  for (std::size_t claim = 0; claim < plain.size(); ++claim) {
    table.rows.push_back({plain[claim].claim, plain[claim].published, verdict_cell(plain[claim]),
                          verdict_cell(tuned[claim])});
  }
  return table;
}

Bullets readings_explained() {
  return {{("Preset literal streams the image into the running, chaotic network, as the paper "
            "reads at first sight."),
           ("Preset paper is the closest working reading that we found, not one that the authors "
            "confirmed. It resets the lasers for each row of the image, and reads laser 8 before "
            "chaos acts."),
           ("Preset paper-tuned adds start phases, a window and a number of averaged shots that we "
            "fitted, on other images than these. It shows what the hardware can reach, not how the "
            "authors did."),
           ("Preset free-running holds each row for 30 ns and reads the mean power. It alone "
            "recognises on sustained chaos. It is slow, so without --full it has few references, "
            "which makes the closed set easier and new handwriting harder."),
           ("The two controls have no lasers. They correlate the sum of each row's seven drives, "
            "or the pixels themselves.")}};
}

Bullets assumptions() {
  return {
      {("The paper gives no hold time, start state or detection window. Each preset is one choice "
        "of them; its settings are below."),
       ("Its rates fit only noisy copies of the references, so the claims are judged on that "
        "closed set. The noise is Gaussian and is not clipped."),
       ("Its Eq. 1 lacks the field on the gain term, which we restore. That equation modulates the "
        "receiving laser (literal); its text modulates the sending one (the other presets)."),
       ("Its Eq. 8 is Pearson's coefficient, although it is called Spearman's. We use Pearson's."),
       ("Where it says that rates are “less than” a figure we read “no less than”, and we read "
        "“all except for 0–9” as “all”."),
       "The phase of a link is 1.0664 rad, from its optical frequency and delay.",
       "Spontaneous emission is drawn afresh for every run."}};
}

void add_verdict(Page& page, const PaperStudy& study, const Measurements& measurements) {
  page.blocks.insert(
      page.blocks.end(),
      {Heading{"Verdict"}, Bullets{verdict_summary(measurements)}, worst_digit_figure(measurements),
       Heading{"The readings, side by side"}, Paragraph{std::string(kComparisonKey)},
       readings_compared(measurements), readings_explained(), consistency_figure(study),
       Heading{"Each claim"},
       Paragraph{
           "Each cell has the lowest rate measured among the digits and levels that the claim "
           "covers, "
           "its 95% interval, and its number of trials; for a fall, the change in points. A "
           "floor is met if the rate reaches it, and a fall if its whole interval is below "
           "zero. The intervals cover the noise, not the choice of references. The paper has "
           "400 trials a digit, and 100% is easier to reach with fewer: --full runs them all."},
       claims_side_by_side(measurements), Heading{"What we had to assume"}, assumptions()});
}

void add_provenance(Page& page, const PaperStudy& study, std::string_view data_name) {
  Bullets facts{{fmt::format("laserchorus {}, seed {}.", version(), study.noise(0).seed),
                 fmt::format("Images: {}.", data_name),
                 fmt::format("References: the first {} of each digit. Held out: up to {} of each.",
                             study.effort().references, study.effort().held_out),
                 "Beside this page: rates.csv, verdict.csv, and each figure as SVG, PDF and CSV in "
                 "figures/."}};
  page.blocks.insert(page.blocks.end(), {Heading{"How this page was made"}, std::move(facts)});
  for (const std::string_view preset : {kPaper, kPaperTuned, kLiteral, kFreeRunning}) {
    page.blocks.emplace_back(
        Listing{fmt::format("Settings of {}", preset), study.settings(preset).to_toml()});
  }
}

}  // namespace

std::filesystem::path prepare_paper_report(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder / "figures", error);
  if (error) {
    throw InputError(fmt::format("{}: cannot make this folder ({}); give another with --out",
                                 folder.string(), error.message()));
  }
  const OutputFile trial(folder / kPageName);
  return folder / kPageName;
}

bool write_paper_report(const PaperStudy& study, const Measurements& measurements,
                        std::string_view data_name, const std::filesystem::path& folder) {
  write_file(folder / "rates.csv", to_csv(all_rates(measurements)));
  write_file(folder / "verdict.csv", to_csv(verdict_table(measurements)));

  Page page{"Recognising noisy digits with eight coupled lasers: a reproduction",
            {Paragraph{"This page tests Zhong et al., Photonics 10(11), 1191 (2023), "
                       "doi:10.3390/photonics10111191, by simulation. k is the injection strength, "
                       "and ε (eps) the strength of the noise on the image."}}};
  for (const std::string& assignment : study.assignments()) {
    page.blocks.emplace_back(Paragraph{"Changed in every preset: " + assignment});
  }
  add_verdict(page, study, measurements);
  page.blocks.emplace_back(Heading{"The paper's figures"});
  for (Figure& figure : paper_figures(study, measurements)) {
    page.blocks.emplace_back(std::move(figure));
  }
  add_provenance(page, study, data_name);
  return write_page(page, folder / kPageName, folder / "figures");
}

}  // namespace laserchorus
