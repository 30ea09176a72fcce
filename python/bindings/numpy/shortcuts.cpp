// The common calls of the functions that inner loops use, which so need no Python frame.

#include "hetra/creation.hpp"
#include "hetra/elementwise.hpp"
#include "hetra/manipulation.hpp"
#include "hetra/products.hpp"
#include "hetra/reductions.hpp"
#include "numpy/dispatcher.hpp"
#include "numpy/host_data.hpp"

namespace hetra::python::numpy {
namespace {

bool is_int(nb::handle object) { return PyLong_CheckExact(object.ptr()) != 0; }

bool is_shape(nb::handle object) {
  if (!is_list_or_tuple(object)) return is_int(object);
  PyObject* const raw = object.ptr();
  return std::ranges::all_of(std::span(PySequence_Fast_ITEMS(raw), PySequence_Fast_GET_SIZE(raw)),
                             is_int);
}

/// None, an integer, or a tuple of them.
bool is_axes(nb::handle object) {
  return object.is_none() || (!PyList_Check(object.ptr()) && is_shape(object));
}

/// The array in an `ndarray`, or else null.
const Array* array_in(nb::handle object) {
  return is_ndarray(object) ? &object_of(object).array : nullptr;
}

/// The array in the only argument, if that is an `ndarray`.
const Array* only_array(const Call& call) {
  return call.keywords == nullptr && call.positional.size() == 1 ? array_in(call.positional[0])
                                                                 : nullptr;
}

/// The arrays in a list or a tuple that holds only `ndarray`s.
std::optional<std::vector<Array>> arrays_in(nb::handle object) {
  if (!is_list_or_tuple(object)) return std::nullopt;
  std::vector<Array> arrays;
  arrays.reserve(PySequence_Fast_GET_SIZE(object.ptr()));
  for (const nb::handle item : object) {
    if (!is_ndarray(item)) return std::nullopt;
    arrays.push_back(object_of(item).array);
  }
  return arrays;
}

// Arithmetic

template <auto kReduce, class... Extra>
nb::object reduction(const Dispatcher&, const Call& call) {
  const auto given = call.match({"a", "axis", "keepdims"}, 2);
  if (!given) return {};
  const auto [a, axis, keepdims] = *given;
  // NumPy warns of some empty reductions.
  if (!is_ndarray(a) || object_of(a).array.size() == 0 || !is_axes(axis) ||
      !(keepdims.is_none() || PyBool_Check(keepdims.ptr()))) {
    return {};
  }
  ReduceOptions options{.keepdims = keepdims.ptr() == Py_True};
  if (!axis.is_none()) options.axes = dims_from(axis, "axis");
  return make_result(kReduce(object_of(a).array, options, Extra()...));
}

/// Takes one axis at most.
template <auto kSearch>
nb::object search(const Dispatcher& self, const Call& call) {
  const auto given = call.match({"a", "axis", "keepdims"}, 2);
  return given && !PyTuple_Check((*given)[1].ptr()) ? reduction<kSearch>(self, call) : nb::object();
}

/// `var` or `stddev`, with no correction.
template <auto kSpread>
Array spread(const Array& x, const ReduceOptions& options) {
  return kSpread(x, options, 0);
}

nb::object matrix_product(const Dispatcher&, const Call& call) {
  const auto given = call.match({"", ""});
  return given ? multiply_matrices(given->front(), given->back()) : nb::object();
}

nb::object dot(const Dispatcher&, const Call& call) {
  const auto given = call.match({"a", "b"});
  if (!given || !is_ndarray(given->back()) || object_of(given->back()).array.ndim() > 2) return {};
  return multiply_matrices(given->front(), given->back());
}

nb::object outer(const Dispatcher&, const Call& call) {
  const auto given = call.match({"a", "b"});
  if (!given) return {};
  const Array* const a = array_in(given->front());
  const Array* const b = array_in(given->back());
  if (a == nullptr || b == nullptr || a->dtype() != b->dtype()) return {};
  return make_ndarray(reshape(*a, {a->size(), 1}) * reshape(*b, {b->size()}));
}

nb::object vector_length(const Dispatcher&, const Call& call) {
  const Array* const x = only_array(call);
  if (x == nullptr || x->ndim() != 1 || kind_of(x->dtype()) != Kind::real) return {};
  return make_result(sqrt(vecdot(*x, *x)));
}

/// Whether `clip` can take it as a bound and keep the type.
bool is_bound_for(DType type, nb::handle bound) {
  if (kind_of(type) == Kind::real) return PyFloat_CheckExact(bound.ptr()) || plain_integer(bound);
  const auto number = plain_integer(bound);
  return is_integer(type) && number && Scalar(*number).fits(type);
}

nb::object clip_to_numbers(const Dispatcher&, const Call& call) {
  if (call.keywords != nullptr || call.positional.size() != 3) return {};
  const Array* const x = array_in(call.positional[0]);
  if (x == nullptr) return {};
  std::array<std::optional<Operand>, 2> bounds;
  for (std::size_t i = 0; i < bounds.size(); ++i) {
    const nb::handle bound = call.positional[i + 1];
    if (!bound.is_none() && !is_bound_for(x->dtype(), bound)) return {};
    bounds[i] = plain_operand(bound);
  }
  return bounds[0] || bounds[1] ? make_result(clip(*x, bounds[0], bounds[1])) : nb::object();
}

nb::object choose_by(const Dispatcher&, const Call& call) {
  const auto given = call.match({"", "", ""});
  if (!given) return {};
  const Array* const condition = plain_array((*given)[0]);
  const auto x = plain_operand((*given)[1]);
  const auto y = plain_operand((*given)[2]);
  if (condition == nullptr || !x || !y) return {};
  return make_ndarray(where(*condition, *x, *y));
}

// New arrays

template <Array (*kMake)(const Dims&, const ArrayOptions&)>
nb::object create(const Dispatcher&, const Call& call) {
  const auto given = call.match({"shape", "dtype"});
  if (!given || !is_shape(given->front())) return {};
  ArrayOptions options = current_place();
  options.dtype = optional_dtype_from(given->back());
  return make_ndarray(kMake(dims_from(given->front(), "shape"), options));
}

template <Array (*kMake)(const Array&, const ArrayOptions&)>
nb::object create_like(const Dispatcher&, const Call& call) {
  const auto given = call.match({"", "dtype"});
  if (!given || !is_ndarray(given->front())) return {};
  return make_ndarray(kMake(object_of(given->front()).array, {optional_dtype_from(given->back())}));
}

template <auto kJoin>
nb::object join(const Dispatcher&, const Call& call) {
  const bool has_axis = call.positional.size() == 2 || call.keywords != nullptr;
  const auto given = call.match({"", "axis"});
  if (!given || (has_axis && !is_int(given->back()))) return {};
  const auto arrays = arrays_in(given->front());
  if (!arrays) return {};
  return make_ndarray(kJoin(*arrays, has_axis ? clipped_integer(given->back()) : 0));
}

/// `hstack`, or with `kAxis` zero `vstack`, of arrays that have enough axes already.
template <std::int64_t kAxis>
nb::object stack_along(const Dispatcher&, const Call& call) {
  if (call.keywords != nullptr || call.positional.size() != 1) return {};
  const auto arrays = arrays_in(call.positional[0]);
  const std::size_t least_rank = kAxis == 0 ? 2 : 1;
  if (!arrays || arrays->empty() || arrays->front().ndim() < least_rank) return {};
  return make_ndarray(concat(*arrays, arrays->front().ndim() == 1 ? 0 : kAxis));
}

template <Array (*kKeep)(const Array&, std::int64_t)>
nb::object triangle(const Dispatcher&, const Call& call) {
  const bool has_diagonal = call.positional.size() == 2 || call.keywords != nullptr;
  const auto given = call.match({"m", "k"});
  if (!given) return {};
  const Array* const x = array_in(given->front());
  const auto diagonal = has_diagonal ? plain_integer(given->back()) : 0;
  if (x == nullptr || x->ndim() < 2 || !x->is_c_contiguous() || !diagonal) return {};
  return make_ndarray(kKeep(*x, *diagonal));
}

nb::object repeat_evenly(const Dispatcher&, const Call& call) {
  const auto given = call.match({"a", "repeats", "axis"});
  if (!given) return {};
  const auto [a, repeats, axis] = *given;
  const auto count = plain_integer(repeats);
  if (!is_ndarray(a) || !count || !(axis.is_none() || is_int(axis))) return {};
  const auto along = axis.is_none() ? std::nullopt : std::optional(clipped_integer(axis));
  return make_ndarray(repeat(object_of(a).array, *count, along));
}

nb::object roll_once(const Dispatcher&, const Call& call) {
  const auto given = call.match({"a", "shift", "axis"});
  if (!given) return {};
  const auto [a, shift, axis] = *given;
  const auto steps = plain_integer(shift);
  if (!is_ndarray(a) || !steps || !(axis.is_none() || is_int(axis))) return {};
  const auto axes = axis.is_none() ? std::nullopt : std::optional(Dims{clipped_integer(axis)});
  return make_ndarray(roll(object_of(a).array, {*steps}, axes));
}

/// Of an ndarray or a flat list.
template <Copy kCopy, Order kOrder = Order::keep>
nb::object convert(const Dispatcher&, const Call& call) {
  if (call.keywords != nullptr || call.positional.size() != 1) return {};
  const nb::handle a = call.positional[0];
  if (const Array* const x = array_in(a)) {
    return kCopy == Copy::always ? make_ndarray(asarray(*x, {.order = kOrder}, kCopy))
                                 : nb::borrow(a);
  }
  auto vector = PyList_CheckExact(a.ptr()) ? upload_list(a, current_place()) : std::nullopt;
  return vector ? make_ndarray(std::move(*vector)) : nb::object();
}

nb::object astype(const Dispatcher&, const Call& call) {
  const auto given = call.match({"", "dtype"});
  if (!given || !is_ndarray(given->front()) || given->back().is_none()) return {};
  const Array& x = object_of(given->front()).array;
  const DType type = dtype_from(given->back());
  // The package warns where imaginary parts are dropped, or float64 is narrowed.
  if ((is_complex(x.dtype()) && !is_complex(type)) ||
      supported_type(type, x.queue().device()) != type) {
    return {};
  }
  return make_ndarray(asarray(x, {.dtype = type}, Copy::always));
}

// Shapes

/// Only elements that lie without gaps are ever viewed.
template <Copy kCopy>
nb::object flatten(const Dispatcher&, const Call& call) {
  const Array* const x = only_array(call);
  if (x == nullptr) return {};
  const Copy copy = x->is_c_contiguous() ? kCopy : Copy::always;
  return derived_from(call.positional[0], reshape(*x, {x->size()}, Order::c, copy));
}

/// For `a.f(numbers)` or `a.f(*numbers)`, a view or a copy that `kRearrange` makes.
template <Array (*kRearrange)(const Array&, const Dims&)>
nb::object rearrange(const Dispatcher&, const Call& call) {
  if (call.keywords != nullptr || call.positional.size() < 2) return {};
  const nb::handle a = call.positional[0];
  const auto rest = call.positional.subspan(1);
  if (!is_ndarray(a) || !std::ranges::all_of(rest, rest.size() == 1 ? is_shape : is_int)) return {};
  Dims numbers;
  for (PyObject* const some : rest) numbers.append(dims_from(some, "shape"));
  return derived_from(a, kRearrange(object_of(a).array, numbers));
}

Array reshaped(const Array& x, const Dims& shape) { return reshape(x, shape); }

nb::object reshape_function(const Dispatcher& self, const Call& call) {
  return call.positional.size() == 2 ? rearrange<reshaped>(self, call) : nb::object();
}

nb::object reverse(const Dispatcher&, const Call& call) {
  const auto given = call.match({"m", "axis"});
  if (!given) return {};
  const auto [m, axis] = *given;
  const Array* const x = array_in(m);
  if (x == nullptr || x->ndim() == 0 || !is_axes(axis)) return {};
  return derived_from(m, axis.is_none() ? flip(*x) : flip(*x, dims_from(axis, "axis")));
}

nb::object transpose_method(const Dispatcher& self, const Call& call) {
  if (only_array(call) != nullptr) return nb::getattr(call.positional[0], "T");
  return rearrange<permute_dims>(self, call);
}

nb::object transpose(const Dispatcher& self, const Call& call) {
  return call.positional.size() <= 2 ? transpose_method(self, call) : nb::object();
}

using MaybeType = std::optional<DType>;

constexpr auto kShortcuts = std::to_array<Named<Shortcut>>({
    {"all", reduction<all>},
    {"any", reduction<any>},
    {"argmax", search<argmax>},
    {"argmin", search<argmin>},
    {"array", convert<Copy::always>},
    {"asanyarray", convert<Copy::if_needed>},
    {"asarray", convert<Copy::if_needed>},
    {"clip", clip_to_numbers},
    {"concatenate", join<concat>},
    {"copy", convert<Copy::always>},
    {"dot", dot},
    {"empty", create<empty>},
    {"empty_like", create_like<empty_like>},
    {"flip", reverse},
    {"hstack", stack_along<1>},
    {"linalg.norm", vector_length},
    {"matmul", matrix_product},
    {"max", reduction<max>},
    {"mean", reduction<mean>},
    {"min", reduction<min>},
    {"ndarray.__array_ufunc__", answer_numpys_ufunc},
    {"ndarray.astype", astype},
    {"ndarray.clip", clip_to_numbers},
    {"ndarray.copy", convert<Copy::always, Order::c>},
    {"ndarray.flatten", flatten<Copy::always>},
    {"ndarray.reshape", rearrange<reshaped>},
    {"ndarray.transpose", transpose_method},
    {"ones", create<ones>},
    {"ones_like", create_like<ones_like>},
    {"outer", outer},
    {"prod", reduction<prod, MaybeType>},
    {"ravel", flatten<Copy::if_needed>},
    {"repeat", repeat_evenly},
    {"reshape", reshape_function},
    {"roll", roll_once},
    {"stack", join<stack>},
    {"std", reduction<spread<stddev>>},
    {"sum", reduction<sum, MaybeType>},
    {"transpose", transpose},
    {"tril", triangle<tril>},
    {"triu", triangle<triu>},
    {"var", reduction<spread<var>>},
    {"vstack", stack_along<0>},
    {"where", choose_by},
    {"zeros", create<zeros>},
    {"zeros_like", create_like<zeros_like>},
});

}  // namespace

Shortcut shortcut_named(std::string_view name) {
  const auto* const found = std::ranges::find_if(
      kShortcuts, [&](const Named<Shortcut>& one) { return name == one.name; });
  return found != kShortcuts.end() ? found->value : nullptr;
}

}  // namespace hetra::python::numpy
