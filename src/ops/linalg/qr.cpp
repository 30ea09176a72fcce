// QR decompositions. A solver is given no matrix that is wide, or taller than it can count.

#include "ops/linalg/qr.hpp"

#include "engine/host_engine.hpp"
#include "hetra/creation.hpp"
#include "hetra/detail/triangular_factor.hpp"
#include "hetra/elementwise.hpp"
#include "hetra/linalg.hpp"
#include "hetra/manipulation.hpp"
#include "hetra/products.hpp"
#include "ops/linalg/small_matrices.hpp"
#include "ops/linalg/solver_batch.hpp"
#include "ops/manipulation/views.hpp"

namespace hetra::linalg {
namespace {

using engine::Routine;

Array rows_of(const Array& x, std::int64_t begin, std::int64_t end) {
  return slice_of(x, x.ndim() - 2, begin, end);
}

Array columns_of(const Array& x, std::int64_t begin, std::int64_t end) {
  return slice_of(x, x.ndim() - 1, begin, end);
}

std::optional<Qr> of_small(const Array& x, Factors factors) {
  const std::int64_t inner =
      factors == Factors::full ? sides_of(x)[0] : std::ranges::min(sides_of(x));
  const auto small =
      solve_if_small(x, {engine::SmallRoutine::qr, factors == Factors::none ? 0 : inner});
  if (!small) return std::nullopt;
  return Qr{small->results.back(), small->results.front()};
}

Qr by_reflections(const SolverBatch& batch, const Array& x, Factors factors) {
  const std::int64_t inner = factors == Factors::full ? batch.rows : batch.columns;
  const Array a = batch.copy_of(x);
  const Array tau = batch.make({batch.columns});
  batch.start({Routine::geqrf, batch.stack(a), batch.stack(tau)});
  const Array r = triu(rows_of(a, 0, inner));
  if (factors == Factors::none) return {r, r};
  const Array q = inner == batch.columns ? a : batch.make({batch.rows, inner});
  if (inner != batch.columns) {
    assign(q, eye(batch.rows, inner, 0, {batch.type, q.queue()}));
    assign(columns_of(q, 0, batch.columns), a);
  }
  batch.start({Routine::orgqr, batch.stack(q), batch.stack(tau)});
  return {q, r};
}

/// The leading square alone decides Q.
Qr of_wide(const SolverBatch& batch, const Array& x) {
  const auto [q, r] = factorize(columns_of(x, 0, batch.rows), Factors::reduced);
  const Array rest = matmul(conj(matrix_transpose(q)), columns_of(x, batch.rows, batch.columns));
  return {q, concat(std::array{r, rest}, -1)};
}

/// Decomposes each half, and then their two triangles one above the other.
Qr of_tall(const SolverBatch& batch, const Array& x, Factors factors) {
  const Qr top = factorize(rows_of(x, 0, batch.rows / 2), factors);
  const Qr bottom = factorize(rows_of(x, batch.rows / 2, batch.rows), factors);
  Qr both = factorize(concat(std::array{top.r, bottom.r}, -2), factors);
  if (factors == Factors::none) return both;
  const std::array halves{matmul(top.q, rows_of(both.q, 0, batch.columns)),
                          matmul(bottom.q, rows_of(both.q, batch.columns, 2 * batch.columns))};
  return {concat(halves, -2), both.r};
}

/// The rows of the blocks to cut a tall matrix into, or zero. The host's stay in its cache, and a
/// device's in local memory.
std::int64_t block_height(const Array& x) {
  constexpr std::int64_t kBytesOnHost = 128 << 10;
  constexpr std::int64_t kWidestOnHost = 128;
  constexpr std::int64_t kRowsOnDevice = 96;
  constexpr std::int64_t kWidestOnDevice = 12;
  const std::int64_t columns = sides_of(x)[1];
  if (columns == 0 || x.ndim() != 2) return 0;
  if (!engine::uses_host_engine(x.queue().device())) {
    return columns <= kWidestOnDevice ? kRowsOnDevice : 0;
  }
  const std::int64_t cached = kBytesOnHost / (columns * size_of(x.dtype()));
  return columns <= kWidestOnHost ? std::max(cached, 8 * columns) : 0;
}

}  // namespace

Array without_spare_rows(const Array& x) {
  const std::int64_t height = block_height(x);
  const std::int64_t rows = sides_of(x)[0];
  const std::int64_t columns = sides_of(x)[1];
  if (height == 0 || rows < 2 * height) return x;
  const std::int64_t whole = rows / height * height;
  const Array blocks = reshape(rows_of(x, 0, whole), {-1, height, columns});
  const Array triangles = reshape(triangular_factor(blocks, false), {-1, columns});
  return without_spare_rows(concat(std::array{triangles, rows_of(x, whole, rows)}, 0));
}

Array triangular_factor(const Array& x, bool any_signs) {
  const Array shorter = any_signs ? without_spare_rows(x) : x;
  const SolverBatch batch(shorter, "qr", Routine::geqrf);
  const std::optional<Qr> small = of_small(shorter, Factors::none);
  return batch.result((small ? *small : factorize(batch.prepared(shorter), Factors::none)).r);
}

Qr factorize(const Array& x, Factors factors) {
  if (auto small = of_small(x, factors)) return std::move(*small);
  const SolverBatch batch(x, "qr", Routine::geqrf);
  if (batch.rows < batch.columns) return of_wide(batch, x);
  const bool is_too_tall =
      batch.rows > engine::SolverLimits::kAnySide || batch.rows * batch.columns > batch.limits().qr;
  if (is_too_tall && batch.rows > 2 * batch.columns && factors != Factors::full) {
    return of_tall(batch, x, factors);
  }
  const DType wide = is_complex(batch.type) ? DType::complex128 : DType::float64;
  if (batch.rows > batch.limits().rows_in_single && batch.type != wide &&
      x.queue().device().info().has_aspect_fp64) {
    const auto [q, r] = factorize(asarray(x, {wide}), factors);
    return {asarray(q, {batch.type}), asarray(r, {batch.type})};
  }
  return by_reflections(batch, x, factors);
}

Qr qr(const Array& x, bool complete) {
  const SolverBatch batch(x, "qr", Routine::geqrf);
  const Factors factors = complete ? Factors::full : Factors::reduced;
  const std::optional<Qr> small = of_small(x, factors);
  const auto [q, r] = small ? *small : factorize(batch.prepared(x), factors);
  return {batch.result(q), batch.result(r)};
}

}  // namespace hetra::linalg
