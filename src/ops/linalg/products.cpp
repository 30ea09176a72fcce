#include "hetra/products.hpp"

#include <algorithm>

#include "array/computation.hpp"
#include "engine/engine.hpp"
#include "hetra/creation.hpp"
#include "hetra/data_types.hpp"
#include "hetra/elementwise.hpp"
#include "hetra/manipulation.hpp"
#include "hetra/searching.hpp"
#include "ops/direct/direct.hpp"
#include "ops/reduction/accumulation.hpp"

namespace hetra {
namespace {

constexpr std::int64_t kMostHalfBytes = std::numeric_limits<int>::max();

/// A type that the engines multiply in, and that gives the same result.
DType product_type(DType type) {
  if (is_inexact(type)) return expr::computed_as(type);
  return size_of(type) == 8 || type == DType::boolean ? DType::int64 : DType::int32;
}

/// How an engine can read a stack of matrices with one batch axis, if it can.
std::optional<engine::Factor> factor_of(const Array& x) {
  const std::int64_t batch_stride = x.shape()[0] == 1 ? 0 : x.strides()[0];
  for (const std::size_t dense : {2, 1}) {
    const std::size_t other = 3 - dense;
    const std::int64_t pitch = x.shape()[other] == 1 ? x.shape()[dense] : x.strides()[other];
    if ((x.shape()[dense] == 1 || x.strides()[dense] == 1) && pitch >= x.shape()[dense] &&
        batch_stride >= 0) {
      return engine::Factor{address_of(x), dense == 1, pitch, batch_stride};
    }
  }
  return std::nullopt;
}

/// `x` in `type`, broadcast over `batch`, as a stack that `factor_of` accepts.
Array as_stack(const Array& x, DType type, const Dims& batch) {
  const auto matrix = std::span(x.shape()).last(2);
  Dims shape = batch;
  shape.append(matrix);
  const Dims stacked{element_count(batch), matrix[0], matrix[1]};
  const Array converted = asarray(x, {.dtype = type});
  Array stack = reshape(broadcast_to(converted, shape), stacked);
  if (factor_of(stack)) return stack;
  return reshape(broadcast_to(asarray(converted, {.order = Order::c}, Copy::always), shape),
                 stacked);
}

Array multiply_matrices(const Array& a, const Array& b, DType type, UsmKind kind) {
  const std::int64_t m = a.shape()[a.ndim() - 2];
  const std::int64_t k = a.shape().back();
  const std::int64_t n = b.shape().back();
  Dims batch(std::span(a.shape()).first(a.ndim() - 2));
  broadcast_with(batch, Dims(std::span(b.shape()).first(b.ndim() - 2)));
  Dims shape = batch;
  shape.append(std::array{m, n});
  const Queue& queue = a.queue();
  if (check_shape(shape, 1) == 0 || k == 0) return zeros(shape, {type, queue, kind});
  // A stack times one matrix is one tall product.
  if (b.ndim() == 2 && a.ndim() > 2) {
    return reshape(multiply_matrices(reshape(a, {-1, k}), b, type, kind), shape);
  }

  const bool keeps_halves =
      type == DType::float16 && engine::multiplies_halves(queue) &&
      std::cmp_less_equal(std::max(a.memory().size(), b.memory().size()), kMostHalfBytes) &&
      element_count(batch) <= kMostHalfBytes && std::max({m, n, k}) <= kMostHalfBytes;
  const DType working = keeps_halves ? type : product_type(type);
  const Array left = as_stack(asarray(a, {.dtype = type}), working, batch);
  const Array right = as_stack(asarray(b, {.dtype = type}), working, batch);
  const Array result = empty(shape, {working, queue, kind});
  // NOLINTBEGIN(bugprone-unchecked-optional-access): `as_stack` has seen to it.
  const engine::ProductPlan plan{
      working, *factor_of(left), *factor_of(right), address_of(result), element_count(batch), m, n,
      k};
  // NOLINTEND(bugprone-unchecked-optional-access)
  use_arrays(queue, {&left, &right}, [&] { engine::engine_for(queue).matmul(queue, plan); });
  return asarray(result, {.dtype = type});
}

/// `x`, a vector or a matrix, as the left or the right factor for the host's engine, if that can
/// read it as it lies. There, a vector may have any stride.
std::optional<engine::Factor> host_factor(const Array& x, bool is_left) {
  const Dims& strides = x.strides();
  if (x.ndim() == 1) return engine::Factor{nullptr, is_left, strides[0], 0};
  if (x.shape()[0] == 1 && is_left) return engine::Factor{nullptr, true, strides[1], 0};
  if (x.shape()[1] == 1 && !is_left) return engine::Factor{nullptr, false, strides[0], 0};
  if (strides[1] == 1 && strides[0] >= x.shape()[1]) {
    return engine::Factor{nullptr, false, strides[0], 0};
  }
  if (strides[0] == 1 && strides[1] >= x.shape()[0]) {
    return engine::Factor{nullptr, true, strides[1], 0};
  }
  return std::nullopt;
}

/// The product of vectors or single matrices on the host, if they need no conversion or copy.
std::optional<Array> multiply_as_they_lie(const Array& x1, const Array& x2, DType type,
                                          UsmKind kind) {
  const Queue& queue = x1.queue();
  if (x1.ndim() > 2 || x2.ndim() > 2 || x1.dtype() != type || x2.dtype() != type ||
      product_type(type) != type || !is_in_process(queue)) {
    return std::nullopt;
  }
  std::optional<engine::Factor> a = host_factor(x1, true);
  std::optional<engine::Factor> b = host_factor(x2, false);
  if (!a || !b) return std::nullopt;
  const std::int64_t m = x1.ndim() == 2 ? x1.shape()[0] : 1;
  const std::int64_t n = x2.ndim() == 2 ? x2.shape()[1] : 1;
  Dims shape;
  if (x1.ndim() == 2) shape.push_back(m);
  if (x2.ndim() == 2) shape.push_back(n);
  check_shape(shape, size_of(type));
  std::optional<Array> result = direct::is_allowed(queue)
                                    ? direct::allocate(queue, kind, type, shape)
                                    : empty(shape, {type, queue, kind});
  a->data = address_of(x1);
  b->data = address_of(x2);
  const engine::ProductPlan plan{type, *a, *b, address_of(*result), 1, m, n, x2.shape()[0]};
  use_arrays(queue, {&x1, &x2}, [&] { engine::engine_for(queue).matmul(queue, plan); });
  return result;
}

/// Whether the product is better done as a reduction, which can share a kernel or a launch with the
/// work around it, than by the engine's `matmul`.
bool suits_reduction(const Array& x1, const Array& x2) {
  // Up to these many multiplications, a library's kernel ends sooner than its launch does.
  constexpr std::int64_t kMostWithVector = 1 << 20;
  constexpr std::int64_t kMostWithMatrices = 1 << 15;
  // On the host, a smaller matrix stays in the cache between being stored and being read.
  constexpr std::int64_t kLeastFusedOnHost = 1 << 17;
  if (x1.ndim() > 2 || x2.ndim() > 2) return false;
  const std::int64_t m = x1.ndim() == 2 ? x1.shape()[0] : 1;
  const std::int64_t n = x2.ndim() == 2 ? x2.shape()[1] : 1;
  // In `(2 * a) @ v`, the scaled matrix need never be stored.
  const Array& larger = x1.size() >= x2.size() ? x1 : x2;
  const bool fuses = (m == 1 || n == 1) && is_unstored(larger);
  if (is_in_process(x1.queue())) return fuses && larger.size() >= kLeastFusedOnHost;
  if (fuses || (m == 1 && n == 1)) return true;
  return x1.size() <= (m == 1 || n == 1 ? kMostWithVector : kMostWithMatrices) / n;
}

/// The product of vectors or single matrices, as one pass that multiplies and sums.
Array multiply_and_sum(const Array& x1, const Array& x2, DType type, UsmKind kind) {
  // The loops are over the rows of the first, the summed axis, and the columns of the second.
  std::optional<Array> with_columns;
  if (x2.ndim() == 2) with_columns = expand_dims(x1, {-1});
  const Array& left = with_columns ? *with_columns : x1;
  Dims shape = left.shape();
  shape.back() = x2.shape().back();
  const auto summed = static_cast<std::int64_t>(x1.ndim() - 1);
  Computation computation(x1.queue(), shape);
  computation.graph().apply(Op::multiply, accumulator(expr::Reducer::sum, type),
                            {computation.read(left, type), computation.read(x2, type)});
  Array sums =
      squeeze(computation.reduce(expr::Reducer::sum, AxisSet().set(summed), kind, 0), Dims{summed});
  if (sums.dtype() == type && sums.is_c_contiguous()) return sums;
  return asarray(sums, {.dtype = type, .order = Order::c});
}

/// In C order.
Array product(const Array& x1, const Array& x2, DType type, UsmKind kind) {
  if (x1.size() != 0 && x2.size() != 0) {
    if (suits_reduction(x1, x2)) return multiply_and_sum(x1, x2, type, kind);
    if (auto result = multiply_as_they_lie(x1, x2, type, kind)) return std::move(*result);
  }
  Array result = multiply_matrices(x1.ndim() == 1 ? expand_dims(x1, {0}) : x1,
                                   x2.ndim() == 1 ? expand_dims(x2, {1}) : x2, type, kind);
  if (x1.ndim() == 1) result = squeeze(result, Dims{-2});
  if (x2.ndim() == 1) result = squeeze(result, Dims{-1});
  return result;
}

/// `x` as a matrix whose rows, or else columns, run over `axes`. Appends its other extents to
/// `shape`.
Array as_matrix(const Array& x, const Dims& axes, bool axes_last, Dims& shape) {
  const AxisSet summed = normalize_axes(axes, x.ndim());
  Dims order;
  std::array<std::int64_t, 2> sizes{1, 1};
  for (std::size_t axis = 0; axis < x.ndim(); ++axis) {
    sizes[summed[axis] ? 1 : 0] *= x.shape()[axis];
    if (summed[axis]) continue;
    order.push_back(static_cast<std::int64_t>(axis));
    shape.push_back(x.shape()[axis]);
  }
  order.append(axes);
  const Array matrix = reshape(permute_dims(x, order), {sizes[0], sizes[1]});
  return axes_last ? matrix : matrix_transpose(matrix);
}

}  // namespace

Array matmul(const Array& x1, const Array& x2, const ElementwiseOptions& options,
             std::optional<DType> dtype) {
  const auto [queue, kind] = place({x1, x2});
  if (x1.ndim() == 0 || x2.ndim() == 0 ||
      x1.shape().back() != x2.shape()[x2.ndim() > 1 ? x2.ndim() - 2 : 0]) {
    fail(Errc::value, "shapes ", x1.shape(), " and ", x2.shape(),
         " cannot be multiplied as matrices: the first needs as many columns as the second has "
         "rows");
  }
  const DType type = dtype.value_or(common_type(queue, {x1, x2}));
  check_supported(queue, type);
  for (const Array* x : {&x1, &x2}) {
    if (x->dtype() != type && !can_cast(x->dtype(), type, Casting::same_kind)) {
      fail(Errc::dtype, "matmul cannot convert ", x->dtype(), " to ", type, "; use astype first");
    }
  }
  Array result = product(x1, x2, type, kind);
  if (options.out == nullptr && options.order == Order::c) return result;
  const bool follows_inputs = options.order == Order::any || options.order == Order::keep;
  const bool all_fortran = x1.is_f_contiguous() && x2.is_f_contiguous() &&
                           !(x1.is_c_contiguous() && x2.is_c_contiguous());
  if (options.out == nullptr && (options.order == Order::f || (follows_inputs && all_fortran))) {
    return asarray(result, {.order = Order::f});
  }
  return delivered(result, options.out);
}

void matmul_in_place(const Array& target, const Array& other) {
  check_writable(target);
  const Array result = matmul(target, other);
  if (!can_cast(result.dtype(), target.dtype(), Casting::same_kind)) {
    fail(Errc::dtype, "the product is ", result.dtype(), ", which cannot be stored in ",
         target.dtype(), "; write x = x @ y");
  }
  delivered(asarray(result, {.dtype = target.dtype()}), &target);
}

Array tensordot(const Array& x1, const Array& x2, const Dims& axes1, const Dims& axes2) {
  bool match = axes1.size() == axes2.size();
  for (std::size_t i = 0; match && i < axes1.size(); ++i) {
    match = x1.shape()[normalize_axis(axes1[i], x1.ndim())] ==
            x2.shape()[normalize_axis(axes2[i], x2.ndim())];
  }
  if (!match) {
    fail(Errc::value, "axes ", axes1, " of shape ", x1.shape(), " and axes ", axes2, " of shape ",
         x2.shape(), " must pair up with equal lengths");
  }
  Dims shape;
  const Array left = as_matrix(x1, axes1, true, shape);
  const Array right = as_matrix(x2, axes2, false, shape);
  return reshape(matmul(left, right, {.order = Order::c}), shape);
}

Array tensordot(const Array& x1, const Array& x2, std::int64_t count) {
  if (count < 0 || std::cmp_greater(count, std::min(x1.ndim(), x2.ndim()))) {
    fail(Errc::value, "shapes ", x1.shape(), " and ", x2.shape(), " have no ", count,
         " axes to sum over");
  }
  Dims last = natural_axes(count);
  for (std::int64_t& axis : last) axis -= count;
  return tensordot(x1, x2, last, natural_axes(count));
}

Array vecdot(const Array& x1, const Array& x2, std::int64_t axis) {
  const auto [queue, kind] = place({x1, x2});
  const auto rank = static_cast<std::int64_t>(std::min(x1.ndim(), x2.ndim()));
  if (axis >= 0 || axis < -rank) {
    fail(Errc::value, "axis must count from the end, down to ", -rank, ", and is ", axis);
  }
  if (x1.shape()[x1.ndim() + axis] != x2.shape()[x2.ndim() + axis]) {
    fail(Errc::value, "shapes ", x1.shape(), " and ", x2.shape(),
         " must be equally long along axis ", axis);
  }
  Dims shape = x1.shape();
  broadcast_with(shape, x2.shape());
  const std::size_t along = shape.size() + axis;
  const DType type = common_type(queue, {x1, x2});
  if (check_shape(shape, 1) == 0) {
    shape[along] = 1;
    return squeeze(zeros(shape, {type, queue, kind}), Dims{axis});
  }
  const DType working = accumulator(expr::Reducer::sum, type);
  Computation computation(queue, shape);
  expr::Graph& graph = computation.graph();
  expr::Value first = computation.read(x1, type);
  if (is_complex(type)) first = graph.apply(Op::conj, type, {first});
  graph.apply(Op::multiply, working, {first, computation.read(x2, type)});
  return asarray(
      squeeze(computation.reduce(expr::Reducer::sum, AxisSet().set(along), kind, 0), Dims{axis}),
      {.dtype = type});
}

}  // namespace hetra
