// The functions that stand on Gaussian elimination: solutions, inverses and determinants.

#include "hetra/creation.hpp"
#include "hetra/elementwise.hpp"
#include "hetra/linalg.hpp"
#include "hetra/manipulation.hpp"
#include "hetra/reductions.hpp"
#include "hetra/searching.hpp"
#include "ops/linalg/small_matrices.hpp"
#include "ops/linalg/solver_batch.hpp"

namespace hetra::linalg {
namespace {

using engine::Routine;
using engine::SmallRoutine;

/// The right-hand sides that one call takes.
constexpr std::int64_t kSidesAtOnce = 1 << 30;

struct Lu {
  Lu(const SolverBatch& batch, const Array& x)
      : factors(batch.copy_of(x)),
        exchanges(batch.make({batch.rows}, DType::int32)),
        statuses(batch.start({Routine::getrf, batch.stack(factors), batch.stack(exchanges)})) {}

  Array factors;
  Array exchanges;
  Array statuses;
};

/// A vector for each matrix, whose product is the determinant.
Array signed_pivots(const SolverBatch& batch, const Array& x) {
  const Lu lu(batch, x);
  const Array rows = arange(1, batch.rows + 1, 1, {DType::int32, lu.exchanges.queue()});
  const Array pivots = diagonal(lu.factors);
  return where(lu.exchanges == rows, pivots, -pivots);
}

/// What `det` or `slogdet`, of the small routines, gives for any square matrices.
std::vector<Array> determinants(const SolverBatch& batch, const Array& x, SmallRoutine routine) {
  if (auto small = solve_if_small(x, {routine})) return std::move(small->results);
  const Array pivots = expand_dims(signed_pivots(batch, x), {-1});
  if (auto small = solve_if_small(pivots, {routine})) return std::move(small->results);
  const ReduceOptions down{Dims{-2}, true};
  // Adding zero makes a sign of -0.0 positive.
  const Array signs = prod(sign(pivots), down) + 0;
  const Array logarithms = sum(log(abs(pivots)), down);
  if (routine == SmallRoutine::det) return {signs * exp(logarithms)};
  return {signs, logarithms};
}

void check_regular(bool is_regular) {
  if (!is_regular) {
    fail(Errc::linear_algebra, "the matrix is singular; pinv gives a least-squares answer");
  }
}

Array solve_with_library(const SolverBatch& batch, const Array& matrices, const Array& b) {
  const Lu lu(batch, matrices);
  const Array solution = batch.copy_of(b);
  const std::int64_t sides = sides_of(b)[1];
  for (std::int64_t first = 0; first < sides; first += kSidesAtOnce) {
    engine::Stack part = batch.stack(solution);
    part.data += first * batch.rows * size_of(batch.type);
    part.columns = static_cast<int>(std::min(kSidesAtOnce, sides - first));
    batch.start({.routine = Routine::getrs,
                 .a = batch.stack(lu.factors),
                 .vector = batch.stack(lu.exchanges),
                 .b = part});
  }
  check_regular(SolverBatch::are_solved(lu.statuses));
  return batch.result(solution);
}

}  // namespace

Array det(const Array& x) {
  check_square(x, "det");
  const SolverBatch batch(x, "det", Routine::getrf);
  return batch.result(squeeze(determinants(batch, x, SmallRoutine::det)[0], Dims{-2, -1}));
}

LogDeterminant slogdet(const Array& x) {
  check_square(x, "slogdet");
  const SolverBatch batch(x, "slogdet", Routine::getrf);
  const std::vector<Array> parts = determinants(batch, x, SmallRoutine::slogdet);
  return {batch.result(squeeze(parts[0], Dims{-2, -1})),
          batch.result(squeeze(real_values(parts[1]), Dims{-1}))};
}

Array solve(const Array& a, const Array& b) {
  check_square(a, "solve");
  if (b.ndim() == 1) return squeeze(solve(a, expand_dims(b, {1})), Dims{-1});
  const auto [queue, kind] = place({a, b});
  if (sides_of(b)[0] != sides_of(a)[0]) {
    fail(Errc::value, "matrices of shape ", a.shape(),
         " need right-hand sides with as many rows, not shape ", b.shape());
  }
  Dims shape = batch_of(a);
  broadcast_with(shape, batch_of(b));
  shape.append(sides_of(a));
  const Array matrices = broadcast_to(asarray(a, {common_type(queue, {a, b}), queue, kind}), shape);
  const SolverBatch batch(matrices, "solve", Routine::getrf);
  const auto small = solve_if_small(
      matrices, {.routine = SmallRoutine::solve, .extra = sides_of(b)[1], .sides = &b});
  if (!small) return solve_with_library(batch, matrices, b);
  check_regular(small->succeeded);
  return batch.result(small->results[0]);
}

Array inv(const Array& x) {
  check_square(x, "inv");
  const SolverBatch batch(x, "inv", Routine::getrf);
  const std::int64_t side = batch.rows;
  const auto small = solve_if_small(x, {SmallRoutine::invert, side});
  if (!small) {
    return solve_with_library(batch, x,
                              matrix_transpose(eye(side, side, 0, {batch.type, x.queue()})));
  }
  check_regular(small->succeeded);
  return batch.result(small->results[0]);
}

}  // namespace hetra::linalg
