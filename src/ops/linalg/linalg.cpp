// The linear algebra that is written with other array functions.

#include "hetra/linalg.hpp"

#include <algorithm>
#include <cmath>

#include "array/access.hpp"
#include "base/shape.hpp"
#include "hetra/creation.hpp"
#include "hetra/data_types.hpp"
#include "hetra/elementwise.hpp"
#include "hetra/manipulation.hpp"
#include "hetra/products.hpp"
#include "hetra/reductions.hpp"
#include "ops/creation/filled.hpp"
#include "ops/linalg/decompositions.hpp"
#include "ops/linalg/matrices.hpp"
#include "ops/linalg/small_matrices.hpp"
#include "ops/manipulation/views.hpp"

namespace hetra::linalg {
namespace {

double epsilon_of(DType type) {
  if (real_type(type) == DType::float16) return 0x1p-10;
  return real_type(type) == DType::float32 ? 0x1p-23 : 0x1p-52;
}

/// Which of the singular values `s` of `x` count.
Array are_significant(const Array& x, const Array& s, const std::optional<Operand>& rtol) {
  const double usual = epsilon_of(x.dtype()) * static_cast<double>(std::ranges::max(sides_of(x)));
  const Array share = array_of(rtol.value_or(usual), s.queue(), s.dtype(), s.usm_kind());
  const Array largest = slice_of(s, s.ndim() - 1, 0, std::min<std::int64_t>(s.shape().back(), 1));
  return s > expand_dims(share, {-1}) * largest;
}

/// Like `max` of numbers that are not negative, but zero for none.
Array largest_of(const Array& x, const ReduceOptions& options) {
  return x.size() == 0 ? sum(x, options) : max(x, options);
}

Array magnitudes_of(const Array& x) { return abs(is_inexact(x.dtype()) ? x : astype(x, {})); }

/// Many vectors, each with its three elements together, would otherwise be read three times over.
std::optional<Array> try_cross_in_one_pass(const Array& x1, const Array& x2, std::int64_t axis) {
  const DType type = x1.dtype();
  if (axis != -1 || x2.dtype() != type || type == DType::float16 || x1.queue() != x2.queue() ||
      x1.usm_kind() != x2.usm_kind() || std::max(x1.ndim(), x2.ndim()) >= kMaxRank) {
    return std::nullopt;
  }
  Dims shape = x1.shape();
  broadcast_with(shape, x2.shape());
  const Array second = expand_dims(x2, {-1});
  const auto small =
      solve_if_small(expand_dims(broadcast_to(x1, shape), {-1}),
                     {.routine = engine::SmallRoutine::cross, .extra = 1, .sides = &second});
  if (!small) return std::nullopt;
  return squeeze(small->results[0], Dims{-1});
}

}  // namespace

Array pinv(const Array& x, const std::optional<Operand>& rtol) {
  const auto [u, s, vh] = svd_with_any_signs(x);
  const Array inverses = where(are_significant(x, s, rtol), reciprocal(s), 0);
  return conj(matmul(matrix_transpose(vh) * expand_dims(inverses, {-2}), matrix_transpose(u)));
}

Array matrix_rank(const Array& x, const std::optional<Operand>& rtol) {
  return count_nonzero(are_significant(x, svdvals(x), rtol), {Dims{-1}});
}

Array matrix_power(const Array& x, std::int64_t n) {
  check_square(x, "matrix_power");
  const std::int64_t side = sides_of(x)[0];
  Array base = n < 0 ? inv(x) : x;
  std::optional<Array> power;
  for (std::uint64_t rest = n < 0 ? -static_cast<std::uint64_t>(n) : n; rest != 0; rest /= 2) {
    if (rest % 2 != 0) power = power ? matmul(*power, base) : asarray(base, {}, Copy::always);
    if (rest > 1) base = matmul(base, base);
  }
  return power ? *power : full_like(x, eye(side, side, 0, {x.dtype(), x.queue()}));
}

Array diagonal(const Array& x, std::int64_t offset) {
  const auto sides = sides_of(x);
  const std::int64_t held = std::clamp(offset, -sides[0], sides[1]);
  const Array corner =
      slice_of(slice_of(x, x.ndim() - 2, std::max<std::int64_t>(-held, 0), sides[0]), x.ndim() - 1,
               std::max<std::int64_t>(held, 0), sides[1]);
  Layout layout = corner.layout();
  layout.shape[x.ndim() - 2] = std::ranges::min(sides_of(corner));
  layout.strides[x.ndim() - 2] += layout.strides.back();
  layout.shape.pop_back();
  layout.strides.pop_back();
  return view(x, std::move(layout));
}

Array trace(const Array& x, std::int64_t offset, std::optional<DType> dtype) {
  return sum(diagonal(x, offset), {Dims{-1}}, dtype);
}

Array outer(const Array& x1, const Array& x2) {
  if (x1.ndim() != 1 || x2.ndim() != 1) {
    fail(Errc::value, "outer takes two vectors, not shapes ", x1.shape(), " and ", x2.shape());
  }
  return expand_dims(x1, {1}) * x2;
}

Array cross(const Array& x1, const Array& x2, std::int64_t axis) {
  for (const Array* x : {&x1, &x2}) {
    if (axis >= 0 || x->shape()[normalize_axis(axis, x->ndim())] != 3) {
      fail(Errc::value, "cross needs an axis of length 3, counted from the end, not axis ", axis,
           " of shape ", x->shape());
    }
  }
  if (auto product = try_cross_in_one_pass(x1, x2, axis)) return std::move(*product);
  const std::vector<Array> a = unstack(x1, axis);
  const std::vector<Array> b = unstack(x2, axis);
  return stack(
      std::array{a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]},
      axis);
}

