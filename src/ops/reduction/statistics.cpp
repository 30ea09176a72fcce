#include "hetra/statistics.hpp"

#include <limits>

#include "array/access.hpp"
#include "base/shape.hpp"
#include "base/text.hpp"
#include "hetra/creation.hpp"
#include "hetra/elementwise.hpp"
#include "hetra/indexing.hpp"
#include "hetra/manipulation.hpp"
#include "hetra/reductions.hpp"
#include "hetra/sorting.hpp"
#include "ops/manipulation/views.hpp"
#include "ops/reduction/accumulation.hpp"

namespace hetra {
namespace {

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr double kInfinity = std::numeric_limits<double>::infinity();

bool can_hold_nan(const Array& x) { return is_inexact(x.dtype()); }

Array as(const Array& x, DType type) { return asarray(x, {.dtype = type}); }

/// The type of a statistic of `x` that need not be a whole number.
DType fractional_type(const Array& x) {
  return can_hold_nan(x) ? x.dtype() : default_real_type(x.queue());
}

/// `x` in a type in which sums and counts do not soon overflow.
Array widened(const Array& x) {
  return as(x, x.dtype() == DType::float16 ? DType::float32 : fractional_type(x));
}

/// For the steps before the last.
ReduceOptions without_out(const ReduceOptions& options) { return {options.axes, options.keepdims}; }

Array count_numbers(const Array& x, const ReduceOptions& options) {
  return count_nonzero(x == x, without_out(options));
}

using Reduce = Array(const Array&, const ReduceOptions&);

Array position_of_extreme(Reduce* reduce, double loser, const Array& x,
                          const ReduceOptions& options) {
  if (!can_hold_nan(x) || x.size() == 0) return reduce(x, options);
  if (all(count_numbers(x, options)).item().real() == 0) {
    fail(Errc::value, "All-NaN slice encountered: it has no extreme; drop or fill it first");
  }
  return reduce(with_nan_as(x, loser), options);
}

Array wide_nanvar(const Array& x, const ReduceOptions& options, double correction) {
  const Array wide = widened(x);
  const Array deviations = where(isnan(wide), 0, wide - nanmean(wide, {options.axes, true}));
  const Array total = sum(square(abs(deviations)), without_out(options));
  const Array freedom = as(count_numbers(x, options), total.dtype()) - correction;
  return where(freedom > 0, total / freedom, kNan);
}

/// `x` with the reduced axes joined into a last one. Sets the shape of a reduction's result.
Array as_rows(const Array& x, const ReduceOptions& options, Dims& result) {
  const Dims axes = options.axes.value_or(natural_axes(x.ndim()));
  const AxisSet reduced = normalize_axes(axes, x.ndim());
  Dims order;
  std::int64_t length = 1;
  for (std::size_t axis = 0; axis < x.ndim(); ++axis) {
    if (reduced[axis]) {
      length *= x.shape()[axis];
      if (options.keepdims) result.push_back(1);
    } else {
      order.push_back(static_cast<std::int64_t>(axis));
      result.push_back(x.shape()[axis]);
    }
  }
  order.append(axes);
  return reshape(permute_dims(x, order), {element_count(result), length});
}

/// The elements of sorted rows at fractional positions.
Array interpolate(const Array& rows, const Array& positions, QuantileMethod method) {
  const auto at = [&](const Array& whole) {
    return take_along_axis(rows, as(whole, DType::int64), 1, IndexMode::clip);
  };
  if (method == QuantileMethod::lower) return at(floor(positions));
  if (method == QuantileMethod::higher) return at(ceil(positions));
  if (method == QuantileMethod::nearest) return at(round(positions));
  const Array low = as(at(floor(positions)), positions.dtype());
  const Array high = as(at(ceil(positions)), positions.dtype());
  const Array share =
      method == QuantileMethod::linear ? positions - floor(positions) : full_like(positions, 0.5);
  return as(where(low == high, low, low * (1 - share) + high * share), fractional_type(rows));
}

/// `shape` is that of the fractions, whose axes come first in the result.
Array quantiles(const Array& x, std::span<const double> fractions, Dims shape,
                const ReduceOptions& options, QuantileMethod method, bool skips_nan) {
  if (is_complex(x.dtype())) fail(Errc::dtype, "complex numbers have no quantiles; take abs first");
  for (const double fraction : fractions) {
    if (fraction >= 0 && fraction <= 1) continue;
    fail(Errc::value, "a quantile must be from 0 to 1, not ", fraction);
  }
  Dims reduced;
  const Array rows = sort(as_rows(x, options, reduced));
  shape.append(reduced);
  const std::int64_t length = rows.shape()[1];
  if (rows.size() == 0) {
    return delivered(full(shape, kNan, {fractional_type(x), x.queue(), x.usm_kind()}), options.out);
  }
  const DType real = default_real_type(x.queue());
  const Array wanted =
      asarray(Array::borrow_host(const_cast<double*>(fractions.data()), DType::float64,
                                 {1, std::ssize(fractions)}, {}, false),
              {real, x.queue(), x.usm_kind()}, Copy::always);
  // NaN sorts last, so a row that has one gives it for any position at its end.
  const Array count = as(count_numbers(rows, {Dims{1}, true}), real);
  const Array within = wanted * (count - 1);
  const Array positions = skips_nan ? within : where(count == length, within, length - 1);
  return delivered(reshape(matrix_transpose(interpolate(rows, positions, method)), shape),
                   options.out);
}

}  // namespace

Array cumsum(const Array& x, std::optional<std::int64_t> axis, std::optional<DType> dtype) {
  return cumulative_sum(axis ? x : flattened(x), {axis, dtype});
}
Array cumprod(const Array& x, std::optional<std::int64_t> axis, std::optional<DType> dtype) {
  return cumulative_prod(axis ? x : flattened(x), {axis, dtype});
}

Array nanprod(const Array& x, const ReduceOptions& options, std::optional<DType> dtype) {
  return prod(with_nan_as(x, 1), options, dtype);
}
Array nancumsum(const Array& x, const ScanOptions& options) {
  return cumulative_sum(with_nan_as(x, 0), options);
}
Array nancumprod(const Array& x, const ScanOptions& options) {
  return cumulative_prod(with_nan_as(x, 1), options);
}

Array nanargmin(const Array& x, const ReduceOptions& options) {
  return position_of_extreme(argmin, kInfinity, x, options);
}
Array nanargmax(const Array& x, const ReduceOptions& options) {
  return position_of_extreme(argmax, -kInfinity, x, options);
}

Array nanmean(const Array& x, const ReduceOptions& options) {
  if (!can_hold_nan(x)) return mean(x, options);
  const Array total = nansum(widened(x), without_out(options));
  const Array count = as(count_numbers(x, options), real_type(total.dtype()));
  return delivered(as(total / count, x.dtype()), options.out);
}

Array nanvar(const Array& x, const ReduceOptions& options, double correction) {
  if (!can_hold_nan(x)) return var(x, options, correction);
  return delivered(as(wide_nanvar(x, options, correction), real_type(x.dtype())), options.out);
}

Array nanstd(const Array& x, const ReduceOptions& options, double correction) {
  if (!can_hold_nan(x)) return stddev(x, options, correction);
  return delivered(as(sqrt(wide_nanvar(x, options, correction)), real_type(x.dtype())),
                   options.out);
}

Array quantile(const Array& x, std::span<const double> fractions, const ReduceOptions& options,
               QuantileMethod method) {
  return quantiles(x, fractions, {std::ssize(fractions)}, options, method, false);
}

Array nanquantile(const Array& x, std::span<const double> fractions, const ReduceOptions& options,
                  QuantileMethod method) {
  return quantiles(x, fractions, {std::ssize(fractions)}, options, method, true);
}

Array detail::one_quantile(const Array& x, double fraction, const ReduceOptions& options,
                           QuantileMethod method, bool skips_nan) {
  return quantiles(x, {&fraction, 1}, {}, options, method, skips_nan);
}

Array median(const Array& x, const ReduceOptions& options) {
  return detail::one_quantile(x, 0.5, options, QuantileMethod::linear, false);
}

Array nanmedian(const Array& x, const ReduceOptions& options) {
  return detail::one_quantile(x, 0.5, options, QuantileMethod::linear, true);
}

Array gradient(const Array& x, std::int64_t axis, const Operand& spacing, std::int64_t edge_order) {
  if (edge_order != 1 && edge_order != 2) fail(Errc::value, "edge_order must be 1 or 2");
  const Array f = moveaxis(widened(x), {axis}, {-1});
  const std::int64_t n = f.shape().back();
  if (n <= edge_order) {
    fail(Errc::value, "a gradient with edge_order ", edge_order, " needs at least ", edge_order + 1,
         " elements along its axis, not ", n);
  }
  const DType real = real_type(f.dtype());
  const Array* coordinates = spacing.array();
  const bool is_even = coordinates == nullptr || coordinates->ndim() == 0;
  if (!is_even && coordinates->shape() != Dims{n}) {
    fail(Errc::value, "an axis of ", n, " elements cannot have coordinates of shape ",
         coordinates->shape());
  }
  const Array steps = is_even ? full({n - 1}, spacing, {real, x.queue(), x.usm_kind()})
                              : as(diff(widened(*coordinates)), real);
  const auto part = [](const Array& of, std::int64_t begin, std::int64_t end) {
    return slice_of(of, of.ndim() - 1, begin, end);
  };
  const Array slopes = diff(f) / steps;
  const Array before = part(steps, 0, n - 2);
  const Array after = part(steps, 1, n - 1);
  // The change in slope over the two steps around each inner point.
  const Array bend = diff(slopes) / (before + after);
  // With equal steps the point's own value drops out, even if it is NaN.
  const Array inner = where(before == after, (part(f, 2, n) - part(f, 0, n - 2)) / (before + after),
                            part(slopes, 0, n - 2) + bend * before);
  Array first = part(slopes, 0, 1);
  Array last = part(slopes, n - 2, n - 1);
  if (edge_order == 2) {
    first = first - part(bend, 0, 1) * part(before, 0, 1);
    last = last + part(bend, n - 3, n - 2) * part(after, n - 3, n - 2);
  }
  return as(moveaxis(concat(std::array{first, inner, last}, -1), {-1}, {axis}), fractional_type(x));
}

}  // namespace hetra
