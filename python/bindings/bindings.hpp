#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/complex.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <string>

#include "hetra/array.hpp"
#include "hetra/embedding.hpp"
#include "hetra/error.hpp"
#include "hetra/kernel.hpp"
#include "hetra/kernel_bundle.hpp"
#include "hetra/placement.hpp"
#include "hetra/platform.hpp"
#include "hetra/selection.hpp"
#include "threads.hpp"

namespace hetra::python {

using namespace nb::literals;  // NOLINT(google-build-using-namespace)

/// An argument that may be any object, None too. The function converts it itself, so that an error
/// can say more than that the signature does not match.
struct Any : nb::handle {};

using ArrayClass = nb::class_<Array>;

void bind_errors(nb::module_& module);
void bind_enums(nb::module_& module);
void bind_devices(nb::module_& module);
void bind_platforms(nb::module_& module);
void bind_contexts(nb::module_& module);
void bind_events(nb::module_& module);
void bind_memory(nb::module_& module);
void bind_kernels(nb::module_& module);
void bind_kernel_arguments(nb::module_& module);
void bind_queues(nb::module_& module);
void bind_placement(nb::module_& module);
ArrayClass bind_array(nb::module_& module);
void bind_methods(ArrayClass& array);
void bind_indexing(nb::module_& module, ArrayClass& array);
void bind_elementwise(nb::module_& module, ArrayClass& array);
void bind_creation(nb::module_& module);
void bind_manipulation(nb::module_& module);
void bind_reductions(nb::module_& module);
void bind_data_types(nb::module_& module);
void bind_searching(nb::module_& module);
void bind_linalg(nb::module_& module, ArrayClass& array);
void bind_fft(nb::module_& module);
void bind_random(nb::module_& module);
void bind_dlpack(nb::module_& module, ArrayClass& array);
void bind_buffer(nb::module_& module, ArrayClass& array);
void bind_cuda_interface(nb::module_& module, ArrayClass& array);
void bind_native(nb::module_& module);
void bind_protocols(ArrayClass& array);
void bind_profile(nb::module_& module);
void bind_statistics(nb::module_& module);
void bind_elementwise_kernel(nb::module_& module);
void bind_fuse(nb::module_& module);
void bind_numpy(nb::module_& module);

/// A class that has been bound, to add to.
template <class T>
nb::class_<T> class_of() {
  return nb::borrow<nb::class_<T>>(nb::type<T>());
}

/// While it lives, Ctrl-C ends a long wait.
struct Interruption : Interruptible {
  Interruption()
      : Interruptible([] {
          if (holds_gil() && PyErr_CheckSignals() != 0) throw nb::python_error();
        }) {}
};

/// For the `def` of a function that may wait.
inline constexpr nb::call_guard<Interruption> kInterruptible;

/// For a queue or an event.
template <class Waitable>
void wait_on(const Waitable& waitable) {
  const Interruption interruption;
  waitable.wait();
}

/// Calls `make`, which allocates through Python, and if memory runs out once more after the pools
/// have given way.
template <class Make>
auto with_room(const Make& make) {
  try {
    return make();
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_MemoryError) || pool_usage().cached == 0) throw;
  }
  release_cached();
  return make();
}

/// Like `Array::item`, for Python code that could branch on it: a traced array is refused.
Scalar item_of(const Array& x);

/// Throws a TypeError: "`name` must be `wanted`, not" the type of `given`.
[[noreturn]] void wrong_type(const char* name, const char* wanted, nb::handle given);

/// Text from a driver, which need not be UTF-8.
nb::str decoded(std::string_view text);

/// Sets Python's exception for the C++ one that is being handled.
void raise_in_python() noexcept;

/// The array in an array or element of `hetra.numpy`; null for any other object.
Array* ndarray_instance(nb::handle object);

/// The C++ value of an instance of a bound class; null for any other object.
template <class T>
T* instance(nb::handle object) {
  static auto* const type = reinterpret_cast<PyTypeObject*>(nb::type<T>().ptr());
  if (PyObject_TypeCheck(object.ptr(), type) != 0 && nb::inst_ready(object)) {
    return nb::inst_ptr<T>(object);
  }
  if constexpr (std::same_as<T, Array>) return ndarray_instance(object);
  return nullptr;
}

/// Like `instance`, but throws a TypeError for any other object.
template <class T>
T& required(nb::handle object, const char* name) {
  T* value = instance<T>(object);
  if (value == nullptr) {
    wrong_type(name, (std::string("a ") + nb::str(nb::type<T>().attr("__name__")).c_str()).c_str(),
               object);
  }
  return *value;
}

/// The values of an iterable of instances.
template <class T>
std::vector<T> each_required(nb::handle objects, const char* name) {
  std::vector<T> values;
  for (const nb::handle item : objects) values.push_back(required<T>(item, name));
  return values;
}

inline bool is_list_or_tuple(nb::handle object) {
  return nb::isinstance<nb::list>(object) || nb::isinstance<nb::tuple>(object);
}

/// Defines `==` and `hash` by `identity(object)`, an address. `Others` can be equal too.
template <class... Others, class T, class Identity>
void def_identity(nb::class_<T>& bound, Identity identity) {
  bound.def("__eq__", [identity](const T& self, Any other) {
    const auto is_same = [&](const auto* that) {
      return that != nullptr && identity(*that) == identity(self);
    };
    return (is_same(instance<T>(other)) || ... || is_same(instance<Others>(other)));
  });
  bound.def("__hash__", [identity](const T& self) {
    return reinterpret_cast<std::uintptr_t>(identity(self)) / alignof(void*);
  });
}

}  // namespace hetra::python

namespace nanobind::detail {

template <>
struct has_arg_defaults<hetra::python::Any> : std::true_type {};

template <>
struct type_caster<hetra::python::Any> {
  NB_TYPE_CASTER(hetra::python::Any, const_name("object"))

  bool from_python(handle source, std::uint32_t, cleanup_list*) noexcept {
    value = {source};
    return true;
  }
};

}  // namespace nanobind::detail
