#pragma once

#include <string>
#include <vector>

#include "laserchorus/experiments/assessment.hpp"
#include "laserchorus/io/table.hpp"

namespace laserchorus {

// For programs: tidy, with every digit.

/// A row for each protocol, noise level, system and class. The class of an overall rate is empty.
Table rates_table(const Assessment& assessment);
/// The settings, the counts, the rates and the confusions of every system.
std::string assessment_json(const Assessment& assessment);

// For people: rounded.

/// Sentences on what was tried.
std::vector<std::string> describe(const Assessment& assessment);
std::string heading_of(const Trials& trials);
/// A row for each noise level: the lasers' rate beside the controls'.
Table summary_table(const Assessment& assessment, const Trials& trials);
/// A row for each class, and a column for each noise level.
Table class_table(const Assessment& assessment, const Trials& trials);
/// Beyond this, a confusion matrix gives way to a list of the commonest mistakes.
inline constexpr std::size_t kMostClassesInMatrix = 30;
Table confusion_table(const Confusion& confusion, const std::vector<std::string>& classes);
std::string assessment_text(const Assessment& assessment);

}  // namespace laserchorus
