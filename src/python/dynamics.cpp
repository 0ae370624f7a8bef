#include <algorithm>

#include "laserchorus/engine/simulate.hpp"
#include "laserchorus/experiments/sweep.hpp"
#include "laserchorus/experiments/trace_file.hpp"
#include "python/bindings.hpp"

namespace laserchorus::python {
namespace {

/// Runs, then rows or samples, then lasers or channels.
template <class T>
using Block = nb::ndarray<T, nb::ndim<3>, nb::c_contig, nb::device::cpu>;

// Planning is serial and its memory grows with the runs, so a huge batch goes in slices.
constexpr std::size_t kRunsPlannedAtOnce = 4096;

/// One drive serves every run.
template <class T>
void simulate_into(const Scenario& scenario, const Block<const double>& drives,
                   const Block<T>& traces, const Job& job) {
  const std::size_t drive_size = drives.shape(1) * drives.shape(2);
  const auto do_slice = [&](std::size_t begin, std::size_t end, const Progress& part) {
    std::vector<Run> runs;
    for (std::size_t run = begin; run < end; ++run) {
      const double* drive = drives.data() + run % drives.shape(0) * drive_size;
      runs.push_back({&scenario, {drive, drive_size}, run});
    }
    const auto keep = [&](std::size_t run, std::size_t first, std::span<const double> values) {
      std::ranges::copy(values, &traces(begin + run, first, 0));
    };
    simulate(runs, keep, part);
  };
  carry_out(job, [&](const Progress& progress) {
    parallel_slices(traces.shape(0), kRunsPlannedAtOnce, do_slice, progress);
  });
}

template <class T>
bool holds_only(const Table& table, std::size_t column) {
  return std::ranges::all_of(
      table.rows, [&](const auto& row) { return std::holds_alternative<T>(row[column]); });
}

template <class T>
std::vector<T> cells_of(const Table& table, std::size_t column) {
  std::vector<T> cells;
  cells.reserve(table.rows.size());
  for (const auto& row : table.rows) cells.push_back(std::get<T>(row[column]));
  return cells;
}

/// Each column as an array if it holds one kind of number, or else as a list.
nb::dict to_columns(const Table& table) {
  nb::dict columns;
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    const char* name = table.columns[column].c_str();
    if (holds_only<double>(table, column)) {
      columns[name] = to_array(cells_of<double>(table, column));
    } else if (holds_only<std::int64_t>(table, column)) {
      columns[name] = to_array(cells_of<std::int64_t>(table, column));
    } else {
      nb::list cells;
      for (const auto& row : table.rows) cells.append(row[column]);
      columns[name] = cells;
    }
  }
  return columns;
}

void init_analysis(Analysis* self, std::string_view kind, const Block<const double>& drive,
                   const std::filesystem::path& data) {
  new (self) Analysis{analysis_named(kind),
                      {drive.data(), drive.data() + drive.size()},
                      data.empty() ? nullptr : std::make_shared<DataSet>(read_data_set(data))};
}

nb::tuple analyze_one(const Analysis& analysis, const Settings& settings, const Job& job) {
  const Findings findings = carry_out(job, [&](const Progress& progress) {
    return std::move(analyze(analysis, {&settings, 1}, progress).front());
  });
  nb::dict details;
  for (const auto& [name, table] : findings.details) details[name.c_str()] = to_columns(table);
  return nb::make_tuple(to_columns(findings.summary), details, findings.notes);
}

/// A range as `--vary` takes it, or the values themselves.
using AxisValues = std::variant<std::string, std::vector<Cell>>;

nb::dict sweep_over(const Analysis& analysis, const Settings& settings,
                    const std::vector<std::pair<std::string, AxisValues>>& axes,
                    const std::filesystem::path& out, const Job& job) {
  Sweep sweep{analysis, settings};
  for (const auto& [key, values] : axes) {
    const auto* range = std::get_if<std::string>(&values);
    sweep.axes.push_back(range != nullptr ? parse_sweep_axis(key + "=" + *range)
                                          : SweepAxis{key, std::get<std::vector<Cell>>(values)});
  }
  return to_columns(carry_out(job, [&](const Progress& progress) {
    return sweep_table(run_sweep(sweep, out, {}, {}, progress));
  }));
}

}  // namespace

void bind_dynamics(nb::module_& module) {
  nb::class_<Scenario>(module, "Scenario")
      .def("__init__",
           [](Scenario* self, const Settings& settings) {
             new (self) Scenario(scenario_from(settings));
           })
      .def("trace_shape",
           [](const Scenario& self) {
             return std::pair(self.detector.samples, self.detector.channels());
           })
      .def("is_double",
           [](const Scenario& self) { return self.solver.precision() == Precision::float64; })
      .def("channels", [](const Scenario& self) { return channel_names(self.detector); })
      .def("time_ns",
           [](const Scenario& self) {
             std::vector<double> times(self.detector.samples);
             for (std::size_t i = 0; i < times.size(); ++i) times[i] = self.detector.time_ns(i);
             return to_array(std::move(times));
           })
      .def("simulate_into", &simulate_into<float>, nb::arg(), nb::arg().noconvert(), nb::arg())
      .def("simulate_into", &simulate_into<double>, nb::arg(), nb::arg().noconvert(), nb::arg());

  nb::class_<Analysis>(module, "Analysis")
      .def("__init__", &init_analysis)
      .def("analyze", &analyze_one)
      .def("sweep", &sweep_over);
}

}  // namespace laserchorus::python
