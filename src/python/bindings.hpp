#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <memory>
#include <utility>
#include <vector>

#include "laserchorus/engine/parallel.hpp"

namespace laserchorus::python {

namespace nb = nanobind;

void bind_settings(nb::module_& module);
void bind_dynamics(nb::module_& module);
void bind_recognition(nb::module_& module);

/// How to carry out a long call: the most threads, and a callable for the progress or None.
using Job = std::pair<std::size_t, nb::object>;

/// Calls `work(progress)` without the GIL. Each report of progress is a chance to stop on Ctrl-C.
template <class Work>
auto carry_out(const Job& job, const Work& work) {
  const Progress progress = [&listener = job.second](double fraction) {
    const nb::gil_scoped_acquire acquired;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    if (!listener.is_none()) listener(fraction);
  };
  const nb::gil_scoped_release released;
  const ThreadLimit limit(job.first);
  return work(progress);
}

/// A NumPy array that takes over the vector's memory.
template <class T>
nb::object to_array(std::vector<T> values, std::initializer_list<std::size_t> shape) {
  auto held = std::make_unique<std::vector<T>>(std::move(values));
  const nb::capsule owner(
      held.get(), [](void* vector) noexcept { delete static_cast<std::vector<T>*>(vector); });
  return nb::ndarray<nb::numpy, T>(held.release()->data(), shape, owner).cast();
}

template <class T>
nb::object to_array(std::vector<T> values) {
  const std::size_t size = values.size();
  return to_array(std::move(values), {size});
}

}  // namespace laserchorus::python
