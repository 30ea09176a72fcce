#include "numpy/host_data.hpp"

#include <cstring>

#include "hetra/detail/direct.hpp"
#include "numpy/numpy_api.hpp"

namespace hetra::python::numpy {
namespace {

/// Larger copies are shared among threads.
constexpr std::int64_t kMostDirectBytes = 128 << 10;

std::optional<double> plain_real(nb::handle object) {
  if (PyFloat_CheckExact(object.ptr())) return PyFloat_AS_DOUBLE(object.ptr());
  return plain_integer(object);
}

/// A list as a vector of `type`, if `kRead` takes all its items.
template <class T, std::optional<T> (*kRead)(nb::handle)>
std::optional<Array> upload_items(nb::handle object, DType type, const ArrayOptions& place) {
  if (!PyList_CheckExact(object.ptr())) return std::nullopt;
  const Items items(object);
  if (items.size() == 0) return std::nullopt;
  SmallVector<T, 16> numbers;
  for (PyObject* const item : items) {
    const std::optional<T> number = kRead(item);
    if (!number) return std::nullopt;
    numbers.push_back(*number);
  }
  return asarray(Array::borrow_host(numbers.data(), type, {items.size()}), place, Copy::always);
}

std::optional<Array> upload_integers(nb::handle object, const ArrayOptions& place) {
  return upload_items<std::int64_t, plain_integer>(object, DType::int64, place);
}

bool is_numpys_array(nb::handle object) {
  import_numpy_api();
  return PyArray_CheckExact(object.ptr());
}

/// Of an array without gaps, whose type the device has.
std::optional<Array> upload_numpys(PyArrayObject* x, const ArrayOptions& place) {
  const auto type = held_type(x);
  // The package writes a single number with a kernel, where a copy would wait for the queue.
  if (!type || PyArray_NDIM(x) == 0 || PyArray_SIZE(x) == 0 || !PyArray_ISONESEGMENT(x) ||
      reinterpret_cast<std::uintptr_t>(PyArray_DATA(x)) % size_of(*type) != 0 || !place.queue ||
      supported_type(*type, place.queue->device()) != type) {
    return std::nullopt;
  }
  const Dims shape(shape_of(x));
  const Dims strides = contiguous_strides(shape, PyArray_ISFORTRAN(x) ? Order::f : Order::c);
  if (direct::is_allowed(*place.queue) && !PyArray_ISFORTRAN(x) && type != DType::boolean &&
      PyArray_NBYTES(x) <= kMostDirectBytes) {
    Array copy =
        direct::allocate(*place.queue, place.usm_kind.value_or(UsmKind::device), *type, shape);
    std::memcpy(direct::element(copy, 0), PyArray_DATA(x), PyArray_NBYTES(x));
    return copy;
  }
  return asarray(Array::borrow_host(PyArray_DATA(x), *type, shape, strides, false), place,
                 Copy::always);
}

}  // namespace

std::optional<Array> upload_plain(nb::handle object, const ArrayOptions& place) {
  if (is_numpys_array(object)) return upload_numpys(numpys(object), place);
  if (auto integers = upload_integers(object, place)) return integers;
  // The package warns where float64 is narrowed.
  if (!place.queue || !place.queue->device().info().has_aspect_fp64) return std::nullopt;
  return upload_items<double, plain_real>(object, DType::float64, place);
}

std::optional<Array> upload_index(nb::handle object, const Array& x) {
  const ArrayOptions place{.queue = x.queue(), .usm_kind = x.usm_kind()};
  if (!is_numpys_array(object)) return upload_integers(object, place);
  const auto type = held_type(numpys(object));
  return type && !is_inexact(*type) ? upload_numpys(numpys(object), place) : std::nullopt;
}

}  // namespace hetra::python::numpy
