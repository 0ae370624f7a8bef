#include <system_error>

#include "laserchorus/error.hpp"
#include "laserchorus/version.hpp"
#include "python/bindings.hpp"

namespace nb = nanobind;

NB_MODULE(_core, module) {
  using namespace laserchorus;
  module.attr("version") = version();
  nb::exception<InputError>(module, "InputError", PyExc_ValueError).doc() =
      "A fault that the caller can mend. The message is the one that the command would print.";
  nb::register_exception_translator([](const std::exception_ptr& failure, void*) {
    try {
      std::rethrow_exception(failure);
    } catch (const std::system_error& error) {
      PyErr_SetObject(PyExc_OSError, nb::make_tuple(error.code().value(), error.what()).ptr());
    }
  });
  python::bind_settings(module);
  python::bind_dynamics(module);
  python::bind_recognition(module);
}
