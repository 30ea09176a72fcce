// Indexing an ndarray. The package converts the keys and values that are not plain.

#include <forward_list>

#include "numpy/host_data.hpp"
#include "numpy/ndarray.hpp"

namespace hetra::python::numpy {
namespace {

/// The indices in a key for the array `x`. Both must outlive this.
class Key {
 public:
  Key(const Array& x, nb::handle key) : x_(x) {
    if (!PyTuple_Check(key.ptr())) {
      is_plain_ = add(key);
      return;
    }
    for (const nb::handle item : nb::borrow<nb::tuple>(key)) is_plain_ = is_plain_ && add(item);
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
      indices_.push_back(clipped_integer(item));
    } else if (PySlice_Check(item.ptr())) {
      indices_.push_back(slice_from(item));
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

  static std::int64_t position(const Scalar& number) {
    return static_cast<std::int64_t>(std::min(number.real(), 0x1p63L - 1));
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
  if (const Key key(x, given); key.is_plain()) return use(key);
  const nb::object converted = self.attr("_plain_key")(given);
  const Key key(x, converted);
  if (!key.is_plain()) wrong_type("an index", "an integer, a slice or an array", given);
  return use(key);
}

nb::object get_item(nb::handle self, nb::handle given) {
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

bool is_same_view(const Array& a, const Array& b) {
  return a.memory() == b.memory() && a.dtype() == b.dtype() && a.layout() == b.layout();
}

void store(const Array& x, const Key& key, const Operand& value) {
  const Array* const source = value.array();
  if (has_arrays(key.indices())) return assign_at(x, key.indices(), value);
  const Array target = index(x, key.indices());
  if (source == nullptr) return assign(target, value);
  if (target.ndim() == 0 && source->ndim() != 0 && !key.has_ellipsis()) {
    throw Error(Errc::value, "setting an array element with a sequence; assign one number");
  }
  // `x[i:j] += y` ends by assigning the view to itself.
  if (!target.writable() || !is_same_view(target, *source)) assign(target, value);
}

nb::object set_item(nb::handle self, nb::handle given, nb::handle value) {
  if (!value.is_valid()) throw Error(Errc::value, "cannot delete array elements; use delete");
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
