#include <forward_list>

#include "array/functions.hpp"
#include "array/op_names.hpp"
#include "hetra/detail/bounds.hpp"
#include "hetra/fuse.hpp"
#include "hetra/indexing.hpp"
#include "runtime/objects.hpp"

namespace hetra::python {
namespace {

bool is_integer_index(nb::handle object) {
  if (PyLong_Check(object.ptr())) return !PyBool_Check(object.ptr());
  if (const Array* array = instance<Array>(object)) {
    return array->ndim() == 0 && is_integer(array->dtype()) && !Trace::is_traced(*array);
  }
  return PyIndex_Check(object.ptr()) != 0 &&
         nb::cast<int>(nb::getattr(object, "ndim", nb::int_(0))) == 0 &&
         !(nb::hasattr(object, "dtype") && object.attr("dtype").equal(to_python(DType::boolean)));
}

nb::object host_data(nb::handle object, nb::handle dtype) {
  return nb::module_::import_("hetra.tensor._numpy").attr("host_data")(object, dtype);
}

/// The indices in a key, and the arrays that they point to.
class Subscript {
 public:
  Subscript(const Array& x, nb::handle key) : x_(x) {
    if (!PyTuple_Check(key.ptr())) {
      indices_.push_back(index_from(key));
      return;
    }
    for (const nb::handle item : nb::borrow<nb::tuple>(key)) indices_.push_back(index_from(item));
  }

  std::span<const Index> indices() const { return indices_; }

 private:
  Index index_from(nb::handle object) {
    if (PySlice_Check(object.ptr())) return slice_from(object);
    if (object.is_none()) return NewAxis{};
    if (object.ptr() == Py_Ellipsis) return Ellipsis{};
    if (is_integer_index(object)) return clipped_integer(object);
    if (const Array* array = instance<Array>(object)) return array;
    return &uploads_.emplace_front(upload(object));
  }

  Array upload(nb::handle object) const {
    const bool is_list = is_list_or_tuple(object) || PyRange_Check(object.ptr());
    if (!is_list && !PyBool_Check(object.ptr()) && !nb::hasattr(object, "__array_interface__")) {
      throw Error(Errc::index,
                  std::string("an index must be an integer, a slice, None, ..., or an array or "
                              "list of integers or bools, not ") +
                      nb::inst_name(object).c_str());
    }
    const HostBuffer buffer(host_data(object, nb::none()));
    // An empty list has no type of its own.
    const DType type =
        is_list && buffer.array().size() == 0 ? DType::int64 : buffer.array().dtype();
    return asarray(buffer.array(),
                   {supported_type(type, x_.queue().device()), x_.queue(), x_.usm_kind()},
                   Copy::always);
  }

  const Array& x_;
  SmallVector<Index, 6> indices_;
  std::forward_list<Array> uploads_;
};

Array get_item(const Array& x, Any key) { return index(x, Subscript(x, key).indices()); }

void set_item(const Array& x, Any key, Any value) {
  const Subscript subscript(x, key);
  const auto indices = subscript.indices();
  if (const Array* array = instance<Array>(value)) return assign_at(x, indices, *array);
  if (const auto scalar = try_scalar(value)) return assign_at(x, indices, *scalar);
  if (!is_plain_data(value)) {
    const nb::object convert = nb::module_::import_("hetra.tensor").attr("asarray");
    const nb::object array = convert(nb::handle(value), "device"_a = ArrayDevice{x.queue()});
    return assign_at(x, indices, array_from(array));
  }
  const HostBuffer data(host_data(value, to_python(x.dtype())));
  if (!has_arrays(indices)) return transfer(index(x, indices), data.array());
  assign_at(x, indices, asarray(data.array(), {x.dtype(), x.queue(), UsmKind::device}));
}

void reduce_item(Any op, In x, Any key, const Operand& value) {
  reduce_at(op_named(op), x, Subscript(x, key).indices(), value);
}

void reduce_along(Any op, In x, In indices, const Operand& values, std::optional<std::int64_t> axis,
                  IndexMode mode) {
  put_reduce(op_named(op), x, indices, values, axis, mode);
}

std::int64_t length(const Array& x) {
  if (x.ndim() == 0) throw Error(Errc::type, "an array with no axes has no length and no items");
  return x.shape()[0];
}

}  // namespace

void bind_indexing(nb::module_& module, ArrayClass& array) {
  def_function(module, "take", take, {"x", "indices", "axis", "mode", "out"});
  def_function(module, "put", put, {"x", "indices", "vals", "axis", "mode"});
  def_function(module, "reduce_at", reduce_item, {"op", "x", "key", "value"});
  def_function(module, "put_reduce", reduce_along,
               {"op", "x", "indices", "values", "axis", "mode"});
  def_function(module, "take_along_axis", take_along_axis, {"x", "indices", "axis", "mode"});
  def_function(module, "put_along_axis", put_along_axis,
               {"x", "indices", "values", "axis", "mode"});
  def_function(module, "farthest_from", farthest_from, {"indices", "start"});
  def_function(module, "are_within", are_within, {"indices", "start", "stop"});
  def_function(module, "never_falls", never_falls, {"x"});
  array.def("__getitem__", get_item, kInterruptible)
      .def("__setitem__", set_item, kInterruptible)
      .def("__len__", length)
      .def("__iter__", [](nb::pointer_and_handle<Array> x) -> nb::typed<nb::iterator, Array> {
        length(*x.p);
        return nb::steal<nb::iterator>(PySeqIter_New(x.h.ptr()));
      });
}

}  // namespace hetra::python
