// Arrays whose elements follow from their indices.

#include <algorithm>
#include <cmath>

#include "array/computation.hpp"
#include "array/promotion.hpp"
#include "base/text.hpp"
#include "hetra/creation.hpp"
#include "hetra/linalg.hpp"

namespace hetra {
namespace {

using expr::Value;

/// Sequences are computed at the device's full precision, and rounded once.
DType precise_type(const Array& target, bool complex) {
  return narrowed(complex ? DType::complex128 : DType::float64, has_fp64(target.queue()));
}

/// `start + i * step` for each index `i`.
Value progression(Computation& computation, DType type, const Scalar& start, const Scalar& step) {
  expr::Graph& graph = computation.graph();
  const Value steps =
      graph.apply(Op::multiply, type, {computation.count(0, {1}), graph.constant(step, type)});
  return graph.apply(Op::add, type, {graph.constant(start, type), steps});
}

/// A whole number modulo 2^64.
std::uint64_t wrapped(long double whole) {
  const auto magnitude = static_cast<std::uint64_t>(std::fmod(std::fabs(whole), 0x1p64L));
  return whole < 0 ? -magnitude : magnitude;
}

std::int64_t arange_length(const Scalar& start, const Scalar& stop, const Scalar& step,
                           DType kind) {
  if (is_complex(kind)) fail(Errc::type, "arange takes real numbers; linspace takes complex ones");
  if (step.real() == 0) fail(Errc::value, "the step of arange cannot be zero");
  const long double distance = stop.real() - start.real();
  // Floats divide as doubles, so that the length is NumPy's.
  const long double length =
      std::ceil(is_inexact(kind) ? static_cast<double>(distance) / static_cast<double>(step.real())
                                 : distance / step.real());
  if (std::isnan(length) || length >= 0x1p63L) {
    fail(Errc::value, "arange from ", start, " to ", stop, " by ", step, " has no usable length");
  }
  return length > 0 ? static_cast<std::int64_t>(length) : 0;
}

/// Whether the column less the row compares by `op` with `k`.
Value diagonal_test(Computation& computation, std::size_t rank, Op op, std::int64_t k) {
  Dims steps(rank, 0);
  steps[rank - 2] = -1;
  steps[rank - 1] = 1;
  return computation.graph().apply(
      op, DType::int64,
      {computation.count(0, steps), computation.graph().constant(k, DType::int64)});
}

Array triangle(const Array& x, Op keep, std::int64_t k) {
  if (x.ndim() < 2) fail(Errc::value, "a triangle needs two axes or more, not shape ", x.shape());
  Array result = allocate_like(x);
  Computation computation(x.queue(), x.shape());
  const std::array values{diagonal_test(computation, x.ndim(), keep, k), computation.read(x),
                          computation.read(0, x.dtype())};
  computation.write(result, computation.graph().select(values[0], x.dtype(), values[1], values[2]));
  return result;
}

}  // namespace

Array arange(const Scalar& start, const Scalar& stop, const Scalar& step,
             const ArrayOptions& options) {
  const DType widest = std::max({start.dtype(), stop.dtype(), step.dtype()});
  const std::int64_t length = arange_length(start, stop, step, widest);
  Array result =
      allocate_new({length}, options, is_inexact(widest) ? DType::float64 : DType::int64);
  if (length == 0) return result;

  Computation computation(result.queue(), result.shape());
  if (is_inexact(result.dtype())) {
    computation.write(result, progression(computation, precise_type(result, false), start, step));
    return result;
  }
  if (result.dtype() == DType::boolean && length > 2) {
    fail(Errc::value, "an arange of bool can have at most two elements, not ", length);
  }
  // As in NumPy, the first two elements are truncated, and their difference is the step.
  const long double first = std::trunc(start.real());
  const long double stride = length > 1 ? std::trunc(start.real() + step.real()) - first : 0;
  Scalar::integer(first).to(result.dtype());
  Scalar::integer(first + stride * static_cast<long double>(length - 1)).to(result.dtype());
  const bool is_count = stride == 1 && std::fabs(first) < 0x1p31L;
  computation.write(
      result, is_count ? computation.count(static_cast<std::int64_t>(first), {1})
                       : progression(computation, DType::uint64, wrapped(first), wrapped(stride)));
  return result;
}

Array linspace(const Scalar& start, const Scalar& stop, std::int64_t count, bool endpoint,
               const ArrayOptions& options) {
  const bool complex = is_complex(start.dtype()) || is_complex(stop.dtype());
  Array result = allocate_new({count}, options, complex ? DType::complex128 : DType::float64);
  const DType type = precise_type(result, complex);
  const auto intervals =
      static_cast<long double>(std::max<std::int64_t>(count - (endpoint ? 1 : 0), 1));
  // The distance is rounded as NumPy rounds it, unless that overflows.
  const auto step_between = [&](long double from, long double to) {
    const auto distance = static_cast<double>(to - from);
    return static_cast<double>((std::isinf(distance) ? to - from : distance) / intervals);
  };
  const std::complex step(step_between(start.real(), stop.real()),
                          step_between(start.imag(), stop.imag()));

  Computation computation(result.queue(), result.shape());
  expr::Graph& graph = computation.graph();
  Value value = progression(computation, type, start, step);
  // The ends are exact, even if the step has overflowed.
  const auto pin = [&](std::int64_t position, const Scalar& end) {
    const Value is_there =
        graph.apply(Op::equal, DType::int64,
                    {computation.count(0, {1}), graph.constant(position, DType::int64)});
    value = graph.select(is_there, type, graph.constant(end, type), value);
  };
  pin(endpoint ? count - 1 : -1, stop);
  pin(0, start);
  if (is_integer(result.dtype()) && !complex) {
    value = graph.apply(Op::floor_divide, type, {value, graph.constant(1, type)});
  }
  computation.write(result, value);
  return result;
}

Array eye(std::int64_t rows, std::int64_t columns, std::int64_t k, const ArrayOptions& options) {
  Array result = allocate_new({rows, columns}, options, DType::float64);
  // The host fills memory much sooner than it compares positions, and a second pass is no launch.
  if (is_in_process(result.queue()) && Tracing::active == nullptr) {
    assign(result, false);
    assign(linalg::diagonal(result, std::clamp(k, -rows, columns)), true);
    return result;
  }
  Computation computation(result.queue(), result.shape());
  computation.write(result, diagonal_test(computation, 2, Op::equal, k));
  return result;
}

Array tril(const Array& x, std::int64_t k) { return triangle(x, Op::less_equal, k); }

Array triu(const Array& x, std::int64_t k) { return triangle(x, Op::greater_equal, k); }

}  // namespace hetra
