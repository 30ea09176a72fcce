#pragma once

// The objects of `hetra.numpy`: a second Python type over `Array`, with NumPy's rules.
//
// Its base class is written against Python's own API, because operators and indexing sit in inner
// loops. They handle here the calls for which hetra's rules are NumPy's. The package derives
// `ndarray` and `DeviceScalar` from that class, and gets every other call.

#include <optional>
#include <span>
#include <vector>

#include "convert.hpp"

namespace hetra::python::numpy {

struct NdArray {
  PyObject head;
  Array array;
  /// What owns the memory, if this is a view.
  PyObject* base;
};

struct Classes {
  PyTypeObject* base = nullptr;
  PyTypeObject* ndarray = nullptr;
  /// An element that stays on its device. It has no axes, and never changes.
  PyTypeObject* device_scalar = nullptr;
};
inline constinit Classes classes;

/// `object` is of the base class.
inline NdArray& object_of(nb::handle object) { return *reinterpret_cast<NdArray*>(object.ptr()); }

inline bool is_ndarray(nb::handle object) { return Py_TYPE(object.ptr()) == classes.ndarray; }
inline bool is_device_scalar(nb::handle object) {
  return Py_TYPE(object.ptr()) == classes.device_scalar;
}

/// The array in an `ndarray` or a `DeviceScalar`. Null for a subclass, whose hooks must run.
inline const Array* plain_array(nb::handle object) {
  return is_ndarray(object) || is_device_scalar(object) ? &object_of(object).array : nullptr;
}

/// A new object of `type`, which is derived from the base class. No hook runs.
nb::object make_object(PyTypeObject* type, Array&& array, nb::handle base = {});
inline nb::object make_ndarray(Array&& array) {
  return make_object(classes.ndarray, std::move(array));
}

/// An array made from the array `source`: of its subclass, and its view if they share memory.
nb::object derived_from(nb::handle source, Array&& array);
/// Likewise for the same elements, so that a `DeviceScalar` stays one.
nb::object twin_of(nb::handle source, Array&& array);

// Elements (elements.cpp)

/// A new array as a function returns it: itself, or its element if it has no axes.
nb::object make_result(Array&& array);
/// The value that a view with no axes has now.
nb::object element_of(const Array& view);
// These read and write the element at `offset` from the first where it lies, or else decline.
nb::object try_get_element(const Array& x, std::int64_t offset);
bool try_set_element(const Array& x, std::int64_t offset, nb::handle value);
/// The value of a Python number, or of a NumPy scalar of one of hetra's types.
std::optional<Scalar> plain_scalar(nb::handle object);
/// A plain array or scalar.
std::optional<Operand> plain_operand(nb::handle object);

// The slots of the base class, by file

using Slots = std::vector<PyType_Slot>;
void add_indexing_slots(Slots& slots);
void add_operator_slots(Slots& slots);

template <class Function>
PyType_Slot slot(int number, Function* function) {
  return {number, reinterpret_cast<void*>(function)};
}

/// Runs the body of a slot that returns an object.
template <class Body>
PyObject* guarded(const Body& body) noexcept {
  try {
    const Interruption interruption;
    return body().release().ptr();
  } catch (...) {
    raise_in_python();
    return nullptr;
  }
}

/// Runs a shortcut. If hetra refuses its arguments, before anything is written, this gives no
/// object: the general path then finds NumPy's answer, or raises NumPy's error.
template <class Body>
nb::object attempt(const Body& body) {
  try {
    return body();
  } catch (const Error& error) {
    constexpr std::array kRefusals{Errc::value, Errc::type,     Errc::dtype,         Errc::axis,
                                   Errc::index, Errc::overflow, Errc::linear_algebra};
    if (std::ranges::count(kRefusals, error.code()) == 0) throw;
    return {};
  }
}

void bind_ndarray(nb::module_& module);
void bind_operators(nb::module_& module);
void bind_dispatcher(nb::module_& module);
void bind_following(nb::module_& module);

}  // namespace hetra::python::numpy
