
#include "convert.hpp"

namespace hetra::python {
namespace {

/// Out of range for every array, and so as good as any larger number.
std::int64_t clipped_integer(PyObject* object) {
  const Py_ssize_t value = PyNumber_AsSsize_t(object, nullptr);
  if (value == -1 && PyErr_Occurred() != nullptr) throw nb::python_error();
  return value;
}

std::optional<std::int64_t> bound_from(PyObject* object) {
  return object == Py_None ? std::nullopt : std::optional(clipped_integer(object));
}

bool is_integer_index(nb::handle object) {
  if (PyLong_Check(object.ptr())) return !PyBool_Check(object.ptr());
  if (const Array* array = instance<Array>(object)) {
    return array->ndim() == 0 && is_integer(array->dtype());
  }
  return PyIndex_Check(object.ptr()) != 0 &&
         nb::cast<int>(nb::getattr(object, "ndim", nb::int_(0))) == 0;
}

Index index_from(nb::handle object) {
  if (PySlice_Check(object.ptr())) {
    const auto* slice = reinterpret_cast<PySliceObject*>(object.ptr());
    return Slice{bound_from(slice->start), bound_from(slice->stop),
                 bound_from(slice->step).value_or(1)};
  }
  if (object.is_none()) return NewAxis{};
  if (object.ptr() == Py_Ellipsis) return Ellipsis{};
  if (is_integer_index(object)) return clipped_integer(object.ptr());
  throw Error(Errc::index, std::string("an index must be an integer, a slice, None or ..., not ") +
                               nb::inst_name(object).c_str() + "; to pick by a mask, use where");
}

Array subscript(const Array& x, Any key) {
  if (!PyTuple_Check(key.ptr())) return index(x, {index_from(key)});
  SmallVector<Index, 6> indices;
  for (const nb::handle item : nb::borrow<nb::tuple>(key)) indices.push_back(index_from(item));
  return index(x, indices);
}

void set_item(const Array& x, Any key, Any value) {
  const Array target = subscript(x, key);
  if (const Array* array = instance<Array>(value)) return assign(target, *array);
  if (const auto scalar = try_scalar(value)) return assign(target, *scalar);
  const nb::object data =
      nb::module_::import_("hetra.tensor._numpy").attr("host_data")(value, to_python(x.dtype()));
  transfer(target, HostBuffer(data).array());
}

std::int64_t length(const Array& x) {
  if (x.ndim() == 0) throw Error(Errc::type, "an array with no axes has no length and no items");
  return x.shape()[0];
}

}  // namespace

void bind_indexing(ArrayClass& array) {
  array.def("__getitem__", subscript)
      .def("__setitem__", set_item)
      .def("__len__", length)
      .def("__iter__", [](nb::pointer_and_handle<Array> x) -> nb::typed<nb::iterator, Array> {
        length(*x.p);
        return nb::steal<nb::iterator>(PySeqIter_New(x.h.ptr()));
      });
}

}  // namespace hetra::python