Array vector_norm(const Array& x, const std::optional<Dims>& axes, bool keepdims, double order) {
  const ReduceOptions options{axes, keepdims};
  const Array magnitudes = magnitudes_of(x);
  if (order == 0) return asarray(count_nonzero(magnitudes, options), {.dtype = magnitudes.dtype()});
  if (order == 1) return sum(magnitudes, options);
  if (std::isinf(order)) {
    return order > 0 ? largest_of(magnitudes, options) : min(magnitudes, options);
  }

  // Dividing by the element that weighs most keeps the powers from overflowing or vanishing.
  const Array wide = asarray(magnitudes, {.dtype = std::max(magnitudes.dtype(), DType::float32)});
  const Array heaviest =
      order > 0 || wide.size() == 0 ? largest_of(wide, {axes, true}) : min(wide, {axes, true});
  const Array scale = where(isfinite(heaviest) & (heaviest > 0), heaviest, 1);
  const Array total = sum(pow(wide / scale, order), {axes, true});
  const Array norms = asarray(scale * (order == 2 ? sqrt(total) : pow(total, 1 / order)),
                              {.dtype = magnitudes.dtype()});
  return keepdims ? norms : squeeze(norms, axes);
}

Array matrix_norm(const Array& x, bool keepdims, MatrixNorm norm) {
  using enum MatrixNorm;
  sides_of(x);
  if (norm == frobenius) return vector_norm(x, Dims{-2, -1}, keepdims);
  const bool by_columns = norm == largest_column || norm == smallest_column;
  const bool by_rows = norm == largest_row || norm == smallest_row;
  const Array parts =
      by_columns || by_rows ? sum(magnitudes_of(x), {Dims{by_columns ? -2 : -1}}) : svdvals(x);
  const ReduceOptions last{Dims{-1}};
  const bool smallest =
      norm == smallest_column || norm == smallest_row || norm == smallest_singular_value;
  const Array norms = norm == nuclear ? sum(parts, last)
                      : smallest      ? min(parts, last)
                                      : largest_of(parts, last);
  return keepdims ? expand_dims(norms, {-2, -1}) : norms;
}

}  // namespace hetra::linalg

namespace hetra {

Array diag(const Array& x, std::int64_t k) {
  if (x.ndim() > 2) {
    fail(Errc::value, "diag takes a vector or a matrix, not ", x.shape(), "; use linalg.diagonal");
  }
  if (x.ndim() != 1) return linalg::diagonal(x, k);
  if (k > kMaxReach || k < -kMaxReach) {
    fail(Errc::value, "a matrix with diagonal ", k, " would be too big; use a nearer one");
  }
  const std::int64_t side = x.size() + std::abs(k);
  Array matrix = zeros({side, side}, {x.dtype(), x.queue(), x.usm_kind()});
  assign(linalg::diagonal(matrix, k), x);
  return matrix;
}

}  // namespace hetra
