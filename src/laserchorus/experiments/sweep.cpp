#include "laserchorus/experiments/sweep.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <mutex>
#include <numeric>
#include <optional>

#include "laserchorus/engine/parallel.hpp"
#include "laserchorus/engine/plan.hpp"
#include "laserchorus/engine/random.hpp"
#include "laserchorus/engine/step_rule.hpp"
#include "laserchorus/error.hpp"
#include "laserchorus/experiments/sweep_journal.hpp"
#include "laserchorus/io/csv_reader.hpp"
#include "laserchorus/io/csv_writer.hpp"
#include "laserchorus/recognition/signature.hpp"

namespace laserchorus {
namespace {

// Enough to fill the widest lanes, and little to lose in a crash.
constexpr std::size_t kPointsInBatch = 32;
// Ranks wait for one another after each round.
constexpr std::size_t kBatchesOfThreadInRound = 4;

using Batch = std::span<const std::size_t>;

std::size_t count_points(const Sweep& sweep) {
  const std::vector<SweepAxis>& axes = sweep.axes;
  if (axes.empty() || axes.size() > 2 || (axes.size() == 2 && axes[0].key == axes[1].key)) {
    throw InputError("a sweep varies one or two different settings; give --vary once or twice");
  }
  const std::size_t points = axes[0].values.size() * (axes.size() == 2 ? axes[1].values.size() : 1);
  if (points == 0 || points > kMostSweepPoints) {
    throw InputError(
        fmt::format("the sweep has {} points; give it 1 to {}", points, kMostSweepPoints));
  }
  return points;
}

std::vector<Cell> values_at(const Sweep& sweep, std::size_t point) {
  if (sweep.axes.size() == 1) return {sweep.axes[0].values[point]};
  const std::vector<Cell>& inner = sweep.axes[1].values;
  return {sweep.axes[0].values[point / inner.size()], inner[point % inner.size()]};
}

SettingValue as_setting(const Cell& cell) {
  if (const auto* whole = std::get_if<std::int64_t>(&cell)) return static_cast<double>(*whole);
  if (const auto* number = std::get_if<double>(&cell)) return *number;
  const auto& word = std::get<std::string>(cell);
  if (word == "true" || word == "false") return word == "true";
  return word;
}

// One laser's value goes in last, or a value for all of them would undo it.
Settings settings_at(const Sweep& sweep, std::size_t point) {
  Settings settings = sweep.settings;
  const std::vector<Cell> values = values_at(sweep, point);
  for (const bool of_one_laser : {false, true}) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      const std::string& key = sweep.axes[i].key;
      if (key.ends_with(']') == of_one_laser) settings.set(key, as_setting(values[i]), "--vary");
    }
  }
  return settings;
}

/// Equal for points that can share lanes. Throws an InputError for a point with bad settings.
std::uint64_t lane_class_of(const Sweep& sweep, std::size_t point) {
  using enum AnalysisKind;
  const Analysis& analysis = sweep.analysis;
  const Scenario scenario = scenario_from(settings_for(analysis, settings_at(sweep, point)));
  const std::size_t lasers = scenario.network.lasers.size();
  if (!analysis.drive.empty() && lasers != sweep.settings.laser_count()) {
    throw InputError("the drive has a column for each laser, so their number cannot vary");
  }
  if (analysis.kind == steady) return 0;
  if (analysis.kind == recognition || analysis.kind == consistency) return point;
  const std::vector<std::int64_t> key = timing_key(scenario, analysis.drive.size() / lasers);
  // Steps that are close stay close in the order, so that ranks get work of like cost.
  return std::accumulate(key.begin(), key.end(), std::uint64_t{0}, mix_key) +
         StepRule(scenario).rung_for(analysis.drive);
}

