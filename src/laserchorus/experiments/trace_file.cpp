#include "laserchorus/experiments/trace_file.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <system_error>

#include "laserchorus/engine/parallel.hpp"
#include "laserchorus/engine/simulate.hpp"
#include "laserchorus/io/array_header.hpp"
#include "laserchorus/io/csv_writer.hpp"
#include "laserchorus/io/input_file.hpp"

namespace laserchorus {
namespace {

constexpr std::size_t kDriveValuesInSlice = 1 << 21;
constexpr std::size_t kMostRunsInSlice = 256;
constexpr std::size_t kMostGatheredValues = 1 << 21;
constexpr std::size_t kValuesInCsvPiece = 1 << 15;

/// Takes values and the offset, in bytes, that they have in an array of all the traces.
using ByteSink = std::function<void(std::uint64_t offset, std::string_view bytes)>;

struct TraceJob {
  const Scenario& scenario;
  const std::optional<DriveFile>& drive;
  TraceSketch* first_run;
  std::size_t runs = drive ? drive->runs() : 1;
  std::size_t samples = scenario.detector.samples;
  std::size_t channels = scenario.detector.channels();

  std::uint64_t bytes(std::size_t value_bytes) const {
    const double size = static_cast<double>(runs) * static_cast<double>(samples) *
                        static_cast<double>(channels * value_bytes);
    return static_cast<std::uint64_t>(std::min(size, 1e18));
  }
};

template <class T>
void simulate_as_bytes(const TraceJob& job, const ByteSink& sink, const Progress& progress) {
  const std::size_t drive_size = job.drive ? job.drive->rows() * job.drive->lasers() : 0;
  const auto do_slice = [&](std::size_t begin, std::size_t end, const Progress& part) {
    std::vector<double> drives((end - begin) * drive_size);
    if (job.drive) job.drive->read(begin, drives);
    std::vector<Run> runs;
    for (std::size_t run = begin; run < end; ++run) {
      runs.push_back(
          {&job.scenario, std::span(drives).subspan((run - begin) * drive_size, drive_size), run});
    }
    // Short runs are gathered, as one large write costs far less than many small ones.
    const std::size_t run_size = job.samples * job.channels;
    const bool gathers = run_size <= kMostGatheredValues / runs.size();
    std::vector<T> gathered(gathers ? runs.size() * run_size : 0);
    const auto write = [&](std::size_t place, const std::vector<T>& values) {
      sink((begin * run_size + place) * sizeof(T),
           {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)});
    };
    const auto take = [&](std::size_t run, std::size_t first, std::span<const double> values) {
      if (begin + run == 0 && job.first_run != nullptr) job.first_run->add(first, values);
      const std::size_t place = run * run_size + first * job.channels;
      if (gathers) {
        std::ranges::copy(values, gathered.data() + place);
      } else {
        write(place, {values.begin(), values.end()});
      }
    };
    simulate(runs, take, part);
    write(0, gathered);
  };
  const std::size_t slice = std::bit_floor(kDriveValuesInSlice / (drive_size + 1) + 1);
  parallel_slices(job.runs, std::min(slice, kMostRunsInSlice) * batch_factor(job.scenario.solver),
                  do_slice, progress);
}

template <class T>
void write_npy(const TraceJob& job, OutputFile& file, const Progress& progress) {
  const std::string header =
      npy_header(ElementKind::kFloat, sizeof(T), {job.runs, job.samples, job.channels});
  file.expect_size(job.bytes(sizeof(T)));
  file.write(header);
  const auto write = [&](std::uint64_t offset, std::string_view bytes) {
    file.write_at(header.size() + offset, bytes);
  };
  simulate_as_bytes<T>(job, write, progress);
}

/// Runs finish in any order and may start again, while text can only be written once and in
/// order. So a CSV's values wait in an unnamed file.
class Spool {
 public:
  Spool() { check(file_ != nullptr); }
  void write(std::uint64_t offset, std::string_view bytes) const {
    errno = ENOSPC;  // A short write sets no error of its own.
    check(::pwrite(::fileno(file_.get()), bytes.data(), bytes.size(), static_cast<off_t>(offset)) ==
          std::ssize(bytes));
  }
  template <class T>
  std::vector<T> read(std::uint64_t first, std::size_t count) const {
    std::vector<T> values(count);
    check(::pread(::fileno(file_.get()), values.data(), count * sizeof(T),
                  static_cast<off_t>(first * sizeof(T))) ==
          static_cast<ssize_t>(count * sizeof(T)));
    return values;
  }

