#pragma once

// The plainest data on the host, which reaches a device without a call of the package. These give
// nothing for any other object.

#include <optional>

#include "convert.hpp"

namespace hetra::python::numpy {

/// A Python int that fits.
inline std::optional<std::int64_t> plain_integer(nb::handle object) {
  if (!PyLong_CheckExact(object.ptr())) return std::nullopt;
#if PY_VERSION_HEX >= 0x030C0000
  const auto* const number = reinterpret_cast<PyLongObject*>(object.ptr());
  if (PyUnstable_Long_IsCompact(number) != 0) return PyUnstable_Long_CompactValue(number);
#endif
  int overflow = 0;
  const std::int64_t value = PyLong_AsLongLongAndOverflow(object.ptr(), &overflow);
  return overflow == 0 ? std::optional(value) : std::nullopt;
}

/// A flat list of Python's ints and floats, in the type that NumPy gives it, or NumPy's array.
std::optional<Array> upload_plain(nb::handle object, const ArrayOptions& place);

/// A flat list of Python's ints, or NumPy's array of integers or bools, to index `x` with.
std::optional<Array> upload_index(nb::handle object, const Array& x);

}  // namespace hetra::python::numpy
