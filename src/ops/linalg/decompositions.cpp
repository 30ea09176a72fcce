// The functions that a solver does the work of.

#include "hetra/creation.hpp"
#include "hetra/elementwise.hpp"
#include "hetra/linalg.hpp"
#include "hetra/manipulation.hpp"
#include "hetra/products.hpp"
#include "hetra/reductions.hpp"
#include "hetra/searching.hpp"
#include "ops/linalg/qr.hpp"
#include "ops/linalg/solver_batch.hpp"
#include "ops/manipulation/views.hpp"

namespace hetra::linalg {
namespace {

using engine::Routine;
using engine::SolverLimits;

/// An iteration may never end on NaN.
void check_finite(const Array& x, const char* function) {
  if (all(isfinite(x)).item().real() == 0) {
    fail(Errc::linear_algebra, function,
         " needs finite elements, but there is an infinity or a NaN");
  }
}

/// The right-hand sides that one call takes.
constexpr std::int64_t kSidesAtOnce = 1 << 30;

constexpr const char* kDiverged = "it did not converge";

struct Lu {
  Lu(const SolverBatch& batch, const Array& x)
      : factors(batch.copy_of(x)), pivots(batch.make({batch.rows}, DType::int32)) {
    is_regular = batch.try_run({Routine::getrf, batch.stack(factors), batch.stack(pivots)});
  }

  /// 1 or -1, by the number of rows that were swapped.
  Array parity() const {
    const Array rows = arange(1, pivots.shape().back() + 1, 1, {DType::int32, pivots.queue()});
    return asarray(1 - 2 * (count_nonzero(pivots != rows, {Dims{-1}}) & 1),
                   {.dtype = factors.dtype()});
  }

