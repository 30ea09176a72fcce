// The shortcuts of the functions that view an array's elements in another way.

#include "hetra/indexing.hpp"
#include "hetra/linalg.hpp"
#include "hetra/manipulation.hpp"
#include "numpy/shortcuts.hpp"

namespace hetra::python::numpy {
namespace {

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

/// For `f(a, numbers)`.
template <Array (*kRearrange)(const Array&, const Dims&)>
nb::object rearrange_once(const Dispatcher& self, const Call& call) {
  return call.positional.size() == 2 ? rearrange<kRearrange>(self, call) : nb::object();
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

template <std::int64_t kAxis>
nb::object reverse_axis(const Dispatcher&, const Call& call) {
  const Array* const x = only_array(call);
  return x != nullptr ? derived_from(call.positional[0], flip(*x, Dims{kAxis})) : nb::object();
}

nb::object transpose_matrices(const Dispatcher&, const Call& call) {
  const Array* const x = only_array(call);
  return x != nullptr ? derived_from(call.positional[0], matrix_transpose(*x)) : nb::object();
}

Array moved(const Array& x, std::int64_t source, std::int64_t destination) {
  return moveaxis(x, {source}, {destination});
}

template <Array (*kMove)(const Array&, std::int64_t, std::int64_t)>
nb::object move_axis(const Dispatcher&, const Call& call) {
  const auto given = call.match({"a", "", ""});
  if (!given) return {};
  const auto [a, first, second] = *given;
  if (!is_ndarray(a) || !is_int(first) || !is_int(second)) return {};
  return derived_from(a,
                      kMove(object_of(a).array, clipped_integer(first), clipped_integer(second)));
}

nb::object drop_axes(const Dispatcher&, const Call& call) {
  const auto given = call.match({"a", "axis"});
  if (!given) return {};
  const auto [a, axis] = *given;
  const Array* const x = array_in(a);
  if (x == nullptr || !is_axes(axis)) return {};
  return derived_from(a, axis.is_none() ? squeeze(*x) : squeeze(*x, dims_from(axis, "axis")));
}

template <std::size_t kRank>
nb::object with_rank(const Dispatcher&, const Call& call) {
  const Array* const x = only_array(call);
  if (x == nullptr) return {};
  if (x->ndim() >= kRank) return nb::borrow(call.positional[0]);
  if (x->ndim() + 1 < kRank) return {};
  return derived_from(call.positional[0], expand_dims(*x, {kRank == 3 ? 2 : 0}));
}

/// Of a real array, the real part is the array itself, and the imaginary part is no view.
template <Array (*kPart)(const Array&)>
nb::object part(const Dispatcher&, const Call& call) {
  const Array* const x = only_array(call);
  if (x == nullptr) return {};
  if (is_complex(x->dtype())) return derived_from(call.positional[0], kPart(*x));
  return kPart == real_view ? nb::borrow(call.positional[0]) : nb::object();
}

nb::object read_only(nb::handle source, Array view) {
  view.set_writable(false);
  return derived_from(source, std::move(view));
}

nb::object broadcast(const Dispatcher&, const Call& call) {
  const auto given = call.match({"array", "shape"});
  if (!given) return {};
  const auto [a, shape] = *given;
  if (!is_ndarray(a) || !is_shape(shape)) return {};
  return read_only(a, broadcast_to(object_of(a).array, dims_from(shape, "shape")));
}

nb::object main_diagonal(const Dispatcher&, const Call& call) {
  const Array* const x = only_array(call);
  return x != nullptr && x->ndim() == 2 ? read_only(call.positional[0], linalg::diagonal(*x))
                                        : nb::object();
}

constexpr std::int64_t kGivenAxis = -1;

/// Into a number of equal sections.
template <std::int64_t kAxis>
nb::object split(const Dispatcher&, const Call& call) {
  const bool has_axis = call.positional.size() == 3 || call.has_keyword("axis");
  const auto given = call.match({"ary", "indices_or_sections", "axis"});
  if (!given || (has_axis && kAxis != kGivenAxis)) return {};
  const auto [a, sections, named_axis] = *given;
  const Array* const x = array_in(a);
  const std::int64_t count = plain_integer(sections).value_or(0);
  const auto axis = has_axis ? plain_integer(named_axis) : std::max<std::int64_t>(kAxis, 0);
  const std::size_t least_rank = kAxis == 0 ? 2 : 1;
  if (x == nullptr || x->size() == 0 || x->ndim() < least_rank || count <= 0 || !axis ||
      static_cast<std::size_t>(*axis) >= x->ndim() || x->shape()[*axis] % count != 0) {
    return {};
  }
  const std::int64_t length = x->shape()[*axis] / count;
  std::vector<Index> indices(*axis + 1, Slice{});
  nb::list parts;
  for (std::int64_t i = 0; i < count; ++i) {
    indices.back() = Slice{i * length, (i + 1) * length};
    parts.append(derived_from(a, index(*x, indices)));
  }
  return parts;
}

constexpr auto kShortcuts = std::to_array<Named<Shortcut>>({
    {"array_split", split<kGivenAxis>},
    {"atleast_1d", with_rank<1>},
    {"atleast_2d", with_rank<2>},
    {"atleast_3d", with_rank<3>},
    {"broadcast_to", broadcast},
    {"diagonal", main_diagonal},
    {"dsplit", split<2>},
    {"expand_dims", rearrange_once<expand_dims>},
    {"flip", reverse},
    {"fliplr", reverse_axis<1>},
    {"flipud", reverse_axis<0>},
    {"hsplit", split<1>},
    {"imag", part<imag_view>},
    {"matrix_transpose", transpose_matrices},
    {"moveaxis", move_axis<moved>},
    {"ndarray.flatten", flatten<Copy::always>},
    {"ndarray.reshape", rearrange<reshaped>},
    {"ndarray.transpose", transpose_method},
    {"ravel", flatten<Copy::if_needed>},
    {"real", part<real_view>},
    {"reshape", rearrange_once<reshaped>},
    {"split", split<kGivenAxis>},
    {"squeeze", drop_axes},
    {"swapaxes", move_axis<swapaxes>},
    {"transpose", transpose},
    {"vsplit", split<0>},
});

}  // namespace

std::span<const Named<Shortcut>> view_shortcuts() { return kShortcuts; }

}  // namespace hetra::python::numpy