std::uint64_t digest_of(const Analysis& analysis) {
  std::uint64_t digest = 0;
  for (const double value : analysis.drive) {
    digest = mix_key(digest, std::bit_cast<std::uint64_t>(value));
  }
  if (!analysis.data) return digest;
  for (const LabelledImages* part : {&analysis.data->training, &analysis.data->test}) {
    digest = mix_key(digest, key_of_image(part->images.pixels));
    for (const std::string& label : part->labels) {
      digest = std::accumulate(label.begin(), label.end(), mix_key(digest, label.size()), mix_key);
    }
  }
  return digest;
}

/// All that decides the results beside the settings' values.
std::string plan_of(const Sweep& sweep) {
  CsvWriter plan;
  plan.add_row({std::string(name_of(sweep.analysis.kind)),
                fmt::format("{:016x}", digest_of(sweep.analysis))});
  for (const std::string_view key : kKeysChosenByAnalysis) {
    if (sweep.settings.is_set(key)) plan.add(key);
  }
  plan.end_row();
  plan.add_header(sweep.columns());
  for (const SweepAxis& axis : sweep.axes) plan.add_row(axis.values);
  return plan.text();
}

/// One rank's part in a sweep. Rank 0 also keeps the results.
class Sweeper {
 public:
  Sweeper(const Sweep& sweep, const Ranks& ranks)
      : sweep_(sweep), ranks_(ranks), analysis_(sweep.analysis), classes_(count_points(sweep)) {
    analysis_.with_details = false;
    parallel_ranges(classes_.size(), [&](std::size_t begin, std::size_t end) {
      for (std::size_t point = begin; point < end; ++point)
        classes_[point] = lane_class_of(sweep, point);
    });
    const std::string whole_plan = plan_of(sweep) + sweep.settings.to_toml();
    if (ranks.broadcast(whole_plan) != whole_plan) {
      throw InputError(
          "the ranks have different settings; give them all the same files and options");
    }
    if (ranks.own == 0) rows_.resize(classes_.size());
  }

  void resume_from(const std::filesystem::path& journal) {
    journal_.emplace(journal, plan_of(sweep_), sweep_.settings,
                     std::bind_front(&Sweeper::hold, this));
  }

  void work(const Progress& progress) {
    const std::vector<std::size_t> pending = agree_on_pending();
    const std::vector<Batch> batches = batches_of(pending);
    const std::size_t threads = std::stoul(ranks_.broadcast(std::to_string(thread_count())));
    const std::size_t round_size =
        ranks_.count == 1 ? batches.size() : ranks_.count * threads * kBatchesOfThreadInRound;
    const auto total = static_cast<double>(batches.size());
    for (std::size_t first = 0; first < batches.size(); first += round_size) {
      const std::size_t end = std::min(first + round_size, batches.size());
      std::vector<Batch> own;
      for (std::size_t i = first + ranks_.own; i < end; i += ranks_.count)
        own.push_back(batches[i]);
      do_round(own, part_of(progress, static_cast<double>(first) / total,
                            static_cast<double>(end) / total));
    }
  }

  std::string write(const std::filesystem::path& out, const Paths& inputs) {
    CsvWriter header;
    header.add_header(sweep_.columns());
    std::string csv = header.text();
    for (const std::string& rows : rows_) csv += rows;
    OutputFile file(out, inputs);
    file.write(csv);
    file.sync();
    file.commit();
    if (journal_) journal_->retire();
    return csv;
  }

 private:
  void hold(std::size_t point, std::string_view rows) { rows_.at(point) = rows; }

  void keep(std::string_view records) {
    if (journal_) journal_->append(records);
    read_sweep_records(records, std::bind_front(&Sweeper::hold, this));
  }

  /// The points that are left, with those that can share lanes side by side.
  std::vector<std::size_t> agree_on_pending() const {
    std::string marks;
    for (const std::string& rows : rows_) marks += rows.empty() ? '?' : '.';
    marks = ranks_.broadcast(std::move(marks));
    std::vector<std::size_t> pending;
    for (std::size_t point = 0; point < marks.size(); ++point) {
      if (marks[point] == '?') pending.push_back(point);
    }
    std::ranges::stable_sort(pending, {}, [&](std::size_t point) { return classes_[point]; });
    return pending;
  }

