#include "numpy/delegation.hpp"

#include <cstdlib>
#include <cstring>

#include "hetra/detail/direct.hpp"
#include "numpy/host_data.hpp"
#include "numpy/numpy_api.hpp"

namespace hetra::python::numpy {
namespace {

nb::object owned(PyObject* object) {
  if (object == nullptr) throw nb::python_error();
  return nb::steal(object);
}

/// NumPy's view of memory that `owner` keeps alive. The strides are in bytes.
nb::object make_view(nb::handle owner, void* first, DType type, std::span<const std::int64_t> shape,
                     const std::int64_t* strides, bool writable) {
  auto* const description = reinterpret_cast<PyArray_Descr*>(to_python(type).inc_ref().ptr());
  nb::object view = owned(
      PyArray_NewFromDescr(&PyArray_Type, description, static_cast<int>(shape.size()), shape.data(),
                           strides, first, writable ? NPY_ARRAY_WRITEABLE : 0, nullptr));
  if (PyArray_SetBaseObject(numpys(view), owner.inc_ref().ptr()) != 0) throw nb::python_error();
  return view;
}

/// No object unless work on `x` may go round its engine.
nb::object view_of(nb::handle owner, const Array& x, bool writable) {
  std::byte* const first =
      writable ? direct::element(x, 0) : const_cast<std::byte*>(direct::element_to_read(x, 0));
  if (first == nullptr) return {};
  Dims strides = x.strides();
  for (std::int64_t& stride : strides) stride *= size_of(x.dtype());
  return make_view(owner, first, x.dtype(), x.shape(), strides.data(), writable);
}

/// An argument that holds no array, and whose own code NumPy cannot run.
bool is_inert(PyObject* object) {
  return object == Py_None || PyBool_Check(object) || PyFloat_CheckExact(object) ||
         PyComplex_CheckExact(object) || PyUnicode_CheckExact(object) || PyType_Check(object) ||
         PyArray_DescrCheck(object) || PyArray_CheckAnyScalarExact(object);
}

/// Takes the arguments of one call to NumPy, and brings its results back. Each step gives no object
/// if the call cannot be delegated.
class Exchange {
 public:
  explicit Exchange(std::int64_t most) : room_(most) {}

  /// NumPy gets read-only views, so it refuses an `out` in any position.
  nb::object lend(nb::handle object, bool writable = false, std::size_t depth = 0) {
    PyObject* const raw = object.ptr();
    if (is_ndarray(object)) return lend_ours(object, writable);
    if (writable) return {};
    if (PyArray_CheckExact(raw)) return lend_numpys(object);
    if (PyList_CheckExact(raw) || PyTuple_CheckExact(raw)) return lend_items(object, depth + 1);
    // An integer may be a length, such as a number of bins.
    const bool is_numpys_integer = PyArray_IsScalar(raw, Integer) && PyIndex_Check(raw) != 0;
    const auto number = is_numpys_integer ? clipped_integer(object) : plain_integer(object);
    const bool fits = number ? *number >= -room_ && take(std::abs(*number)) : is_inert(raw);
    return fits ? nb::borrow(object) : nb::object();
  }

  /// Whether the arrays, or else the place of new ones, are the host's.
  bool is_for_host() {
    if (!place_.queue) place_ = current_place();
    return place_.queue && direct::is_allowed(*place_.queue);
  }

  nb::object bring_back(nb::handle result) const {
    PyObject* const raw = result.ptr();
    if (const auto* const loan = std::ranges::find(loans_, raw, &Loan::view);
        loan != loans_.end() && !PyArray_CheckExact(loan->source)) {
      return nb::borrow(loan->source);
    }
    if (PyArray_CheckExact(raw)) return copy_of(result);
    if (!is_list_or_tuple(result) && !PyTuple_Check(raw)) {
      return is_inert(raw) || PyLong_CheckExact(raw) ? nb::borrow(result) : nb::object();
    }
    nb::list items;
    for (const nb::handle item : result) {
      const nb::object ours = bring_back(item);
      if (!ours.is_valid()) return {};
      items.append(ours);
    }
    if (PyList_CheckExact(raw)) return items;
    return PyTuple_CheckExact(raw) ? nb::tuple(items) : result.attr("_make")(items);
  }

 private:
  struct Loan {
    PyObject* source;
    PyObject* view;
  };

  bool take(std::int64_t count) {
    room_ -= count;
    return room_ >= 0;
  }

  /// NumPy would sum float16 in that type.
  bool take(std::int64_t count, std::optional<DType> type) {
    return count != 0 && type && type != DType::float16 && take(count);
  }

