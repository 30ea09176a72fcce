#pragma once

// The common calls of the functions that inner loops use, which so need no Python frame. This is
// what the shortcuts share: tests of whether an argument is plain.

#include "numpy/dispatcher.hpp"
#include "numpy/host_data.hpp"

namespace hetra::python::numpy {

inline bool is_int(nb::handle object) { return PyLong_CheckExact(object.ptr()) != 0; }

inline bool is_shape(nb::handle object) {
  return is_list_or_tuple(object) ? std::ranges::all_of(Items(object), is_int) : is_int(object);
}

/// None, an integer, or a tuple of them.
inline bool is_axes(nb::handle object) {
  return object.is_none() || (!PyList_Check(object.ptr()) && is_shape(object));
}

/// The array in an `ndarray`, or else null.
inline const Array* array_in(nb::handle object) {
  return is_ndarray(object) ? &object_of(object).array : nullptr;
}

/// The array in the only argument, if that is an `ndarray`.
inline const Array* only_array(const Call& call) {
  return call.keywords == nullptr && call.positional.size() == 1 ? array_in(call.positional[0])
                                                                 : nullptr;
}

/// Those that only make views, by the names of their functions.
std::span<const Named<Shortcut>> view_shortcuts();
/// Those of products, norms and solvers.
std::span<const Named<Shortcut>> linalg_shortcuts();

}  // namespace hetra::python::numpy
