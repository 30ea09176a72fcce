#include "convert.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>

namespace hetra::python {
namespace {

nb::object numpy(const char* name) { return nb::module_::import_("numpy").attr(name); }

/// NumPy has one object for each of these types.
const std::array<nb::handle, kDTypes.size()>& numpy_dtypes() {
  return made_once([] {
    std::array<nb::handle, kDTypes.size()> dtypes;
    for (std::size_t i = 0; i < dtypes.size(); ++i) {
      dtypes[i] = numpy("dtype")(kDTypes[i].name).release();
    }
    return dtypes;
  });
}

std::string shown(nb::handle object) { return nb::repr(object).c_str(); }

Scalar integer_scalar(nb::handle object) {
  int overflow = 0;
  const std::int64_t value = PyLong_AsLongLongAndOverflow(object.ptr(), &overflow);
  if (overflow == 0) return value;
  if (const std::uint64_t wide = PyLong_AsUnsignedLongLong(object.ptr());
      PyErr_Occurred() == nullptr) {
    return wide;
  }
  PyErr_Clear();
  long double rounded = PyLong_AsDouble(object.ptr());
  if (PyErr_Occurred() != nullptr) throw nb::python_error();
  // Rounding must not bring it within int64.
  if (overflow < 0) rounded = std::min(rounded, -0x1p63L - 1);
  return Scalar::integer(rounded);
}

bool is_host_data(nb::handle object) {
  // CuPy's arrays have the buffer protocol, and refuse it.
  return PyObject_CheckBuffer(object.ptr()) != 0 && !nb::isinstance<nb::bytes>(object) &&
         !nb::hasattr(object.type(), "__cuda_array_interface__");
}

Array borrow(nb::handle view, DType dtype) {
  const Py_buffer& buffer = *PyMemoryView_GET_BUFFER(view.ptr());
  Dims shape;
  Dims strides;
  for (int axis = 0; axis < buffer.ndim; ++axis) {
    shape.push_back(buffer.shape[axis]);
    strides.push_back(buffer.strides[axis] / size_of(dtype));
  }
  return Array::borrow_host(buffer.buf, dtype, shape, strides, buffer.readonly == 0);
}

nb::object memory_view(nb::handle object) {
  PyObject* view = PyMemoryView_FromObject(object.ptr());
  if (view == nullptr) throw nb::python_error();
  return nb::steal(view);
}

}  // namespace

std::string_view text_from(nb::handle object, const char* name) {
  if (nb::isinstance<nb::bytes>(object)) {
    const auto bytes = nb::borrow<nb::bytes>(object);
    return {bytes.c_str(), bytes.size()};
  }
  if (!nb::isinstance<nb::str>(object)) wrong_type(name, "a string", object);
  Py_ssize_t size = 0;
  const char* text = PyUnicode_AsUTF8AndSize(object.ptr(), &size);
  if (text == nullptr) throw nb::python_error();
  return {text, static_cast<std::size_t>(size)};
}

std::int64_t integer_from(nb::handle object, const char* name) {
  if (PyIndex_Check(object.ptr()) == 0) wrong_type(name, "an integer", object);
  const Py_ssize_t value = PyNumber_AsSsize_t(object.ptr(), PyExc_ValueError);
  if (value == -1 && PyErr_Occurred() != nullptr) throw nb::python_error();
  return value;
}

std::size_t size_from(nb::handle object, const char* name) {
  const std::int64_t value = integer_from(object, name);
  if (value < 0) {
    throw Error(Errc::value, std::string(name) + " must not be negative, and is " + shown(object));
  }
  return value;
}

Dims dims_from(nb::handle object, const char* name) {
  const bool is_list = nb::isinstance<nb::tuple>(object) ||
                       (PySequence_Check(object.ptr()) != 0 && !nb::isinstance<nb::str>(object) &&
                        !nb::getattr(object, "ndim", nb::none()).equal(nb::int_(0)));
  if (!is_list) {
    if (PyIndex_Check(object.ptr()) == 0) wrong_type(name, "an integer or a tuple of them", object);
    return {integer_from(object, name)};
  }
  Dims dims;
  for (const nb::handle item : object) {
    if (dims.size() == kMaxRank) {
      throw Error(Errc::value, std::string(name) + " is too long: an array has at most " +
                                   std::to_string(kMaxRank) + " axes");
    }
    dims.push_back(integer_from(item, name));
  }
  return dims;
}

nb::typed<nb::tuple, int, nb::ellipsis> to_python(const Dims& dims) {
  auto tuple = nb::steal<nb::tuple>(PyTuple_New(std::ssize(dims)));
  if (!tuple.is_valid()) throw nb::python_error();
  for (Py_ssize_t i = 0; i < std::ssize(dims); ++i) {
    PyTuple_SET_ITEM(tuple.ptr(), i, nb::int_(dims[i]).release().ptr());
  }
  return tuple;
}

DType dtype_from(nb::handle object) {
  const auto& known = numpy_dtypes();
  const auto* match = std::ranges::find(known, object.ptr(), [](nb::handle h) { return h.ptr(); });
  if (match == known.end()) {
    const nb::object dtype = made_once([] { return numpy("dtype"); })(object);
    // NumPy nearly always gives the very object, and comparing two others is slow.
    match = std::ranges::find(known, dtype.ptr(), [](nb::handle h) { return h.ptr(); });
    if (match == known.end()) {
      match = std::ranges::find_if(known, [&](nb::handle one) { return one.equal(dtype); });
    }
    if (match == known.end()) {
      throw Error(Errc::dtype, shown(dtype) +
                                   " is not supported: use bool, an integer, float16 to " +
                                   "float64, complex64 or complex128, in native byte order");
    }
  }
  return static_cast<DType>(match - known.begin());
}

std::optional<DType> optional_dtype_from(nb::handle object) {
  return object.is_none() ? std::nullopt : std::optional(dtype_from(object));
}

DType element_type_from(nb::handle object) {
  if (!nb::isinstance<nb::str>(object)) return dtype_from(object);
  for (std::size_t i = 0; i < kDTypes.size(); ++i) {
    const std::string code =
        "buifc"[static_cast<int>(kDTypes[i].kind)] + std::to_string(kDTypes[i].size);
    const std::string_view text = text_from(object, "dtype");
    if (text == code || text == kDTypes[i].name) return static_cast<DType>(i);
  }
  throw Error(Errc::value, "dtype must be a type such as 'i4', 'u1' or 'f8', not " + shown(object));
}

nb::handle to_python(DType dtype) { return numpy_dtypes()[index_of(dtype)]; }

Order order_from(nb::handle object, std::string_view allowed) {
  constexpr std::string_view kLetters = "CFAK";  // In the order of the enumeration.
  const std::string_view text = text_from(object, "order");
  const char letter = text.size() == 1 ? static_cast<char>(std::toupper(text[0])) : '?';
  if (allowed.find(letter) == std::string_view::npos) {
    throw Error(Errc::value, "order must be one of the letters " + std::string(allowed) + ", not " +
                                 shown(object));
  }
  return static_cast<Order>(kLetters.find(letter));
}

Copy copy_from(nb::handle object) {
  if (object.is_none()) return Copy::if_needed;
  if (!nb::isinstance<nb::bool_>(object) && !nb::isinstance(object, numpy("bool_"))) {
    wrong_type("copy", "True, False or None", object);
  }
  return nb::bool_(object) ? Copy::always : Copy::never;
}

UsmKind usm_kind_from(nb::handle object) {
  if (const auto kind = from_string<UsmKind>(text_from(object, "usm_type"))) return *kind;
  throw Error(Errc::value, "usm_type must be 'device', 'shared' or 'host', not " + shown(object));
}

std::optional<Scalar> try_scalar(nb::handle object) {
  PyObject* const raw = object.ptr();
  if (PyBool_Check(raw)) return raw == Py_True;
  if (PyLong_Check(raw)) return integer_scalar(object);
  // NumPy's float64 and complex128 derive from Python's types, so they are looked for first.
  if (!PyFloat_CheckExact(raw) && is_host_data(object)) {
    const nb::object data = numpy("asarray")(object);
    if (nb::cast<int>(data.attr("ndim")) != 0) return std::nullopt;
    const DType dtype = dtype_from(data.attr("dtype"));
    return Scalar::load(dtype, nb::bytes(data.attr("tobytes")()).data());
  }
  if (PyFloat_Check(raw)) return PyFloat_AS_DOUBLE(raw);
  if (PyComplex_Check(raw)) return nb::cast<std::complex<double>>(object);
  return std::nullopt;
}

Scalar scalar_from(nb::handle object, const char* name) {
  const Interruption interruption;
  if (const Array* array = instance<Array>(object)) return array->item();
  if (const auto scalar = try_scalar(object)) return *scalar;
  wrong_type(name, "a number", object);
}

double real_from(nb::handle object, const char* name) {
  const Scalar number = scalar_from(object, name);
  if (is_complex(number.dtype())) wrong_type(name, "a real number", object);
  return static_cast<double>(number.real());
}

nb::object to_python(const Scalar& scalar) {
  const long double real = scalar.real();
  switch (kind_of(scalar.dtype())) {
    case Kind::boolean:
      return nb::bool_(real != 0);
    case Kind::unsigned_integer:
      return nb::int_(static_cast<std::uint64_t>(real));
    case Kind::signed_integer:
      return nb::int_(static_cast<std::int64_t>(real));
    case Kind::real:
      return nb::float_(static_cast<double>(real));
    case Kind::complex:
      break;
  }
  return nb::cast(std::complex(static_cast<double>(real), scalar.imag()));
}

const Array& array_from(nb::handle object, const char* name) {
  const Array* array = instance<Array>(object);
  if (array == nullptr) wrong_type(name, "a usm_ndarray (make one with asarray)", object);
  return *array;
}

const Array* optional_array_from(nb::handle object, const char* name) {
  const Array* array = instance<Array>(object);
  if (array == nullptr && !object.is_none()) {
    wrong_type(name == std::string_view("out") ? "output array" : name, "of usm_ndarray type",
               object);
  }
  return array;
}

std::optional<Operand> try_operand(nb::handle object) {
  if (const Array* array = instance<Array>(object)) return *array;
  if (const auto scalar = try_scalar(object)) return *scalar;
  if (!is_host_data(object)) return std::nullopt;
  throw Error(Errc::placement,
              std::string("Execution placement can not be unambiguously inferred: a ") +
                  nb::inst_name(object).c_str() +
                  " is on no queue; copy it to one with asarray(data, device=x.device)");
}

Operand operand_from(nb::handle object, const char* name) {
  if (const auto operand = try_operand(object)) return *operand;
  throw Error(Errc::dtype, std::string(name) + " must be a usm_ndarray or a number, not " +
                               nb::inst_name(object).c_str() + "; make an array with asarray");
}

bool is_plain_data(nb::handle object, std::size_t depth) {
  PyObject* const raw = object.ptr();
  if (PyFloat_Check(raw) || PyLong_Check(raw) || PyComplex_Check(raw)) return true;
  if (!is_list_or_tuple(object)) {
    return instance<Array>(object) == nullptr &&
           !nb::hasattr(object, "__sycl_usm_array_interface__") &&
           !nb::hasattr(object, "__cuda_array_interface__") && !nb::hasattr(object, "_mask");
  }
  if (depth == kMaxRank) {
    throw Error(Errc::value, "these lists are nested too deeply: an array has at most " +
                                 std::to_string(kMaxRank) + " axes");
  }
  const Items items(object);
  for (Py_ssize_t i = 0; i < items.size(); ++i) {  // NOLINT(modernize-loop-convert)
    if (!is_plain_data(nb::borrow(items[i]), depth + 1)) return false;
  }
  return true;
}

ArrayObject same_or_new(nb::handle given, Array&& result) {
  const Array* x = instance<Array>(given);
  const bool same = x != nullptr && x->memory() == result.memory() &&
                    x->queue() == result.queue() && x->dtype() == result.dtype() &&
                    x->layout() == result.layout();
  return same ? nb::borrow(given) : nb::cast(std::move(result));
}

Bytes::Bytes(nb::handle object, bool writable) {
  const int flags = PyBUF_ANY_CONTIGUOUS | PyBUF_FORMAT | (writable ? PyBUF_WRITABLE : 0);
  if (PyObject_GetBuffer(object.ptr(), &buffer_, flags) != 0) throw nb::python_error();
  if (buffer_.format != nullptr && std::string_view(buffer_.format) == "O") {
    PyBuffer_Release(&buffer_);
    throw Error(Errc::type, "this buffer holds Python objects, not numbers; convert it first");
  }
}

HostBuffer::HostBuffer(nb::handle object)
    : view_(memory_view(object)), array_(borrow(view_, dtype_from(object.attr("dtype")))) {}

}  // namespace hetra::python