  nb::object lend_ours(nb::handle object, bool writable) {
    const Array& x = object_of(object).array;
    if (!take(x.size(), x.dtype()) || (writable && !x.writable())) return {};
    if (!place_.queue) place_ = {.queue = x.queue(), .usm_kind = x.usm_kind()};
    if (x.queue() != place_.queue || x.usm_kind() != place_.usm_kind) return {};
    // Another thread may resize the object while NumPy works.
    held_.push_back(x.memory());
    return noted(object, view_of(object, x, writable));
  }

  nb::object lend_numpys(nb::handle object) {
    PyArrayObject* const x = numpys(object);
    const auto type = held_type(x);
    if (!type || !take(PyArray_SIZE(x), type)) return {};
    return noted(object,
                 make_view(object, PyArray_DATA(x), *type, shape_of(x), PyArray_STRIDES(x), false));
  }

  nb::object lend_items(nb::handle object, std::size_t depth) {
    const bool is_list = PyList_CheckExact(object.ptr());
    const Items items(object);
    const Py_ssize_t count = items.size();
    if (depth > kMaxRank || !take(count)) return {};
    nb::object lent = owned(is_list ? PyList_New(count) : PyTuple_New(count));
    for (Py_ssize_t i = 0; i < count; ++i) {
      const nb::handle item = items[i];
      // The integers of a list are data, where those of a tuple may be a shape.
      nb::object one = is_list && plain_integer(item) ? nb::borrow(item) : lend(item, false, depth);
      if (!one.is_valid() || items.size() != count) return {};
      PySequence_Fast_ITEMS(lent.ptr())[i] = one.release().ptr();
    }
    return noted(object, std::move(lent));
  }

  nb::object noted(nb::handle source, nb::object view) {
    loans_.push_back({source.ptr(), view.ptr()});
    return view;
  }

  bool is_lent(PyObject* object) const {
    for (; object != nullptr && PyArray_Check(object); object = PyArray_BASE(numpys(object))) {
      if (std::ranges::count(loans_, object, &Loan::view) != 0) return true;
    }
    return false;
  }

  nb::object copy_of(nb::handle result) const {
    PyArrayObject* const theirs = numpys(result);
    const auto type = held_type(theirs);
    if (!type || !place_.queue || is_lent(result.ptr())) return {};
    const Dims shape(shape_of(theirs));
    const Queue& queue = *place_.queue;
    const UsmKind kind = place_.usm_kind.value_or(UsmKind::device);
    if (PyArray_SIZE(theirs) == 0) return make_ndarray(empty(shape, {type, queue, kind}));
    if (PyArray_IS_C_CONTIGUOUS(theirs)) {
      Array ours = direct::allocate(queue, kind, *type, shape);
      std::byte* const first = direct::element(ours, 0);
      if (first == nullptr) return {};
      std::memcpy(first, PyArray_DATA(theirs), PyArray_NBYTES(theirs));
      return make_ndarray(std::move(ours));
    }
    const HostBuffer buffer(result);
    return make_ndarray(asarray(buffer.array(), {type, queue, kind}, Copy::always));
  }

  std::int64_t room_;
  ArrayOptions place_;
  SmallVector<Loan, 8> loans_;
  std::vector<Memory> held_;
};

bool is_forbidden() {
  const char* const policy = std::getenv("HETRA_FALLBACK");  // NOLINT(concurrency-mt-unsafe)
  return policy != nullptr && std::string_view(policy) == "error";
}

/// Whether NumPy's error is one of the arguments. hetra has its own words for those, and takes some
/// that an older NumPy does not.
bool is_refusal() {
  return std::ranges::any_of(std::array{PyExc_ValueError, PyExc_TypeError, PyExc_IndexError},
                             PyErr_ExceptionMatches);
}

}  // namespace

nb::object delegate(const Delegation& delegation, const Call& call) {
  constexpr std::size_t kMostArguments = 8;
  const std::size_t named = call.keywords != nullptr ? PyTuple_GET_SIZE(call.keywords) : 0;
  const std::span given(call.positional.data(), call.positional.size() + named);
  if (given.size() > kMostArguments || (delegation.writes && call.positional.empty()) ||
      call.has_keyword("device")) {
    return {};
  }
  import_numpy_api();

  Exchange exchange(delegation.most);
  std::array<nb::object, kMostArguments> lent;
  std::array<PyObject*, kMostArguments> arguments{};
  for (std::size_t i = 0; i < given.size(); ++i) {
    lent[i] = exchange.lend(given[i], delegation.writes && i == 0);
    if (!lent[i].is_valid()) return {};
    arguments[i] = lent[i].ptr();
  }
  if (!exchange.is_for_host() || is_forbidden()) return {};

  PyObject* const result = PyObject_Vectorcall(delegation.function, arguments.data(),
                                               call.positional.size(), call.keywords);
  if (result == nullptr && is_refusal()) {
    PyErr_Clear();
    return {};
  }
  return exchange.bring_back(owned(result));
}

}  // namespace hetra::python::numpy
