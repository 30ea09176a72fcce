#include "numpy/host_data.hpp"

#include <span>

namespace hetra::python::numpy {
namespace {

/// Empty unless `object` is a list.
std::span<PyObject* const> items_of(nb::handle object) {
  PyObject* const raw = object.ptr();
  if (!PyList_CheckExact(raw)) return {};
  return {PySequence_Fast_ITEMS(raw), static_cast<std::size_t>(PyList_GET_SIZE(raw))};
}

std::optional<double> plain_real(nb::handle object) {
  if (PyFloat_CheckExact(object.ptr())) return PyFloat_AS_DOUBLE(object.ptr());
  return plain_integer(object);
}

/// The items as a vector of `type`, if `kRead` takes them all.
template <class T, std::optional<T> (*kRead)(nb::handle)>
std::optional<Array> upload_items(std::span<PyObject* const> items, DType type,
                                  const ArrayOptions& place) {
  if (items.empty()) return std::nullopt;
  SmallVector<T, 16> numbers;
  for (PyObject* const item : items) {
    const std::optional<T> number = kRead(item);
    if (!number) return std::nullopt;
    numbers.push_back(*number);
  }
  return asarray(Array::borrow_host(numbers.data(), type, {std::ssize(items)}), place,
                 Copy::always);
}

std::optional<Array> upload_integers(nb::handle object, const ArrayOptions& place) {
  return upload_items<std::int64_t, plain_integer>(items_of(object), DType::int64, place);
}

bool is_numpys_array(nb::handle object) {
  // Not made by a static's initialiser, whose lock must not be held while Python runs.
  static constinit nb::handle type;
  if (!type.is_valid()) type = nb::getattr(nb::module_::import_("numpy"), "ndarray").release();
  return object.type().is(type);
}

bool is_index_type(nb::handle dtype) {
  for (std::size_t i = 0; i < kDTypes.size(); ++i) {
    if (dtype.is(to_python(static_cast<DType>(i)))) return !is_inexact(static_cast<DType>(i));
  }
  return false;
}

}  // namespace

std::optional<Array> upload_list(nb::handle object, const ArrayOptions& place) {
  if (auto integers = upload_integers(object, place)) return integers;
  // The package warns where float64 is narrowed.
  if (!place.queue || !place.queue->device().info().has_aspect_fp64) return std::nullopt;
  return upload_items<double, plain_real>(items_of(object), DType::float64, place);
}

std::optional<Array> upload_index(nb::handle object, const Array& x) {
  const ArrayOptions place{.queue = x.queue(), .usm_kind = x.usm_kind()};
  if (!is_numpys_array(object)) return upload_integers(object, place);
  if (!is_index_type(nb::getattr(object, "dtype")) ||
      !nb::cast<bool>(object.attr("flags").attr("aligned"))) {
    return std::nullopt;
  }
  const HostBuffer buffer(object);
  // The package writes a single number with a kernel, where a copy would wait for the queue.
  if (buffer.array().ndim() == 0) return std::nullopt;
  return asarray(buffer.array(), place, Copy::always);
}

}  // namespace hetra::python::numpy
