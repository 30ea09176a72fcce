#pragma once

// From Python's objects to the core's values, and back. A `name` is the argument's, for errors.

#include <strings.h>

#include <cstring>
#include <memory>
#include <optional>
#include <string_view>

#include "bindings.hpp"
#include "hetra/indexing.hpp"

namespace hetra::python {

/// Takes str or bytes.
std::string_view text_from(nb::handle object, const char* name);
std::int64_t integer_from(nb::handle object, const char* name);
/// For a position, where a number beyond int64 is as good as the nearest within.
inline std::int64_t clipped_integer(nb::handle object) {
  const Py_ssize_t value = PyNumber_AsSsize_t(object.ptr(), nullptr);
  if (value == -1 && PyErr_Occurred() != nullptr) throw nb::python_error();
  return value;
}
/// `object` is a slice.
inline Slice slice_from(nb::handle object) {
  const auto bound = [](PyObject* given) {
    return given == Py_None ? std::nullopt : std::optional(clipped_integer(given));
  };
  const auto* slice = reinterpret_cast<PySliceObject*>(object.ptr());
  return {bound(slice->start), bound(slice->stop), bound(slice->step).value_or(1)};
}
/// Takes an integer that is not negative.
std::size_t size_from(nb::handle object, const char* name);
/// Takes one integer, or a sequence of them.
Dims dims_from(nb::handle object, const char* name);
nb::typed<nb::tuple, int, nb::ellipsis> to_python(const Dims& dims);

/// Takes a member of the enumeration, or its name in any letter case.
template <NamedEnum Enum>
Enum enum_from(nb::handle object, const char* name) {
  if (Enum value = kNames<Enum>[0].value;
      nb::type<Enum>().is_valid() && nb::try_cast(object, value, false)) {
    return value;
  }
  const std::string text(text_from(object, name));
  std::string message = std::string(name) + " '" + text + "' is unknown; use one of:";
  for (const auto& entry : kNames<Enum>) {
    if (text.size() == std::strlen(entry.name) && strcasecmp(text.c_str(), entry.name) == 0) {
      return entry.value;
    }
    (message += ' ') += entry.name;
  }
  throw Error(Errc::value, message);
}

/// Takes whatever `numpy.dtype` does.
DType dtype_from(nb::handle object);
std::optional<DType> optional_dtype_from(nb::handle object);
/// For the arguments where dpctl takes only a code such as "f4", and raises ValueError otherwise.
DType element_type_from(nb::handle object);
nb::handle to_python(DType dtype);

/// `allowed` has the letters that the function takes.
Order order_from(nb::handle object, std::string_view allowed);
Copy copy_from(nb::handle object);
UsmKind usm_kind_from(nb::handle object);

/// Python's numbers are weak. NumPy's and ctypes' keep their types.
std::optional<Scalar> try_scalar(nb::handle object);
Scalar scalar_from(nb::handle object, const char* name);
double real_from(nb::handle object, const char* name);
nb::object to_python(const Scalar& scalar);

const Array& array_from(nb::handle object, const char* name = "x");
/// Null for None.
const Array* optional_array_from(nb::handle object, const char* name);
/// An array or a scalar. Host data with axes is an error, since it would have to be copied.
std::optional<Operand> try_operand(nb::handle object);
Operand operand_from(nb::handle object, const char* name);

/// Whether NumPy can read `object` whole: it holds no array of a device, and no mask.
bool is_plain_data(nb::handle object, std::size_t depth = 0);

using ArrayObject = nb::typed<nb::object, Array>;
/// `given` if that is already the array `result`, so that Python sees one object; else a new one.
ArrayObject same_or_new(nb::handle given, Array&& result);

/// An object's export of contiguous bytes.
class Bytes {
 public:
  Bytes(nb::handle object, bool writable);
  Bytes(const Bytes&) = delete;
  Bytes& operator=(const Bytes&) = delete;
  ~Bytes() { PyBuffer_Release(&buffer_); }

  const Py_buffer& buffer() const { return buffer_; }
  std::string_view text() const {
    return {static_cast<char*>(buffer_.buf), static_cast<std::size_t>(buffer_.len)};
  }
  Region region() const { return Memory::borrow_host(buffer_.buf, buffer_.len); }

 private:
  Py_buffer buffer_{};
};

/// Holds Python's objects for the core, which may let go of them without the GIL.
template <class T, class... Arguments>
std::shared_ptr<T> shared_with_core(Arguments&&... arguments) {
  return {new T(std::forward<Arguments>(arguments)...), [](T* object) {
            if (!nb::is_alive()) return;
            const nb::gil_scoped_acquire gil;
            delete object;
          }};
}

/// The memory of an object with the buffer protocol, as an array of the host device.
class HostBuffer {
 public:
  /// `object` is a NumPy array that is aligned and in the machine's byte order.
  explicit HostBuffer(nb::handle object);

  const Array& array() const { return array_; }

 private:
  nb::object view_;
  Array array_;
};

}  // namespace hetra::python
