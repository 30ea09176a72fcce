#pragma once

// From Python's objects to the core's values, and back. A `name` is the argument's, for errors.

#include <optional>
#include <string_view>

#include "bindings.hpp"

namespace hetra::python {

/// Takes str or bytes.
std::string_view text_from(nb::handle object, const char* name);
std::int64_t integer_from(nb::handle object, const char* name);
/// Takes one integer, or a sequence of them.
Dims dims_from(nb::handle object, const char* name);
nb::typed<nb::tuple, int, nb::ellipsis> to_python(const Dims& dims);

/// Takes whatever `numpy.dtype` does.
DType dtype_from(nb::handle object);
std::optional<DType> optional_dtype_from(nb::handle object);
nb::handle to_python(DType dtype);

/// `allowed` has the letters that the function takes.
Order order_from(nb::handle object, std::string_view allowed);
Copy copy_from(nb::handle object);
UsmKind usm_kind_from(nb::handle object);

/// Python's numbers are weak. NumPy's and ctypes' keep their types.
std::optional<Scalar> try_scalar(nb::handle object);
Scalar scalar_from(nb::handle object, const char* name);
nb::object to_python(const Scalar& scalar);

const Array& array_from(nb::handle object, const char* name = "x");
/// Null for None.
const Array* out_from(nb::handle object);
/// An array or a scalar. Host data with axes is an error, since it would have to be copied.
std::optional<Operand> try_operand(nb::handle object);
Operand operand_from(nb::handle object, const char* name);

using ArrayObject = nb::typed<nb::object, Array>;
/// `given` if that is already the array `result`, so that Python sees one object; else a new one.
ArrayObject same_or_new(nb::handle given, Array&& result);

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