  Array factors;
  Array pivots;
  bool is_regular;
};

Eigen hermitian_eigen(const Array& x, bool with_vectors) {
  check_square(x, "eigh");
  const SolverBatch batch(x, "eigh", Routine::syevd);
  batch.check_side(with_vectors ? batch.limits().eigh : batch.limits().eigvalsh);
  check_finite(tril(x), "eigh");
  const Array a = batch.copy_of(x);
  const Array values = batch.make({batch.rows}, real_type(batch.type));
  batch.run({Routine::syevd, batch.stack(a), batch.stack(values), with_vectors}, kDiverged);
  return {batch.result(values), with_vectors ? batch.result(a) : a};
}

Eigen general_eigen(const Array& x, bool with_vectors) {
  check_square(x, "eig");
  check_finite(x, "eig");
  const SolverBatch batch(x, "eig", Routine::geev);
  const Array a = batch.copy_of(x);
  const DType complex = common_type(a.queue(), {a, std::complex(0.0)});
  const Array values = batch.make({batch.rows}, complex);
  const Array vectors = batch.make({batch.rows, with_vectors ? batch.rows : 0}, complex);
  batch.run(
      {Routine::geev, batch.stack(a), batch.stack(values), with_vectors, batch.stack(vectors)},
      kDiverged);
  return {batch.result(values), batch.result(vectors)};
}

Svd singular(const Array& x, Factors factors);

/// From the decomposition of the triangular factor, which is square.
Svd singular_by_qr(const Array& x, Factors factors) {
  const std::int64_t columns = sides_of(x)[1];
  const auto [q, r] = factorize(x, factors);
  const auto [u, s, vh] = singular(slice_of(r, x.ndim() - 2, 0, columns), factors);
  if (factors == Factors::none) return {u, s, vh};
  if (factors == Factors::reduced) return {matmul(q, u), s, vh};
  const Array leading = slice_of(q, x.ndim() - 1, 0, columns);
  assign(leading, matmul(leading, u));
  return {q, s, vh};
}

Svd singular(const Array& x, Factors factors) {
  const SolverBatch batch(x, "svd", Routine::gesvd);
  const bool wanted = factors != Factors::none;
  batch.check_side(wanted ? batch.limits().svd : batch.limits().svdvals);
  const bool is_large = batch.rows > SolverLimits::kSvdRows ||
                        batch.rows * batch.columns > SolverLimits::kSvdElements;
  // A wide matrix is quicker transposed, but its vectors then get other signs than NumPy's.
  const bool may_stay_wide =
      wanted && batch.takes_wide_matrices() && batch.columns < 2 * batch.rows && !is_large;
  if (batch.rows < batch.columns && !may_stay_wide) {
    const Svd other = singular(matrix_transpose(x), factors);
    return {matrix_transpose(other.vh), other.s, matrix_transpose(other.u)};
  }
  check_finite(x, "svd");
  if (batch.rows > batch.columns && is_large) {
    const auto [u, s, vh] = singular_by_qr(batch.prepared(x), factors);
    return {batch.result(u), batch.result(s), batch.result(vh)};
  }
  const Array a = batch.copy_of(x);
  const std::int64_t shorter = std::min(batch.rows, batch.columns);
  const auto vectors = [&](std::int64_t length) {
    return factors == Factors::full ? length : shorter;
  };
  const Array s = batch.make({shorter}, real_type(batch.type));
  const Array u = batch.make({batch.rows, wanted ? vectors(batch.rows) : 0});
  const Array vh = batch.make({vectors(batch.columns), wanted ? batch.columns : 0});
  if (batch.columns == 0) assign(u, eye(batch.rows, sides_of(u)[1], 0, {batch.type, u.queue()}));
  batch.run(
      {Routine::gesvd, batch.stack(a), batch.stack(s), wanted, batch.stack(u), batch.stack(vh)},
      kDiverged);
  return {batch.result(u), batch.result(s), batch.result(vh)};
}

}  // namespace

Array cholesky(const Array& x, bool upper) {
  check_square(x, "cholesky");
  const SolverBatch batch(x, "cholesky", Routine::potrf);
  // The upper factor of a matrix is the transposed lower factor of its transpose.
  const Array a = batch.copy_of(upper ? matrix_transpose(x) : x);
  batch.run({Routine::potrf, batch.stack(a)}, "the matrix is not positive definite");
  return batch.result(upper ? matrix_transpose(tril(a)) : tril(a));
}

Svd svd(const Array& x, bool full_matrices) {
  return singular(x, full_matrices ? Factors::full : Factors::reduced);
}
Array svdvals(const Array& x) { return singular(x, Factors::none).s; }
Eigen eigh(const Array& x) { return hermitian_eigen(x, true); }
Array eigvalsh(const Array& x) { return hermitian_eigen(x, false).values; }
Eigen eig(const Array& x) { return general_eigen(x, true); }
Array eigvals(const Array& x) { return general_eigen(x, false).values; }

Array det(const Array& x) {
  check_square(x, "det");
  const SolverBatch batch(x, "det", Routine::getrf);
  const Lu lu(batch, x);
  return batch.result(lu.parity() * prod(diagonal(lu.factors), {Dims{-1}}));
}

LogDeterminant slogdet(const Array& x) {
  check_square(x, "slogdet");
  const SolverBatch batch(x, "slogdet", Routine::getrf);
  const Lu lu(batch, x);
  const Array pivots = diagonal(lu.factors);
  // Adding zero makes a sign of -0.0 positive.
  return {batch.result(lu.parity() * prod(sign(pivots), {Dims{-1}}) + 0),
          batch.result(sum(log(abs(pivots)), {Dims{-1}}))};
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
  const Lu lu(batch, matrices);
  if (!lu.is_regular) {
    fail(Errc::linear_algebra, "the matrix is singular; pinv gives a least-squares answer");
  }
  const Array solution = batch.copy_of(b);
  const std::int64_t sides = sides_of(b)[1];
  for (std::int64_t first = 0; first < sides; first += kSidesAtOnce) {
    engine::Stack part = batch.stack(solution);
    part.data += first * batch.rows * size_of(batch.type);
    part.columns = static_cast<int>(std::min(kSidesAtOnce, sides - first));
    batch.run({.routine = Routine::getrs,
               .a = batch.stack(lu.factors),
               .vector = batch.stack(lu.pivots),
               .b = part},
              "the matrix is singular");
  }
  return batch.result(solution);
}

}  // namespace hetra::linalg
