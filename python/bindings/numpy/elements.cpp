// An element is a value. On the host it is NumPy's own scalar. Elsewhere it is a copy that stays on
// the device, so that getting it does not wait.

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
  // Not made by a static's initialiser, whose lock must not be held while Python runs.
  static constinit ScalarClasses found;
  if (!found.truths.back().is_valid()) {
    for (std::size_t i = 0; i < kDTypes.size(); ++i) {
      const nb::handle type = nb::getattr(to_python(static_cast<DType>(i)), "type").release();
      found.types[i] = reinterpret_cast<PyTypeObject*>(type.ptr());
    }
    const nb::handle boolean = reinterpret_cast<PyObject*>(found.types[index_of(DType::boolean)]);
    found.truths = {boolean(false).release(), boolean(true).release()};
  }
  return found;
}

/// NumPy's ABI has a scalar's value just after the object's header.
void* value_in(PyObject* scalar) { return scalar + 1; }

nb::object numpy_scalar(const Scalar& value) {
  const ScalarClasses& known = scalar_classes();
  const DType dtype = value.dtype();
  if (dtype == DType::boolean) return nb::borrow(known.truths[value.real() != 0 ? 1 : 0]);
  PyTypeObject* const type = known.types[index_of(dtype)];
  PyObject* const scalar = type->tp_alloc(type, 0);
  if (scalar == nullptr) throw nb::python_error();
  std::memcpy(value_in(scalar), value.to(dtype).bytes.data(), size_of(dtype));
  return nb::steal(scalar);
}

bool is_at_hand(const Array& x) {
  return x.queue().device().info().has_aspect_host && !Trace::is_traced(x);
}

}  // namespace

nb::object make_result(Array&& array) {
  if (array.ndim() != 0) return make_ndarray(std::move(array));
  if (is_at_hand(array)) return numpy_scalar(array.item());
  return make_object(classes.device_scalar, std::move(array));
}

nb::object element_of(const Array& view) {
  if (is_at_hand(view)) return numpy_scalar(view.item());
  return make_object(classes.device_scalar, asarray(view, {}, Copy::always));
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
