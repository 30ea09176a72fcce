#pragma once

// The functions and ufuncs of `hetra.numpy`. Each tries a shortcut in C++ for its common calls, and
// leaves the others to a function of the package.

#include <array>
#include <optional>
#include <span>
#include <string_view>

#include "hetra/detail/op.hpp"
#include "numpy/ndarray.hpp"

namespace hetra::python::numpy {

/// The arguments of a vector call.
struct Call {
  std::span<PyObject* const> positional;
  /// A tuple, or null. Their values follow the positional ones.
  PyObject* keywords;

  /// The arguments of these names, with None for one that is left out. The first `by_position` may
  /// be given without their names. Nothing if there is any other.
  template <std::size_t kCount>
  std::optional<std::array<nb::handle, kCount>> match(const char* const (&names)[kCount],  // NOLINT
                                                      std::size_t by_position = kCount) const {
    if (positional.size() > by_position) return std::nullopt;
    std::array<nb::handle, kCount> found;
    found.fill(Py_None);
    std::ranges::copy(positional, found.begin());
    for (Py_ssize_t i = 0; keywords != nullptr && i < PyTuple_GET_SIZE(keywords); ++i) {
      const auto* const name = std::ranges::find_if(names, [&](const char* one) {
        return PyUnicode_CompareWithASCIIString(PyTuple_GET_ITEM(keywords, i), one) == 0;
      });
      const std::size_t at = name - names;
      if (at == kCount || at < positional.size()) return std::nullopt;
      found[at] = *(positional.data() + positional.size() + i);
    }
    return found;
  }

  bool has_keyword(const char* name) const {
    for (Py_ssize_t i = 0; keywords != nullptr && i < PyTuple_GET_SIZE(keywords); ++i) {
      if (PyUnicode_CompareWithASCIIString(PyTuple_GET_ITEM(keywords, i), name) == 0) return true;
    }
    return false;
  }
};

/// Which calls NumPy may answer on the host. See delegation.hpp.
struct Delegation {
  /// NumPy's, or None.
  PyObject* function;
  /// The greatest sum of the arrays' sizes and the integers among the arguments.
  std::int64_t most;
  /// Whether the function changes its first argument.
  bool writes;
};

struct Dispatcher;

/// Gives no object for a call that it does not handle.
using Shortcut = nb::object (*)(const Dispatcher&, const Call&);

struct Dispatcher {
  PyObject head;
  vectorcallfunc vectorcall;
  Shortcut shortcut;
  Delegation delegation;
  /// Takes every call.
  PyObject* general;

  // For a ufunc:

  /// NumPy's, which computes on numbers alone; or None.
  PyObject* on_numbers;
  std::size_t inputs;
  /// For the highest `Kind` among the inputs, the operation that has NumPy's rules, if one does.
  std::array<std::optional<Op>, 5> ops;
};

/// Null for a function that has none.
Shortcut shortcut_named(std::string_view name);

// These give no object for a call that they do not handle.
nb::object apply_ufunc(const Dispatcher& ufunc, std::span<PyObject* const> inputs,
                       nb::handle out = Py_None);
/// `target op= other`.
nb::object apply_in_place(const Dispatcher& ufunc, nb::handle target, nb::handle other);
/// `array.__array_ufunc__(ufunc, "__call__", ...)`, which `numpy.float64(2) * array` comes to.
nb::object answer_numpys_ufunc(const Dispatcher&, const Call& call);
nb::object multiply_matrices(nb::handle x1, nb::handle x2);

/// Where new arrays go: with the arguments of the function that is running, if there is one.
ArrayOptions current_place();

}  // namespace hetra::python::numpy
