#include "ops/linalg/product_routes.hpp"

#include <algorithm>
#include <limits>

#include "array/computation.hpp"
#include "engine/engine.hpp"
#include "engine/host_engine.hpp"
#include "hetra/creation.hpp"
#include "hetra/manipulation.hpp"
#include "ops/direct/direct.hpp"
#include "ops/linalg/matrices.hpp"
#include "ops/reduction/accumulation.hpp"

namespace hetra::linalg {
namespace {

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

constexpr std::int64_t kMostCounted = std::numeric_limits<int>::max();

/// Whether a library can count the sides of `x`, and any stride within its memory.
bool is_countable(const Array& x) {
  return std::ranges::max(sides_of(x)) <= kMostCounted &&
         std::cmp_less_equal(x.memory().size() / size_of(x.dtype()), kMostCounted);
}

/// A new array that has its memory already.
Array allocate_result(const Queue& queue, UsmKind kind, DType type, const Dims& shape) {
  check_shape(shape, size_of(type));
  return direct::is_allowed(queue) ? direct::allocate(queue, kind, type, shape)
                                   : empty(shape, {type, queue, kind});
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

  const bool keeps_halves = type == DType::float16 && engine::multiplies_halves(queue) &&
                            is_countable(a) && is_countable(b) &&
                            element_count(batch) <= kMostCounted;
  const DType working = keeps_halves ? type : product_type(type);
  const Array left = as_stack(asarray(a, {.dtype = type}), working, batch);
  const Array right = as_stack(asarray(b, {.dtype = type}), working, batch);
  const Array result = allocate_result(queue, kind, working, shape);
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
      product_type(type) != type || !engine::uses_host_engine(queue.device())) {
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
  Array result = allocate_result(queue, kind, type, shape);
  a->data = address_of(x1);
  b->data = address_of(x2);
  const engine::ProductPlan plan{type, *a, *b, address_of(result), 1, m, n, x2.shape()[0]};
  use_arrays(queue, {&x1, &x2}, [&] { engine::engine_for(queue).matmul(queue, plan); });
  return result;
}

/// Whether the product is better done as a reduction than by the engine's `matmul`.
bool suits_reduction(const Array& x1, const Array& x2) {
  // Up to these many multiplications, a library's kernel ends sooner than its launch does.
  constexpr std::int64_t kMostWithVector = 1 << 20;
  constexpr std::int64_t kMostWithMatrices = 1 << 15;
  // On the host, a smaller matrix stays in the cache between being stored and being read.
  constexpr std::int64_t kLeastFusedOnHost = 1 << 17;
  // A device's tiles would be all but empty with two extents so short, or a vector and one so
  // short.
  constexpr std::int64_t kNarrow = 4;
  constexpr std::int64_t kNarrowWithVector = 64;
  constexpr std::int64_t kTiny = 12;
  const std::int64_t m = x1.ndim() >= 2 ? sides_of(x1)[0] : 1;
  const std::int64_t n = x2.ndim() >= 2 ? sides_of(x2)[1] : 1;
  const std::int64_t k = x1.shape().back();
  const bool is_stack = x1.ndim() > 2 || x2.ndim() > 2;
  const bool has_vector = m == 1 || n == 1;
  // In `(2 * a) @ v`, the scaled matrix need never be stored.
  const Array& larger = x1.size() >= x2.size() ? x1 : x2;
  const bool fuses = has_vector && is_unstored(larger);
  if (engine::uses_host_engine(x1.queue().device())) {
    return fuses && !is_stack && larger.size() >= kLeastFusedOnHost;
  }
  if (std::max(x1.ndim(), x2.ndim()) >= kMaxRank) return false;
  const std::int64_t middle = std::clamp(k, std::min(m, n), std::max(m, n));
  if (std::max({m, n, k}) <= kTiny) return true;
  if (fuses || middle <= (has_vector ? kNarrowWithVector : kNarrow)) return true;
  return !is_stack && x1.size() <= (has_vector ? kMostWithVector : kMostWithMatrices) / n;
}

/// The product as one pass that multiplies and sums.
Array multiply_and_sum(const Array& x1, const Array& x2, DType type, UsmKind kind) {
  // The loops are over the stack, the rows of the first, the summed axis, and the columns of the
  // second.
  const bool has_columns = x2.ndim() >= 2;
  std::optional<Array> with_columns;
  std::optional<Array> with_rows;
  if (has_columns) with_columns = expand_dims(x1, {-1});
  if (x2.ndim() > 2 && x1.ndim() >= 2) with_rows = expand_dims(x2, {-3});
  const Array& left = with_columns ? *with_columns : x1;
  const Array& right = with_rows ? *with_rows : x2;
  Dims shape = left.shape();
  broadcast_with(shape, right.shape());
  check_shape(shape, 1);
  const std::int64_t summed = std::ssize(shape) - (has_columns ? 2 : 1);
  Computation computation(x1.queue(), shape);
  computation.graph().apply(Op::multiply, accumulator(expr::Reducer::sum, type),
                            {computation.read(left, type), computation.read(right, type)});
  Array sums =
      squeeze(computation.reduce(expr::Reducer::sum, AxisSet().set(summed), kind, 0), Dims{summed});
  if (sums.dtype() == type && sums.is_c_contiguous()) return sums;
  return asarray(sums, {.dtype = type, .order = Order::c});
}

/// The stride that steps through the rows of `x`, broadcast to `shape`, if there is one.
std::optional<std::int64_t> row_step(const Array& x, const Dims& shape) {
  if (x.size() == shape.back()) return 0;
  if (x.shape() != shape) return std::nullopt;
  if (x.ndim() == 2) return x.strides()[0];
  return x.is_c_contiguous() ? std::optional(shape.back()) : std::nullopt;
}

}  // namespace

std::optional<Array> try_dot_products(const Array& x1, const Array& x2, bool conjugates) {
  // A shorter reduction is unrolled.
  constexpr std::int64_t kLeastLength = 16;
  const Queue& queue = x1.queue();
  const DType type = x1.dtype();
  const std::int64_t length = x1.shape().back();
  if (!engine::uses_host_engine(queue.device()) || x2.dtype() != type ||
      product_type(type) != type || length < kLeastLength || is_unstored(x1) || is_unstored(x2)) {
    return std::nullopt;
  }
  Dims shape = x1.shape();
  broadcast_with(shape, x2.shape());
  const std::optional<std::int64_t> step1 = row_step(x1, shape);
  const std::optional<std::int64_t> step2 = row_step(x2, shape);
  shape.pop_back();
  const std::int64_t rows = element_count(shape);
  const std::int64_t stride1 = x1.strides().back();
  const std::int64_t stride2 = x2.strides().back();
  if (!step1 || !step2 || rows == 0 || (rows != 1 && (stride1 != 1 || stride2 != 1))) {
    return std::nullopt;
  }
  Array result = allocate_result(queue, place({x1, x2}).kind, type, shape);
  const engine::ProductPlan plan{type,
                                 {address_of(x1), true, stride1, *step1},
                                 {address_of(x2), false, stride2, *step2},
                                 address_of(result),
                                 rows,
                                 1,
                                 1,
                                 length,
                                 conjugates};
  use_arrays(queue, {&x1, &x2}, [&] { engine::engine_for(queue).matmul(queue, plan); });
  return result;
}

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

}  // namespace hetra::linalg
