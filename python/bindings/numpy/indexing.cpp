// Indexing an ndarray. The package converts the keys and values that are not plain.

#include <forward_list>

#include "hetra/detail/direct.hpp"
#include "numpy/host_data.hpp"
#include "numpy/ndarray.hpp"

namespace hetra::python::numpy {
namespace {

/// The items of a tuple, or else the key itself.
std::span<PyObject* const> items_of(PyObject* const& key) {
  if (!PyTuple_Check(key)) return {&key, 1};
  return {&PyTuple_GET_ITEM(key, 0), static_cast<std::size_t>(PyTuple_GET_SIZE(key))};
}

/// If the key is a Python integer within each axis, how far that element is from the first.
std::optional<std::int64_t> element_offset(const Array& x, PyObject* key) {
  const auto items = items_of(key);
  if (items.size() != x.ndim()) return std::nullopt;
  std::int64_t offset = 0;
  for (std::size_t axis = 0; axis < items.size(); ++axis) {
    const std::optional<std::int64_t> given = plain_integer(items[axis]);
    const std::int64_t extent = x.shape()[axis];
    if (!given || *given < -extent || *given >= extent) return std::nullopt;
    offset += (*given < 0 ? *given + extent : *given) * x.strides()[axis];
  }
  return offset;
}

std::int64_t position(const Scalar& number) {
  return static_cast<std::int64_t>(std::min(number.real(), 0x1p63L - 1));
}

/// As `slice_from`, but sooner for Python's integers.
Slice plain_slice(nb::handle object) {
  const auto bound = [](PyObject* given) -> std::optional<std::int64_t> {
    if (given == Py_None) return std::nullopt;
    const std::optional<std::int64_t> number = plain_integer(given);
    return number ? *number : clipped_integer(given);
  };
  const auto* slice = reinterpret_cast<PySliceObject*>(object.ptr());
  return {bound(slice->start), bound(slice->stop), bound(slice->step).value_or(1)};
}

/// The indices in a key for the array `x`. Both must outlive this.
class Key {
 public:
  Key(const Array& x, PyObject* key) : x_(x) {
    for (PyObject* const item : items_of(key)) is_plain_ = is_plain_ && add(item);
  }

  /// Whether it holds only integers, slices, None, an ellipsis, hetra's arrays and what
  /// `upload_index` takes.
  bool is_plain() const { return is_plain_; }
  /// `x[...]` stays an array, even with no axes.
  bool has_ellipsis() const { return has_ellipsis_; }
  std::span<const Index> indices() const { return indices_; }

 private:
  bool add(nb::handle item) {
    if (PyLong_CheckExact(item.ptr())) {
      const std::optional<std::int64_t> number = plain_integer(item);
      indices_.push_back(number ? *number : clipped_integer(item));
    } else if (PySlice_Check(item.ptr())) {
      indices_.push_back(plain_slice(item));
    } else if (item.is_none()) {
      indices_.push_back(NewAxis{});
    } else if (item.ptr() == Py_Ellipsis) {
      indices_.push_back(Ellipsis{});
      has_ellipsis_ = true;
    } else if (const Array* array = ndarray_instance(item)) {
      const bool is_integer_scalar = is_device_scalar(item) && is_integer(array->dtype());
      indices_.push_back(is_integer_scalar ? Index(position(array->item())) : Index(array));
    } else if (const auto number = plain_scalar(item)) {
      if (!is_integer(number->dtype())) return false;
      indices_.push_back(position(*number));
    } else if (auto upload = upload_index(item, x_)) {
      indices_.push_back(&uploads_.emplace_front(std::move(*upload)));
    } else {
      return false;
    }
    return true;
  }

