// The common calls of the functions that inner loops use, which so need no Python frame.

#include "hetra/creation.hpp"
#include "hetra/elementwise.hpp"
#include "hetra/manipulation.hpp"
#include "hetra/reductions.hpp"
#include "numpy/dispatcher.hpp"

namespace hetra::python::numpy {
namespace {

bool is_int(nb::handle object) { return PyLong_CheckExact(object.ptr()) != 0; }

bool is_shape(nb::handle object) {
  if (!is_list_or_tuple(object)) return is_int(object);
  return std::all_of(object.begin(), object.end(), is_int);
}

template <auto kReduce, class... Extra>
nb::object reduction(const Dispatcher&, const Call& call) {
  const auto given = call.match({"a", "axis", "keepdims"}, 2);
  if (!given) return {};
  const auto [a, axis, keepdims] = *given;
  // NumPy warns of some empty reductions.
  if (!is_ndarray(a) || object_of(a).array.size() == 0 || !(axis.is_none() || is_int(axis)) ||
      !(keepdims.is_none() || PyBool_Check(keepdims.ptr()))) {
    return {};
  }
  ReduceOptions options{.keepdims = keepdims.ptr() == Py_True};
  if (!axis.is_none()) options.axes = Dims{clipped_integer(axis)};
  return make_result(kReduce(object_of(a).array, options, Extra()...));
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

nb::object choose_by(const Dispatcher&, const Call& call) {
  const auto given = call.match({"", "", ""});
  if (!given) return {};
  const Array* const condition = plain_array((*given)[0]);
  const auto x = plain_operand((*given)[1]);
  const auto y = plain_operand((*given)[2]);
  if (condition == nullptr || !x || !y) return {};
  return make_ndarray(where(*condition, *x, *y));
}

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

nb::object concatenate(const Dispatcher&, const Call& call) {
  const bool has_axis = call.positional.size() == 2 || call.keywords != nullptr;
  const auto given = call.match({"", "axis"});
  if (!given || !is_list_or_tuple(given->front()) || (has_axis && !is_int(given->back())))
    return {};
  std::vector<Array> arrays;
  for (const nb::handle item : given->front()) {
    if (!is_ndarray(item)) return {};
    arrays.push_back(object_of(item).array);
  }
  return make_ndarray(concat(arrays, has_axis ? clipped_integer(given->back()) : 0));
}

/// The only argument, if that is an ndarray.
nb::object unchanged(const Dispatcher&, const Call& call) {
  const auto given = call.match({"a"});
  return given && is_ndarray(given->front()) ? nb::borrow(given->front()) : nb::object();
}

template <Order kOrder>
nb::object copy(const Dispatcher& self, const Call& call) {
  const nb::object a = unchanged(self, call);
  if (!a.is_valid()) return {};
  return make_ndarray(asarray(object_of(a).array, {.order = kOrder}, Copy::always));
}

/// The extents may be separate arguments.
nb::object reshape_method(const Dispatcher&, const Call& call) {
  if (call.keywords != nullptr || call.positional.size() < 2) return {};
  const nb::handle a = call.positional[0];
  const auto rest = call.positional.subspan(1);
  if (!is_ndarray(a) || !std::ranges::all_of(rest, rest.size() == 1 ? is_shape : is_int)) return {};
  Dims shape;
  for (PyObject* const extents : rest) shape.append(dims_from(extents, "shape"));
  return derived_from(a, reshape(object_of(a).array, shape));
}

using MaybeType = std::optional<DType>;

constexpr auto kShortcuts = std::to_array<Named<Shortcut>>({
    {"all", reduction<all>},
    {"any", reduction<any>},
    {"asanyarray", unchanged},
    {"asarray", unchanged},
    {"concatenate", concatenate},
    {"copy", copy<Order::keep>},
    {"dot", dot},
    {"empty", create<empty>},
    {"empty_like", create_like<empty_like>},
    {"matmul", matrix_product},
    {"max", reduction<max>},
    {"mean", reduction<mean>},
    {"min", reduction<min>},
    {"ndarray.__array_ufunc__", answer_numpys_ufunc},
    {"ndarray.copy", copy<Order::c>},
    {"ndarray.reshape", reshape_method},
    {"ones", create<ones>},
    {"ones_like", create_like<ones_like>},
    {"prod", reduction<prod, MaybeType>},
    {"sum", reduction<sum, MaybeType>},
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
