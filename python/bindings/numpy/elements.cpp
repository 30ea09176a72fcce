// An element is a value. On the host it is NumPy's own scalar. Elsewhere it is a copy that stays on
// the device, so that getting it does not wait.

#include "hetra/detail/direct.hpp"
#include "hetra/fuse.hpp"
#include "numpy/ndarray.hpp"

namespace hetra::python::numpy {
namespace {

struct ScalarClasses {
  std::array<PyTypeObject*, kDTypes.size()> types{};
  /// NumPy has only one false and one true.
  std::array<nb::handle, 2> truths;
};

const ScalarClasses& scalar_classes() {
  return made_once([] {
    ScalarClasses found;
    for (std::size_t i = 0; i < kDTypes.size(); ++i) {
      const nb::handle type = nb::getattr(to_python(static_cast<DType>(i)), "type").release();
      found.types[i] = reinterpret_cast<PyTypeObject*>(type.ptr());
    }
    const nb::handle boolean = reinterpret_cast<PyObject*>(found.types[index_of(DType::boolean)]);
    found.truths = {boolean(false).release(), boolean(true).release()};
    return found;
  });
}

/// NumPy's ABI has a scalar's value just after the object's header.
void* value_in(PyObject* scalar) { return scalar + 1; }

/// A size that is known at compile time needs no call.
void copy_element(DType dtype, void* target, const void* source) {
  const std::int64_t size = size_of(dtype);
  if (size == 8) {
    std::memcpy(target, source, 8);
  } else if (size == 4) {
    std::memcpy(target, source, 4);
  } else {
    std::memcpy(target, source, size);
  }
}

nb::object numpy_scalar(DType dtype, const void* value) {
  const ScalarClasses& known = scalar_classes();
  if (dtype == DType::boolean) {
    return nb::borrow(known.truths[*static_cast<const std::uint8_t*>(value) != 0 ? 1 : 0]);
  }
  // Allocating may run the collector, and so any code.
  Element element;
  copy_element(dtype, &element, value);
  PyTypeObject* const type = known.types[index_of(dtype)];
  PyObject* const scalar = type->tp_alloc(type, 0);
  if (scalar == nullptr) throw nb::python_error();
  copy_element(dtype, value_in(scalar), &element);
  return nb::steal(scalar);
}

/// For an array with no axes. No object if its element stays on its device.
nb::object value_of(const Array& x) {
  if (nb::object value = try_get_element(x, 0); value.is_valid()) return value;
  if (!x.queue().device().info().has_aspect_host || Trace::is_traced(x)) return {};
  const Element value = x.item().to(x.dtype());
  return numpy_scalar(x.dtype(), &value);
}

}  // namespace

nb::object make_result(Array&& array) {
  if (array.ndim() != 0) return make_ndarray(std::move(array));
  nb::object value = value_of(array);
  return value.is_valid() ? value : make_object(classes.device_scalar, std::move(array));
}

nb::object element_of(const Array& view) {
  nb::object value = value_of(view);
  return value.is_valid() ? value
                          : make_object(classes.device_scalar, asarray(view, {}, Copy::always));
}

nb::object try_get_element(const Array& x, std::int64_t offset) {
  const std::byte* const value = direct::element_to_read(x, offset);
  return value != nullptr ? numpy_scalar(x.dtype(), value) : nb::object();
}

bool try_set_element(const Array& x, std::int64_t offset, nb::handle value) {
  PyObject* const raw = value.ptr();
  const void* source = nullptr;
  if (Py_TYPE(raw) == scalar_classes().types[index_of(x.dtype())]) {
    source = value_in(raw);
  } else if (PyFloat_CheckExact(raw) && x.dtype() == DType::float64) {
    source = &reinterpret_cast<PyFloatObject*>(raw)->ob_fval;
  }
  std::byte* const target =
      source != nullptr && x.writable() ? direct::element(x, offset) : nullptr;
  if (target != nullptr) copy_element(x.dtype(), target, source);
  return target != nullptr;
}

std::optional<Scalar> plain_scalar(nb::handle object) {
  PyObject* const raw = object.ptr();
  if (PyFloat_CheckExact(raw)) return PyFloat_AS_DOUBLE(raw);
  if (PyLong_CheckExact(raw) || PyBool_Check(raw) || PyComplex_CheckExact(raw)) {
    return try_scalar(object);
  }
  const auto& types = scalar_classes().types;
  const auto* const match = std::ranges::find(types, Py_TYPE(raw));
  if (match == types.end()) return std::nullopt;
  return Scalar::load(static_cast<DType>(match - types.begin()), value_in(raw));
}

std::optional<Operand> plain_operand(nb::handle object) {
  if (const Array* array = plain_array(object)) return *array;
  if (const auto scalar = plain_scalar(object)) return *scalar;
  return std::nullopt;
}

}  // namespace hetra::python::numpy
