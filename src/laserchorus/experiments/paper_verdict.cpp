#include "laserchorus/experiments/paper_verdict.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "laserchorus/experiments/paper_claims.hpp"

namespace laserchorus {
namespace {

struct Span {
  Span(double only) : Span(only, only) {}
  Span(double from, double to) : from(from), to(to) {}
  bool holds(double value) const { return value > from - 1e-9 && value < to + 1e-9; }

  double from;
  double to;
};

/// The measurements of one reading, to be searched.
struct Evidence {
  const Measurements& measurements;
  std::string_view reading;

  Rate lowest(Protocol protocol, Span injection, Span noise, std::string_view digits) const {
    Rate lowest;
    for (const Measurement& one : measurements) {
      if (one.reading != reading || one.protocol != protocol ||
          !injection.holds(one.injection_per_ns) || !noise.holds(one.noise)) {
        continue;
      }
      for (const char digit : digits) {
        const Rate rate = one.confusion.of_class(digit - '0');
        if (lowest.trials == 0 || rate.percent() < lowest.percent()) lowest = rate;
      }
    }

    return lowest;
  }
};

constexpr std::array<std::pair<ClaimKind, std::string_view>, 4> kClaimNames = {
    {{ClaimKind::worst_digit, "worst-digit floors"},
     {ClaimKind::perfect_digits, "lists of perfect digits"},
     {ClaimKind::digit_zero, "floors for digit 0"},
     {ClaimKind::trend, "falls with injection"}}};
constexpr std::string_view kEveryDigit = "0123456789";

Finding judge_floor(ClaimKind kind, std::string claim, double floor, const Rate& rate) {
  return {kind,
          std::move(claim),
          fmt::format("{}{}%", floor < 100 ? "≥ " : "", floor),
          rate.percent(),
          rate.interval_percent(),
          rate.trials,
          rate.percent() >= floor};
}

/// The interval is Newcombe's, which joins the two Wilson intervals.
Finding judge_fall(std::string claim, double published, const Rate& before, const Rate& after) {
  const auto [before_low, before_high] = before.interval_percent();
  const auto [after_low, after_high] = after.interval_percent();
  const double change = after.percent() - before.percent();
  const double low =
      change - std::hypot(after.percent() - after_low, before_high - before.percent());
  const double high =
      change + std::hypot(after_high - after.percent(), before.percent() - before_low);
  return {ClaimKind::trend, std::move(claim), fmt::format("{:.1f} points", published),
          change,           {low, high},      after.trials,
          high < 0};
}

void judge_worst_digits(const Evidence& evidence, std::vector<Finding>& findings) {
  for (const PublishedRates& published : kPublishedRates) {
    const double injection = published.injection_per_ns;
    for (const auto& [noise, floor] : {std::pair{published.perfect_up_to_noise, 100.0},
                                       {kMediumNoise, published.floor_at_medium_noise},
                                       {kStrongNoise, published.floor_at_strong_noise}}) {
      findings.push_back(judge_floor(
          ClaimKind::worst_digit, fmt::format("Worst digit, k = {}, ε ≤ {}", injection, noise),
          floor, evidence.lowest(Protocol::closed_set, injection, {0, noise}, kEveryDigit)));
    }
  }
}

void judge_perfect_digits(const Evidence& evidence, std::vector<Finding>& findings) {
  for (const PublishedRates& published : kPublishedRates) {
    double noise = published.perfect_up_to_noise;
    for (const std::string_view digits : published.perfect_later) {
      noise += 0.1;
      std::string claim = digits.size() > 1 ? "Digits" : "Digit";
      for (const char digit : digits) claim += {' ', digit};
      claim += fmt::format(", k = {}, ε = {:.1f}", published.injection_per_ns, noise);
      findings.push_back(judge_floor(
          ClaimKind::perfect_digits, claim, 100,
          evidence.lowest(Protocol::closed_set, published.injection_per_ns, noise, digits)));
    }
  }
}

void judge_digit_zero(const Evidence& evidence, std::vector<Finding>& findings) {
  for (const auto& [noise, limit, floor] : kPublishedDigitZero) {
    findings.push_back(judge_floor(
        ClaimKind::digit_zero, fmt::format("Digit 0, k = 1.5 to {}, ε = {}", limit, noise), floor,
        evidence.lowest(Protocol::digit_zero, {0, limit}, noise, "0")));
  }
}

void judge_trends(const Evidence& evidence, std::vector<Finding>& findings) {
  for (const auto& [noise, change] : kPublishedDigitZeroChanges) {
    findings.push_back(judge_fall(fmt::format("Digit 0 falls from k = 1.5 to 15, ε = {}", noise),
                                  change, evidence.lowest(Protocol::digit_zero, 1.5, noise, "0"),
                                  evidence.lowest(Protocol::digit_zero, 15, noise, "0")));
  }
  const auto worst = [&](const PublishedRates& at) {
    return evidence.lowest(Protocol::closed_set, at.injection_per_ns, kStrongNoise, kEveryDigit);
  };
  const PublishedRates& weakest = kPublishedRates.front();
  const PublishedRates& strongest = kPublishedRates.back();
  findings.push_back(
      judge_fall(fmt::format("Worst digit falls from k = {} to {}, ε = {}",
                             weakest.injection_per_ns, strongest.injection_per_ns, kStrongNoise),
                 strongest.floor_at_strong_noise - weakest.floor_at_strong_noise, worst(weakest),
                 worst(strongest)));
}

std::string tally(const std::vector<Finding>& findings) {
  std::string text;
  for (const auto& [kind, name] : kClaimNames) {
    int tested = 0;
    int met = 0;
    for (const Finding& finding : findings) {
      if (finding.kind != kind || finding.trials == 0) continue;
      ++tested;
      met += int(finding.met);
    }
    if (tested > 0)
      text += fmt::format("{}{} of {} {}", text.empty() ? "" : ", ", met, tested, name);
  }
  const auto untested = std::ranges::count(findings, 0U, &Finding::trials);
  return untested == 0 ? text : fmt::format("{} ({} more claims need --full)", text, untested);
}

}  // namespace

std::vector<Finding> judge_claims(const Measurements& measurements, std::string_view reading) {
  const Evidence evidence{measurements, reading};
  std::vector<Finding> findings;
  judge_worst_digits(evidence, findings);
  judge_perfect_digits(evidence, findings);
  judge_digit_zero(evidence, findings);
  judge_trends(evidence, findings);
  return findings;
}

Table verdict_table(const Measurements& measurements) {
  Table table{{"claim", "published", "reading", "ours", "low", "high", "trials", "verdict"}, {}};
  for (const std::string_view reading : {kPaper, kPaperTuned}) {
    for (const Finding& finding : judge_claims(measurements, reading)) {
      table.rows.push_back({finding.claim, finding.published, std::string(reading), finding.ours,
                            finding.interval.first, finding.interval.second,
                            std::int64_t(finding.trials), std::string(finding.verdict())});
    }
  }
  return table;
}

std::vector<std::string> verdict_summary(const Measurements& measurements) {
  const auto mean = [&](std::string_view reading, Protocol protocol, double noise) {
    return std::ranges::find_if(
               measurements,
               [&](const Measurement& one) {
                 return one.reading == reading && one.protocol == protocol && one.noise == noise &&
                        (one.injection_per_ns == kUsualInjection || one.injection_per_ns == 0);
               })
        ->confusion.overall()
        .percent();
  };
  return {
      fmt::format("Preset literal recognises {:.1f}% of the closed set at ε = {}; chance is 10%.",
                  mean(kLiteral, Protocol::closed_set, kMildNoise), kMildNoise),
      fmt::format("Preset paper meets {}.", tally(judge_claims(measurements, kPaper))),
      fmt::format("Preset paper-tuned, which is fitted, meets {}.",
                  tally(judge_claims(measurements, kPaperTuned))),
      fmt::format("On new handwriting, preset paper recognises {:.1f}%, and pixel correlation "
                  "with no lasers {:.1f}%.",
                  mean(kPaper, Protocol::held_out, 0), mean(kPixels, Protocol::held_out, 0))};
}

}  // namespace laserchorus
