#pragma once

// NumPy's C API, and the facts of its arrays.

#include <optional>
#include <span>

#include "convert.hpp"

#define NPY_NO_DEPRECATED_API NPY_2_0_API_VERSION
#define NPY_TARGET_VERSION NPY_2_0_API_VERSION
#include <numpy/arrayobject.h>

namespace hetra::python::numpy {

/// Must precede any use of the API. It is `static` because each file has its own table of that.
static inline void import_numpy_api() {
  made_once([] {
    if (PyArray_ImportNumPyAPI() != 0) throw nb::python_error();
    return true;
  });
}

inline PyArrayObject* numpys(nb::handle object) {
  return reinterpret_cast<PyArrayObject*>(object.ptr());
}

/// The type of NumPy's array, if it is one of hetra's in the machine's byte order.
inline std::optional<DType> held_type(PyArrayObject* x) {
  for (std::size_t i = kDTypes.size(); i-- > 0;) {
    const auto type = static_cast<DType>(i);
    if (to_python(type).ptr() == reinterpret_cast<PyObject*>(PyArray_DESCR(x))) return type;
  }
  return std::nullopt;
}

inline std::span<const std::int64_t> shape_of(PyArrayObject* x) {
  return {PyArray_DIMS(x), static_cast<std::size_t>(PyArray_NDIM(x))};
}

}  // namespace hetra::python::numpy