  std::vector<Batch> batches_of(Batch pending) const {
    const std::size_t most = std::min(kPointsInBatch, pending.size() / ranks_.count + 1);
    std::vector<Batch> batches;
    for (std::size_t first = 0; first < pending.size(); first += batches.back().size()) {
      std::size_t size = 1;
      while (size < most && first + size < pending.size() &&
             classes_[pending[first + size]] == classes_[pending[first]]) {
        ++size;
      }
      batches.push_back(pending.subspan(first, size));
    }
    return batches;
  }

  std::string records_of(Batch batch, const Progress& progress) const {
    std::vector<Settings> networks;
    for (const std::size_t point : batch) networks.push_back(settings_at(sweep_, point));
    const std::vector<Findings> findings = analyze(analysis_, networks, progress);
    std::string records;
    for (std::size_t i = 0; i < batch.size(); ++i) {
      CsvWriter csv;
      for (const auto& row : findings[i].table(sweep_.lists_peaks() ? "peaks" : "summary").rows) {
        std::vector<Cell> cells = values_at(sweep_, batch[i]);
        cells.insert(cells.end(), row.begin(), row.end());
        csv.add_row(cells);
      }
      records += sweep_record(batch[i], csv.text());
    }
    return records;
  }

  void do_round(const std::vector<Batch>& batches, const Progress& progress) {
    std::mutex mutex;
    std::string to_send;
    const auto do_batch = [&](std::size_t index, std::size_t, const Progress& part) {
      const std::string records = records_of(batches[index], part);
      // Once another batch has failed, the engine cuts this one short.
      if (job_abandoned()) return;
      const std::scoped_lock lock(mutex);
      if (ranks_.own == 0) return keep(records);
      to_send += records;
    };
    parallel_slices(batches.size(), 1, do_batch, progress);
    const std::string received = ranks_.gather(std::move(to_send));
    if (ranks_.own == 0) keep(received);
  }

  const Sweep& sweep_;
  const Ranks& ranks_;
  Analysis analysis_;
  std::vector<std::uint64_t> classes_;
  std::vector<std::string> rows_;
  std::optional<SweepJournal> journal_;
};

Cell number_or_word(std::string_view field) {
  double number = 0;
  if (std::from_chars(field.begin(), field.end(), number).ec == std::errc{}) return number;
  return std::string(field);
}

}  // namespace

std::vector<std::string> Sweep::columns() const {
  std::vector<std::string> names = lists_peaks() ? peak_columns() : summary_columns(analysis.kind);
  for (std::size_t i = axes.size(); i-- > 0;) names.insert(names.begin(), axes[i].key);
  return names;
}

std::string run_sweep(const Sweep& sweep, const std::filesystem::path& out, const Paths& inputs,
                      const Ranks& ranks, const Progress& progress) {
  Sweeper sweeper(sweep, ranks);
  // The trial file goes again at once, so that a killed sweep leaves only its journal.
  if (ranks.own == 0 && !is_stream(out)) {
    static_cast<void>(OutputFile(out, inputs));
    sweeper.resume_from(out.native() + ".journal");
  }
  sweeper.work(progress);
  return ranks.own == 0 ? sweeper.write(out, inputs) : std::string();
}

bool is_stream(const std::filesystem::path& out) {
  std::error_code ignored;
  return out == "-" || out.parent_path() == "/dev" || out.parent_path() == "/dev/fd" ||
         out.parent_path() == "/proc/self/fd" || std::filesystem::is_other(out, ignored);
}

Table sweep_table(const std::string& csv) {
  CsvReader reader(InputFile("the sweep", csv), ',');
  Table table;
  for (; const CsvRow* row = reader.peek(); reader.pop()) {
    const bool is_header = table.columns.empty();
    if (!is_header) table.rows.emplace_back();
    for (std::size_t i = 0; i < row->size(); ++i) {
      if (is_header) {
        table.columns.emplace_back((*row)[i]);
      } else {
        table.rows.back().push_back(number_or_word((*row)[i]));
      }
    }
  }
  return table;
}

}  // namespace laserchorus
