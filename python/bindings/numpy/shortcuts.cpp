// The shortcuts of the functions that compute or make an array.

#include "numpy/shortcuts.hpp"

#include "hetra/creation.hpp"
#include "hetra/detail/direct.hpp"
#include "hetra/elementwise.hpp"
#include "hetra/linalg.hpp"
#include "hetra/manipulation.hpp"
#include "hetra/products.hpp"
#include "hetra/reductions.hpp"
#include "hetra/statistics.hpp"

namespace hetra::python::numpy {
namespace {

/// The arrays in a list or a tuple that holds only `ndarray`s.
std::optional<std::vector<Array>> arrays_in(nb::handle object) {
  if (!is_list_or_tuple(object)) return std::nullopt;
  std::vector<Array> arrays;
  const Items items(object);
  arrays.reserve(items.size());
  for (const nb::handle item : items) {
    if (!is_ndarray(item)) return std::nullopt;
    arrays.push_back(object_of(item).array);
  }
  return arrays;
}

// Arithmetic

std::optional<ReduceOptions> reduce_options(nb::handle a, nb::handle axis, nb::handle keepdims) {
  // NumPy warns of some empty reductions.
  if (!is_ndarray(a) || object_of(a).array.size() == 0 || !is_axes(axis) ||
      !(keepdims.is_none() || PyBool_Check(keepdims.ptr()))) {
    return std::nullopt;
  }
  ReduceOptions options{.keepdims = keepdims.ptr() == Py_True};
  if (!axis.is_none()) options.axes = dims_from(axis, "axis");
  return options;
}

/// Whether the call has the only reference to its argument.
bool is_temporary(nb::handle argument) {
#if PY_VERSION_HEX >= 0x030E0000
  // The interpreter no longer counts the references that it takes to a local variable.
  return PyUnstable_Object_IsUniqueReferencedTemporary(argument.ptr()) != 0;
#else
  // Before Python 3.12 a dispatcher's subclass is called through a tuple, which holds it too.
  return Py_REFCNT(argument.ptr()) <= (PY_VERSION_HEX < 0x030C0000 ? 2 : 1);
#endif
}

/// On the host, a single number is read at once, while a temporary `argument` still lives.
nb::object reduced_from(nb::handle argument, Array&& result) {
  if (result.ndim() != 0 || !is_temporary(argument)) return make_result(std::move(result));
  const direct::Expiring scope(object_of(argument).array);
  return make_result(std::move(result));
}

template <auto kReduce, class... Extra>
nb::object reduction(const Dispatcher&, const Call& call) {
  const auto given = call.match({"a", "axis", "keepdims"}, 2);
  if (!given) return {};
  const auto [a, axis, keepdims] = *given;
  const auto options = reduce_options(a, axis, keepdims);
  if (!options) return {};
  return reduced_from(a, kReduce(object_of(a).array, *options, Extra()...));
}

/// Takes one axis at most.
template <auto kSearch>
nb::object search(const Dispatcher& self, const Call& call) {
  const auto given = call.match({"a", "axis", "keepdims"}, 2);
  return given && !PyTuple_Check((*given)[1].ptr()) ? reduction<kSearch>(self, call) : nb::object();
}

/// Until they are read, the two are pending, and so are found in one pass.
Array peak_to_peak(const Array& x, const ReduceOptions& options) {
  return max(x, options) - min(x, options);
}

/// `var` or `stddev`.
template <auto kSpread>
nb::object spread(const Dispatcher&, const Call& call) {
  const auto given = call.match({"a", "axis", "keepdims", "ddof"}, 2);
  if (!given) return {};
  const auto [a, axis, keepdims, ddof] = *given;
  const auto options = reduce_options(a, axis, keepdims);
  const auto correction = call.has_keyword("ddof") ? plain_integer(ddof) : 0;
  if (!options || !correction) return {};
  const Array& x = object_of(a).array;
  Array result = kSpread(x, *options, static_cast<double>(*correction));
  // NumPy warns if no freedom is left.
  return x.size() / result.size() > *correction ? reduced_from(a, std::move(result)) : nb::object();
}

template <auto kScan>
nb::object running(const Dispatcher&, const Call& call) {
  const auto given = call.match({"a", "axis"});
  if (!given) return {};
  const auto [a, axis] = *given;
  const Array* const x = array_in(a);
  if (x == nullptr || x->ndim() == 0 || !(axis.is_none() || is_int(axis))) return {};
  if (!axis.is_none()) return make_ndarray(kScan(*x, {.axis = clipped_integer(axis)}));
  return make_ndarray(kScan(reshape(*x, {x->size()}), {}));
}

nb::object first_difference(const Dispatcher&, const Call& call) {
  const auto given = call.match({"a", "axis"}, 1);
  if (!given || !is_ndarray(given->front())) return {};
  const auto axis = call.has_keyword("axis") ? plain_integer(given->back()) : -1;
  return axis ? make_ndarray(diff(object_of(given->front()).array, *axis)) : nb::object();
}

nb::object sum_of_diagonal(const Dispatcher&, const Call& call) {
  const Array* const x = only_array(call);
  return x != nullptr && x->ndim() == 2 ? make_result(linalg::trace(*x)) : nb::object();
}

/// Whether it is a Python number that an array of this type can take and keep its type.
bool is_number_for(DType type, nb::handle given) {
  if (kind_of(type) == Kind::real) return PyFloat_CheckExact(given.ptr()) || plain_integer(given);
  const auto number = plain_integer(given);
  return is_integer(type) && number && Scalar(*number).fits(type);
}

nb::object clip_between(const Dispatcher&, const Call& call) {
  if (call.keywords != nullptr || call.positional.size() != 3) return {};
  const Array* const x = array_in(call.positional[0]);
  if (x == nullptr) return {};
  std::array<std::optional<Operand>, 2> bounds;
  for (std::size_t i = 0; i < bounds.size(); ++i) {
    const nb::handle bound = call.positional[i + 1];
    const Array* const array = array_in(bound);
    const bool keeps_type = array != nullptr
                                ? array->dtype() == x->dtype() && !is_complex(x->dtype())
                                : bound.is_none() || is_number_for(x->dtype(), bound);
    if (!keeps_type) return {};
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

/// Only with a float, whose conversion to any real type is plain.
nb::object fill(const Dispatcher&, const Call& call) {
  const auto given = call.match({"shape", "fill_value"});
  if (!given || !is_shape(given->front()) || !PyFloat_CheckExact(given->back().ptr())) return {};
  const ArrayOptions place = current_place();
  // The package warns where float64 is narrowed.
  if (!place.queue || !place.queue->device().info().has_aspect_fp64) return {};
  return make_ndarray(
      full(dims_from(given->front(), "shape"), PyFloat_AS_DOUBLE(given->back().ptr()), place));
}

nb::object fill_like(const Dispatcher&, const Call& call) {
  const auto given = call.match({"a", "fill_value"});
  if (!given) return {};
  const Array* const x = array_in(given->front());
  const auto value = plain_scalar(given->back());
  if (x == nullptr || !value || !is_number_for(x->dtype(), given->back())) return {};
  return make_ndarray(full_like(*x, *value));
}

nb::object integer_range(const Dispatcher&, const Call& call) {
  const std::size_t count = call.positional.size();
  if (call.keywords != nullptr || count == 0 || count > 3) return {};
  std::array<std::int64_t, 3> bounds{0, 0, 1};
  for (std::size_t i = 0; i < count; ++i) {
    const auto number = plain_integer(call.positional[i]);
    if (!number) return {};
    bounds[count == 1 ? 1 : i] = *number;
  }
  ArrayOptions options = current_place();
  options.dtype = DType::int64;
  return make_ndarray(arange(bounds[0], bounds[1], bounds[2], options));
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

/// Of an ndarray, NumPy's array or a flat list.
template <Copy kCopy, Order kOrder = Order::keep>
nb::object convert(const Dispatcher&, const Call& call) {
  if (call.keywords != nullptr || call.positional.size() != 1) return {};
  const nb::handle a = call.positional[0];
  if (const Array* const x = array_in(a)) {
    return kCopy == Copy::always ? make_ndarray(asarray(*x, {.order = kOrder}, kCopy))
                                 : nb::borrow(a);
  }
  auto copy = upload_plain(a, current_place());
  return copy ? make_ndarray(std::move(*copy)) : nb::object();
}

template <Order kOrder>
nb::object make_contiguous(const Dispatcher&, const Call& call) {
  const Array* const x = only_array(call);
  if (x == nullptr || x->ndim() == 0) return {};
  const bool is_ready = kOrder == Order::c ? x->is_c_contiguous() : x->is_f_contiguous();
  return is_ready ? nb::borrow(call.positional[0])
                  : make_ndarray(asarray(*x, {.order = kOrder}, Copy::always));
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

using MaybeType = std::optional<DType>;

constexpr auto kShortcuts = std::to_array<Named<Shortcut>>({
    {"all", reduction<all>},
    {"any", reduction<any>},
    {"arange", integer_range},
    {"argmax", search<argmax>},
    {"argmin", search<argmin>},
    {"array", convert<Copy::always>},
    {"asanyarray", convert<Copy::if_needed>},
    {"asarray", convert<Copy::if_needed>},
    {"ascontiguousarray", make_contiguous<Order::c>},
    {"asfortranarray", make_contiguous<Order::f>},
    {"clip", clip_between},
    {"concatenate", join<concat>},
    {"copy", convert<Copy::always>},
    {"count_nonzero", reduction<count_nonzero>},
    {"cumprod", running<cumulative_prod>},
    {"cumsum", running<cumulative_sum>},
    {"diff", first_difference},
    {"empty", create<empty>},
    {"empty_like", create_like<empty_like>},
    {"full", fill},
    {"full_like", fill_like},
    {"hstack", stack_along<1>},
    {"max", reduction<max>},
    {"mean", reduction<mean>},
    {"min", reduction<min>},
    {"nansum", reduction<nansum, MaybeType>},
    {"ndarray.__array_ufunc__", answer_numpys_ufunc},
    {"ndarray.astype", astype},
    {"ndarray.clip", clip_between},
    {"ndarray.copy", convert<Copy::always, Order::c>},
    {"ones", create<ones>},
    {"ones_like", create_like<ones_like>},
    {"prod", reduction<prod, MaybeType>},
    {"ptp", reduction<peak_to_peak>},
    {"repeat", repeat_evenly},
    {"roll", roll_once},
    {"stack", join<stack>},
    {"std", spread<stddev>},
    {"sum", reduction<sum, MaybeType>},
    {"trace", sum_of_diagonal},
    {"tril", triangle<tril>},
    {"triu", triangle<triu>},
    {"var", spread<var>},
    {"vstack", stack_along<0>},
    {"where", choose_by},
    {"zeros", create<zeros>},
    {"zeros_like", create_like<zeros_like>},
});

}  // namespace

Shortcut shortcut_named(std::string_view name) {
  for (const auto table :
       {std::span<const Named<Shortcut>>(kShortcuts), view_shortcuts(), linalg_shortcuts()}) {
    const auto found = std::ranges::find(table, name, &Named<Shortcut>::name);
    if (found != table.end()) return found->value;
  }
  return nullptr;
}

}  // namespace hetra::python::numpy
