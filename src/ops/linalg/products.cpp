#include "hetra/products.hpp"

#include <algorithm>

#include "array/computation.hpp"
#include "hetra/creation.hpp"
#include "hetra/data_types.hpp"
#include "hetra/elementwise.hpp"
#include "hetra/manipulation.hpp"
#include "hetra/searching.hpp"
#include "ops/linalg/product_routes.hpp"
#include "ops/reduction/accumulation.hpp"

namespace hetra {
namespace {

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
  Array result = linalg::product(x1, x2, type, kind);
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
  if (axis == -1) {
    if (auto sums = linalg::try_dot_products(x1, x2, is_complex(type))) return std::move(*sums);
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
