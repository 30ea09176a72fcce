// Turns hetra::Error into Python's exceptions.

#include "bindings.hpp"

namespace hetra::python {
namespace {

nb::object exception_class(Errc code) {
  const auto from = [](const char* module, const char* name) -> nb::object {
    return nb::module_::import_(module).attr(name);
  };
  switch (code) {
    case Errc::value:
      return nb::borrow(PyExc_ValueError);
    case Errc::type:
      return nb::borrow(PyExc_TypeError);
    case Errc::index:
      return nb::borrow(PyExc_IndexError);
    case Errc::overflow:
      return nb::borrow(PyExc_OverflowError);
    case Errc::axis:
      return from("numpy.exceptions", "AxisError");
    case Errc::linear_algebra:
      return from("numpy.linalg", "LinAlgError");
    case Errc::exchange:
      return nb::borrow(PyExc_BufferError);
    case Errc::dtype:
      return from("hetra._errors", "DTypeError");
    case Errc::trace:
      return from("hetra._errors", "TracingError");
    case Errc::placement:
      return from("hetra._errors", "ExecutionPlacementError");
    case Errc::allocation:
      return from("hetra._errors", "USMAllocationError");
    case Errc::device_creation:
      return from("hetra._errors", "SyclDeviceCreationError");
    case Errc::context_creation:
      return from("hetra._errors", "SyclContextCreationError");
    case Errc::queue_creation:
      return from("hetra._errors", "SyclQueueCreationError");
    case Errc::sub_device:
      return from("hetra._errors", "SyclSubDeviceCreationError");
    case Errc::compilation:
      return from("hetra._errors", "SyclProgramCompilationError");
    case Errc::kernel_range:
      return from("hetra._errors", "SyclKernelInvalidRangeError");
    case Errc::kernel_argument:
      return from("hetra._errors", "KernelArgumentError");
    case Errc::kernel_submit:
      return from("hetra._errors", "SyclKernelSubmitError");
    case Errc::driver:
      break;
  }
  return nb::borrow(PyExc_RuntimeError);
}

void raise(const Error& error) {
  PyErr_SetObject(exception_class(error.code()).ptr(), decoded(error.what()).ptr());
}

void translate(const std::exception_ptr& thrown, void*) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    raise(error);
  }
}

}  // namespace

void raise_in_python() noexcept {
  try {
    try {
      throw;
    } catch (const Error& error) {
      raise(error);
    }
  } catch (nb::python_error& error) {
    error.restore();
  } catch (const std::bad_alloc&) {
    PyErr_NoMemory();
  } catch (const std::exception& error) {
    PyErr_SetString(PyExc_RuntimeError, error.what());
  }
}

nb::str decoded(std::string_view text) {
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the size goes with it.
  PyObject* object = PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace");
  if (object == nullptr) throw nb::python_error();
  return nb::steal<nb::str>(object);
}

void wrong_type(const char* name, const char* wanted, nb::handle given) {
  throw Error(Errc::type,
              std::string(name) + " must be " + wanted + ", not " + nb::inst_name(given).c_str());
}

void bind_errors(nb::module_&) { nb::register_exception_translator(translate); }

}  // namespace hetra::python