 private:
  static void check(bool succeeded) {
    if (!succeeded) throw std::system_error(errno, std::generic_category(), "a temporary file");
  }
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{std::tmpfile(), std::fclose};
};

template <class T>
CsvWriter csv_rows(const TraceJob& job, const Spool& spool, std::size_t begin, std::size_t end) {
  const std::vector<T> values = spool.read<T>(begin * job.channels, (end - begin) * job.channels);
  CsvWriter csv;
  for (std::size_t row = begin; row < end; ++row) {
    if (job.runs > 1) csv.add(static_cast<std::int64_t>(row / job.samples + 1));
    csv.add(job.scenario.detector.time_ns(row % job.samples));
    for (std::size_t i = 0; i < job.channels; ++i)
      csv.add(values[(row - begin) * job.channels + i]);
    csv.end_row();
  }
  return csv;
}

template <class T>
void write_csv(const TraceJob& job, OutputFile& file, const Progress& progress) {
  constexpr std::size_t kLeastCharacters = 2;
  file.expect_size(job.bytes(kLeastCharacters));
  const Spool spool;
  simulate_as_bytes<T>(job, std::bind_front(&Spool::write, &spool), part_of(progress, 0, 0.5));

  std::vector<std::string> columns = channel_names(job.scenario.detector);
  columns.insert(columns.begin(), "time_ns");
  if (job.runs > 1) columns.insert(columns.begin(), "run");
  CsvWriter header;
  header.add_header(columns);
  header.drain_into(file);

  const std::size_t rows = job.runs * job.samples;
  const std::size_t piece_rows = kValuesInCsvPiece / job.channels + 1;
  std::vector<CsvWriter> pieces(8 * thread_count());
  for (std::size_t first = 0; first < rows; first += pieces.size() * piece_rows) {
    parallel_slices(std::min(rows - first, pieces.size() * piece_rows), piece_rows,
                    [&](std::size_t begin, std::size_t end, const Progress&) {
                      pieces[begin / piece_rows] =
                          csv_rows<T>(job, spool, first + begin, first + end);
                    });
    for (CsvWriter& piece : pieces) piece.drain_into(file);
    if (progress) progress(0.5 + 0.5 * static_cast<double>(first) / static_cast<double>(rows));
  }
}

}  // namespace

std::vector<std::string> channel_names(const Detector& detector) {
  constexpr const char* kNames[] = {"amplitude", "intensity", "phase_rad", "carriers"};
  std::vector<std::string> names;
  for (const Quantity quantity : detector.quantities) {
    for (const std::size_t laser : detector.lasers) {
      names.push_back(fmt::format("{}_{}", kNames[static_cast<int>(quantity)], laser + 1));
    }
  }
  return names;
}

void simulate_to_file(const Scenario& scenario, const std::optional<DriveFile>& drive,
                      const std::filesystem::path& path, const Paths& inputs,
                      const Progress& progress, TraceSketch* first_run) {
  const bool npy = ::strcasecmp(path.extension().c_str(), ".npy") == 0;
  if (npy && std::filesystem::is_fifo(path)) {
    refuse_file(path, "an .npy is written out of order, so it cannot go to a pipe; give a file");
  }
  OutputFile file(path, inputs);
  const TraceJob job{scenario, drive, first_run};
  if (scenario.solver.precision() == Precision::float32) {
    (npy ? write_npy<float> : write_csv<float>)(job, file, progress);
  } else {
    (npy ? write_npy<double> : write_csv<double>)(job, file, progress);
  }
  file.commit();
}

}  // namespace laserchorus
