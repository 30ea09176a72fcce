// The shortcuts of products, norms and solvers.

#include "hetra/creation.hpp"
#include "hetra/elementwise.hpp"
#include "hetra/linalg.hpp"
#include "hetra/manipulation.hpp"
#include "hetra/products.hpp"
#include "numpy/shortcuts.hpp"

namespace hetra::python::numpy {
namespace {

struct Pair {
  const Array& a;
  const Array& b;
};

/// The arrays in the only two arguments, if those are `ndarray`s of one type.
std::optional<Pair> only_pair(const Call& call) {
  if (call.keywords != nullptr || call.positional.size() != 2) return std::nullopt;
  const Array* const a = array_in(call.positional[0]);
  const Array* const b = array_in(call.positional[1]);
  if (a == nullptr || b == nullptr || a->dtype() != b->dtype()) return std::nullopt;
  return Pair{*a, *b};
}

/// Whether `x` is so small that the call is better delegated.
bool is_for_numpy(const Dispatcher& function, const Array& x) {
  return x.size() <= function.delegation.most && x.queue().device().info().has_aspect_host;
}

Array as_vector(const Array& x) { return x.ndim() == 1 ? x : reshape(x, {x.size()}); }

nb::object matrix_product(const Dispatcher&, const Call& call) {
  const auto given = call.match({"", ""});
  return given ? multiply_matrices(given->front(), given->back()) : nb::object();
}

nb::object dot(const Dispatcher&, const Call& call) {
  const auto given = call.match({"a", "b"});
  if (!given || !is_ndarray(given->back()) || object_of(given->back()).array.ndim() > 2) return {};
  return multiply_matrices(given->front(), given->back());
}

/// `inner` and `matvec` are matrix products when the second argument is a vector.
template <std::size_t kLeastRank>
nb::object times_vector(const Dispatcher&, const Call& call) {
  const auto x = only_pair(call);
  if (!x || x->a.ndim() < kLeastRank || x->b.ndim() != 1) return {};
  return make_result(matmul(x->a, x->b, {.order = Order::c}));
}

nb::object vector_times(const Dispatcher&, const Call& call) {
  const auto x = only_pair(call);
  if (!x || x->a.ndim() != 1 || x->b.ndim() < 2 || is_complex(x->a.dtype())) return {};
  return make_result(matmul(x->a, x->b, {.order = Order::c}));
}

nb::object dot_products(const Dispatcher& function, const Call& call) {
  const auto x = only_pair(call);
  return x && !is_for_numpy(function, x->a) ? make_result(vecdot(x->a, x->b)) : nb::object();
}

nb::object flat_dot_product(const Dispatcher& function, const Call& call) {
  const auto x = only_pair(call);
  if (!x || is_for_numpy(function, x->a)) return {};
  return make_result(vecdot(as_vector(x->a), as_vector(x->b)));
}

nb::object outer(const Dispatcher&, const Call& call) {
  const auto x = only_pair(call);
  return x ? make_ndarray(reshape(x->a, {x->a.size(), 1}) * as_vector(x->b)) : nb::object();
}

Array lengths(const Array& x, std::int64_t axis) {
  const Array squares = vecdot(x, x, axis);
  return sqrt(is_complex(x.dtype()) ? real(squares) : squares);
}

nb::object euclidean_norm(const Dispatcher& function, const Call& call) {
  const auto given = call.match({"x", "axis"}, 1);
  if (!given) return {};
  const Array* const x = array_in(given->front());
  if (x == nullptr || !is_inexact(x->dtype())) return {};
  if (!given->back().is_none()) {
    const auto axis = plain_integer(given->back());
    if (!axis || is_for_numpy(function, *x)) return {};
    return make_result(lengths(*x, *axis < 0 ? *axis : *axis - std::ssize(x->shape())));
  }
  const bool is_transposed = x->ndim() == 2 && x->is_f_contiguous();
  if (x->ndim() != 1 && !x->is_c_contiguous() && !is_transposed) return {};
  return make_result(lengths(as_vector(is_transposed ? matrix_transpose(*x) : *x), -1));
}

/// Whether a solver takes `x` here: NumPy refuses float16, and is quicker at a few small matrices.
bool is_solvable(const Dispatcher& function, const Array& x) {
  constexpr std::int64_t kManyMatrices = 32;
  if (!is_inexact(x.dtype()) || x.dtype() == DType::float16 || x.ndim() < 2) return false;
  return !is_for_numpy(function, x) ||
         x.size() / kManyMatrices > x.shape().back() * x.shape().back();
}

/// Like NumPy, the solvers work in double precision.
Array widened(const Array& x) {
  if (!x.queue().device().info().has_aspect_fp64) return x;
  return asarray(x, {.dtype = is_complex(x.dtype()) ? DType::complex128 : DType::float64});
}

nb::object narrowed(const Array& result, DType type) {
  return make_result(asarray(result, {.dtype = type, .order = Order::c}));
}

template <Array (*kSolver)(const Array&)>
nb::object solver(const Dispatcher& function, const Call& call) {
  const Array* const x = only_array(call);
  if (x == nullptr || !is_solvable(function, *x)) return {};
  return narrowed(kSolver(widened(*x)), x->dtype());
}

Array lower_factor(const Array& x) { return linalg::cholesky(x); }

nb::object solve(const Dispatcher& function, const Call& call) {
  const auto x = only_pair(call);
  if (!x || !is_solvable(function, x->a)) return {};
  return narrowed(linalg::solve(widened(x->a), widened(x->b)), x->a.dtype());
}

constexpr auto kShortcuts = std::to_array<Named<Shortcut>>({
    {"dot", dot},
    {"inner", times_vector<1>},
    {"linalg.cholesky", solver<lower_factor>},
    {"linalg.det", solver<linalg::det>},
    {"linalg.inv", solver<linalg::inv>},
    {"linalg.norm", euclidean_norm},
    {"linalg.solve", solve},
    {"matmul", matrix_product},
    {"matvec", times_vector<2>},
    {"outer", outer},
    {"vdot", flat_dot_product},
    {"vecdot", dot_products},
    {"vecmat", vector_times},
});

}  // namespace

std::span<const Named<Shortcut>> linalg_shortcuts() { return kShortcuts; }

}  // namespace hetra::python::numpy
