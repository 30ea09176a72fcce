// Cholesky's decomposition, eigenvalues and singular values.

#include "ops/linalg/decompositions.hpp"

#include "hetra/creation.hpp"
#include "hetra/elementwise.hpp"
#include "hetra/linalg.hpp"
#include "hetra/manipulation.hpp"
#include "hetra/products.hpp"
#include "hetra/reductions.hpp"
#include "hetra/searching.hpp"
#include "ops/linalg/qr.hpp"
#include "ops/linalg/small_matrices.hpp"
#include "ops/linalg/solver_batch.hpp"
#include "ops/manipulation/views.hpp"

namespace hetra::linalg {
namespace {

using engine::Routine;
using engine::SmallRoutine;
using engine::SolverLimits;

/// An iteration may never end on NaN.
void check_finite(const Array& x, const char* function) {
  if (all(isfinite(x)).item().real() == 0) {
    fail(Errc::linear_algebra, function,
         " needs finite elements, but there is an infinity or a NaN");
  }
}

void check_converged(bool has_converged, const char* function) {
  if (!has_converged) fail(Errc::linear_algebra, function, " failed: it did not converge");
}

/// Runs a routine that iterates.
void iterate(const SolverBatch& batch, const engine::SolvePlan& plan, const char* function) {
  check_converged(SolverBatch::are_solved(batch.start(plan)), function);
}

Eigen hermitian_eigen(const Array& x, bool with_vectors) {
  check_square(x, "eigh");
  const SolverBatch batch(x, "eigh", Routine::syevd);
  batch.check_side(with_vectors ? batch.limits().eigh : batch.limits().eigvalsh);
  const auto small = solve_if_small(x, {SmallRoutine::eigh, 0, with_vectors});
  if (!small || !small->succeeded) check_finite(tril(x), "eigh");
  if (small) {
    check_converged(small->succeeded, "eigh");
    return {batch.result(real_values(small->results.front())), batch.result(small->results.back())};
  }
  const Array a = batch.copy_of(x);
  const Array values = batch.make({batch.rows}, real_type(batch.type));
  iterate(batch, {Routine::syevd, batch.stack(a), batch.stack(values), with_vectors}, "eigh");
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
  iterate(batch,
          {Routine::geev, batch.stack(a), batch.stack(values), with_vectors, batch.stack(vectors)},
          "eig");
  return {batch.result(values), batch.result(vectors)};
}

/// Unless `any_signs` will do, the host's vectors have NumPy's.
Svd singular(const Array& x, Factors factors, bool any_signs = false);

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

Svd singular(const Array& x, Factors factors, bool any_signs) {
  const SolverBatch batch(x, "svd", Routine::gesvd);
  const bool wanted = factors != Factors::none;
  batch.check_side(wanted ? batch.limits().svd : batch.limits().svdvals);
  const bool is_large = batch.rows > SolverLimits::kSvdRows ||
                        batch.rows * batch.columns > SolverLimits::kSvdElements;
  // A wide matrix is quicker transposed, but its vectors then get other signs than NumPy's.
  // A device's kernel takes no wide one.
  const bool may_stay_wide = wanted && !any_signs && engine::uses_host_engine(x.queue().device()) &&
                             batch.columns < 2 * batch.rows && !is_large;
  if (batch.rows < batch.columns && !may_stay_wide) {
    const Svd other = singular(matrix_transpose(x), factors, any_signs);
    return {matrix_transpose(other.vh), other.s, matrix_transpose(other.u)};
  }
  const std::int64_t shorter = std::min(batch.rows, batch.columns);
  const auto vectors = [&](std::int64_t length) {
    return factors == Factors::full ? length : shorter;
  };
  const auto small =
      solve_if_small(x, {SmallRoutine::svd, wanted ? vectors(batch.rows) : 0, wanted, any_signs});
  if (!small || !small->succeeded) check_finite(x, "svd");
  if (small) {
    check_converged(small->succeeded, "svd");
    const std::vector<Array>& parts = small->results;
    return {batch.result(parts[wanted ? 1 : 0]), batch.result(real_values(parts[0])),
            batch.result(parts.back())};
  }
  if (!wanted && x.dtype() == batch.type) {
    const Array shorter_x = without_spare_rows(x);
    if (shorter_x.size() != x.size()) return singular(shorter_x, factors);
  }
  // A device decomposes a small triangle in one kernel.
  constexpr std::int64_t kSmallSide = 32;
  const bool is_thin = !batch.is_on_host() && batch.columns != 0 && batch.columns <= kSmallSide;
  const bool loses_digits =
      real_type(batch.type) == DType::float32 && batch.rows > batch.limits().rows_in_single;
  if (batch.rows > batch.columns && (is_large || is_thin || loses_digits)) {
    const auto [u, s, vh] = singular_by_qr(batch.prepared(x), factors);
    return {batch.result(u), batch.result(s), batch.result(vh)};
  }
  const Array a = batch.copy_of(x);
  const Array s = batch.make({shorter}, real_type(batch.type));
  const Array u = batch.make({batch.rows, wanted ? vectors(batch.rows) : 0});
  const Array vh = batch.make({vectors(batch.columns), wanted ? batch.columns : 0});
  if (batch.columns == 0) assign(u, eye(batch.rows, sides_of(u)[1], 0, {batch.type, u.queue()}));
  iterate(batch,
          {Routine::gesvd, batch.stack(a), batch.stack(s), wanted, batch.stack(u), batch.stack(vh)},
          "svd");
  return {batch.result(u), batch.result(s), batch.result(vh)};
}

}  // namespace

Array cholesky(const Array& x, bool upper) {
  check_square(x, "cholesky");
  const SolverBatch batch(x, "cholesky", Routine::potrf);
  // The upper factor of a matrix is the transposed lower factor of its transpose.
  const auto turned = [&](const Array& y) { return upper ? matrix_transpose(y) : y; };
  if (const auto small = solve_if_small(turned(x), {SmallRoutine::cholesky})) {
    if (small->succeeded) return batch.result(turned(small->results[0]));
  } else {
    const Array a = batch.copy_of(turned(x));
    if (SolverBatch::are_solved(batch.start({Routine::potrf, batch.stack(a)}))) {
      return batch.result(turned(tril(a)));
    }
  }
  fail(Errc::linear_algebra, "cholesky failed: the matrix is not positive definite");
}

Svd svd(const Array& x, bool full_matrices) {
  return singular(x, full_matrices ? Factors::full : Factors::reduced);
}
Svd svd_with_any_signs(const Array& x) { return singular(x, Factors::reduced, true); }
Array svdvals(const Array& x) { return singular(x, Factors::none).s; }
Eigen eigh(const Array& x) { return hermitian_eigen(x, true); }
Array eigvalsh(const Array& x) { return hermitian_eigen(x, false).values; }
Eigen eig(const Array& x) { return general_eigen(x, true); }
Array eigvals(const Array& x) { return general_eigen(x, false).values; }

}  // namespace hetra::linalg