  const Array& x_;
  SmallVector<Index, 6> indices_;
  std::forward_list<Array> uploads_;
  bool is_plain_ = true;
  bool has_ellipsis_ = false;
};

/// Calls `use` with the key, converted if need be.
template <class Use>
nb::object with_key(nb::handle self, nb::handle given, const Use& use) {
  const Array& x = object_of(self).array;
  if (const Key key(x, given.ptr()); key.is_plain()) return use(key);
  const nb::object converted = self.attr("_plain_key")(given);
  const Key key(x, converted.ptr());
  if (!key.is_plain()) wrong_type("an index", "an integer, a slice or an array", given);
  return use(key);
}

nb::object get_item(nb::handle self, nb::handle given) {
  if (const auto offset = element_offset(object_of(self).array, given.ptr())) {
    nb::object value = try_get_element(object_of(self).array, *offset);
    if (value.is_valid()) return value;
  }
  return with_key(self, given, [&](const Key& key) {
    Array picked = index(object_of(self).array, key.indices());
    if (picked.ndim() == 0 && !key.has_ellipsis()) return element_of(picked);
    return derived_from(self, std::move(picked));
  });
}

/// Whether hetra converts the value as NumPy does, which otherwise may warn, wrap or raise.
bool converts_alike(const Operand& value, DType target) {
  if (value.array() != nullptr) return is_complex(target) || !is_complex(value.dtype());
  return is_integer(target) ? !is_inexact(value.dtype()) && value.scalar().fits(target)
                            : kind_of(value.dtype()) <= kind_of(target);
}

void store(const Array& x, const Key& key, const Operand& value) {
  const Array* const source = value.array();
  if (has_arrays(key.indices())) return assign_at(x, key.indices(), value);
  const Array target = index(x, key.indices());
  if (source != nullptr && target.ndim() == 0 && source->ndim() != 0 && !key.has_ellipsis()) {
    throw Error(Errc::value, "setting an array element with a sequence; assign one number");
  }
  if (!direct::assign(target, value)) assign(target, value);
}

nb::object set_item(nb::handle self, nb::handle given, nb::handle value) {
  if (!value.is_valid()) throw Error(Errc::value, "cannot delete array elements; use delete");
  if (const auto offset = element_offset(object_of(self).array, given.ptr());
      offset && try_set_element(object_of(self).array, *offset, value)) {
    return nb::none();
  }
  return with_key(self, given, [&](const Key& key) {
    const Array& x = object_of(self).array;
    if (const auto plain = plain_operand(value); plain && converts_alike(*plain, x.dtype())) {
      store(x, key, *plain);
    } else {
      const nb::object converted = self.attr("_plain_value")(value);
      store(x, key, operand_from(converted, "the value"));
    }
    return nb::none();
  });
}

PyObject* subscript(PyObject* self, PyObject* key) noexcept {
  return guarded([=] { return get_item(self, key); });
}

/// Python has added the length to a negative position, so one that is still negative is outside.
nb::int_ sequence_index(nb::handle self, Py_ssize_t position) {
  const Array& x = object_of(self).array;
  return nb::int_(position < 0 && x.ndim() != 0 ? position - x.shape()[0] : position);
}

PyObject* item_at(PyObject* self, Py_ssize_t position) noexcept {
  return guarded([=] { return get_item(self, sequence_index(self, position)); });
}

int assign_subscript(PyObject* self, PyObject* key, PyObject* value) noexcept {
  return nb::steal(guarded([=] { return set_item(self, key, value); })).is_valid() ? 0 : -1;
}

Py_ssize_t length(PyObject* self) noexcept {
  const Array& x = object_of(self).array;
  if (x.ndim() != 0) return x.shape()[0];
  PyErr_SetString(PyExc_TypeError, "len() of unsized object: the array has no axes");
  return -1;
}

/// `map(self.__getitem__, range(len(self)))`, which ends without an exception.
PyObject* iterate(PyObject* self) noexcept {
  return guarded([=] {
    const Array& x = object_of(self).array;
    if (x.ndim() == 0) throw Error(Errc::type, "iteration over a 0-d array; take its item()");
    const nb::object positions =
        nb::handle(reinterpret_cast<PyObject*>(&PyRange_Type))(x.shape()[0]);
    return nb::handle(reinterpret_cast<PyObject*>(&PyMap_Type))(nb::getattr(self, "__getitem__"),
                                                                positions);
  });
}

}  // namespace

void add_indexing_slots(Slots& slots) {
  slots.insert(slots.end(),
               {slot(Py_mp_subscript, subscript), slot(Py_mp_ass_subscript, assign_subscript),
                slot(Py_mp_length, length), slot(Py_sq_length, length), slot(Py_sq_item, item_at),
                slot(Py_tp_iter, iterate)});
}

}  // namespace hetra::python::numpy
