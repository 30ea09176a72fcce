// The functions that a solver does the work of.

#include "array/qr.hpp"
#include "array/workshop.hpp"
#include "hetra/hetra.hpp"

namespace hetra::linalg {
namespace {

using engine::Matrix;
using engine::Solver;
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
  Lu(const Workshop& shop, const Array& x)
      : factors(shop.copy_of(x)), pivots(shop.make({shop.rows}, DType::int32)) {
    is_regular = shop.try_each([&](Solver& solver, std::int64_t i, int* status) {
      solver.getrf(shop.matrix(factors, i), shop.at<int>(pivots, i), status);
    });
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
  const Workshop shop(x, "eigh");
  shop.check_side(with_vectors ? shop.limits().eigh : shop.limits().eigvalsh);
  check_finite(tril(x), "eigh");
  const Array a = shop.copy_of(x);
  const Array values = shop.make({shop.rows}, real_type(shop.type));
  shop.for_each(kDiverged, [&](Solver& solver, std::int64_t i, int* status) {
    solver.syevd(shop.matrix(a, i), shop.at(values, i), with_vectors, status);
  });
  return {shop.result(values), with_vectors ? shop.result(a) : a};
}

Eigen general_eigen(const Array& x, bool with_vectors) {
  check_square(x, "eig");
  check_finite(x, "eig");
  const Workshop shop(is_inexact(x.dtype())
                          ? asarray(x, {.dtype = common_type(x.queue(), {x, std::complex(0.0)})})
                          : x,
                      "eig", true);
  const Array a = shop.copy_of(x);
  const Array values = shop.make({shop.rows});
  const Array vectors = shop.make({shop.rows, with_vectors ? shop.rows : 0});
  shop.for_each(kDiverged, [&](Solver&, std::int64_t i, int* status) {
    engine::host::geev(shop.type, shop.matrix(a, i), shop.at(values, i),
                       with_vectors ? shop.at(vectors, i) : nullptr, status);
  });
  return {shop.result(values), shop.result(vectors)};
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
  const Workshop shop(x, "svd");
  const bool wanted = factors != Factors::none;
  shop.check_side(wanted ? shop.limits().svd : shop.limits().svdvals);
  if (shop.rows < shop.columns) {
    const Svd other = singular(matrix_transpose(x), factors);
    return {matrix_transpose(other.vh), other.s, matrix_transpose(other.u)};
  }
  check_finite(x, "svd");
  if (shop.rows > shop.columns && (shop.rows > SolverLimits::kSvdRows ||
                                   shop.rows * shop.columns > SolverLimits::kSvdElements)) {
    const auto [u, s, vh] = singular_by_qr(shop.prepared(x), factors);
    return {shop.result(u), shop.result(s), shop.result(vh)};
  }
  const Array a = shop.copy_of(x);
  const Array s = shop.make({shop.columns}, real_type(shop.type));
  const Array u = shop.make({shop.rows, !wanted                    ? 0
                                        : factors == Factors::full ? shop.rows
                                                                   : shop.columns});
  const Array vh = shop.make({shop.columns, wanted ? shop.columns : 0});
  if (shop.columns == 0) assign(u, eye(shop.rows, sides_of(u)[1], 0, {shop.type, u.queue()}));
  shop.for_each(kDiverged, [&](Solver& solver, std::int64_t i, int* status) {
    solver.gesvd(shop.matrix(a, i), shop.at(s, i), wanted ? shop.matrix(u, i) : Matrix{},
                 wanted ? shop.matrix(vh, i) : Matrix{}, status);
  });
  return {shop.result(u), shop.result(s), shop.result(vh)};
}

}  // namespace

Array cholesky(const Array& x, bool upper) {
  check_square(x, "cholesky");
  const Workshop shop(x, "cholesky");
  // The upper factor of a matrix is the transposed lower factor of its transpose.
  const Array a = shop.copy_of(upper ? matrix_transpose(x) : x);
  shop.for_each("the matrix is not positive definite",
                [&](Solver& solver, std::int64_t i, int* status) {
                  solver.potrf(shop.matrix(a, i), status);
                });
  return shop.result(upper ? matrix_transpose(tril(a)) : tril(a));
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
  const Workshop shop(x, "det");
  const Lu lu(shop, x);
  return shop.result(lu.parity() * prod(diagonal(lu.factors), {Dims{-1}}));
}

LogDeterminant slogdet(const Array& x) {
  check_square(x, "slogdet");
  const Workshop shop(x, "slogdet");
  const Lu lu(shop, x);
  const Array pivots = diagonal(lu.factors);
  // Adding zero makes a sign of -0.0 positive.
  return {shop.result(lu.parity() * prod(sign(pivots), {Dims{-1}}) + 0),
          shop.result(sum(log(abs(pivots)), {Dims{-1}}))};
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
  const Workshop shop(matrices, "solve");
  const Lu lu(shop, matrices);
  if (!lu.is_regular) {
    fail(Errc::linear_algebra, "the matrix is singular; pinv gives a least-squares answer");
  }
  const Array solution = shop.copy_of(b);
  const std::int64_t sides = sides_of(b)[1];
  for (std::int64_t first = 0; first < sides; first += kSidesAtOnce) {
    const auto count = static_cast<int>(std::min(kSidesAtOnce, sides - first));
    shop.for_each("the matrix is singular", [&](Solver& solver, std::int64_t i, int* status) {
      const Matrix part{shop.at(solution, i) + first * shop.rows * size_of(shop.type),
                        static_cast<int>(shop.rows), count};
      solver.getrs(shop.matrix(lu.factors, i), shop.at<int>(lu.pivots, i), part, status);
    });
  }
  return shop.result(solution);
}

}  // namespace hetra::linalg
