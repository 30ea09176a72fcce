// The functions that a solver does the work of.

#include <limits>

#include "array/access.hpp"
#include "array/matrices.hpp"
#include "base/blocking.hpp"
#include "base/shape.hpp"
#include "base/text.hpp"
#include "engine/solver.hpp"
#include "expr/type_set.hpp"
#include "hetra/hetra.hpp"
#include "runtime/queue.hpp"
#include "runtime/span.hpp"

namespace hetra::linalg {
namespace {

using engine::Matrix;
using engine::Solver;

/// Stacks of column-major matrices on the device that solves for an array: its own if that is the
/// host or of CUDA, and otherwise the host.
class Workshop {
 public:
  Workshop(const Array& x, const char* function, bool on_host = false)
      : home_(x.queue()),
        kind_(x.usm_kind()),
        on_cuda_(!on_host && home_.context().backend() == Backend::cuda),
        queue_(on_cuda_ || home_.context().backend() == Backend::host ? home_
                                                                      : runtime::host_queue()),
        given_type_(x.dtype()),
        type(expr::computed_as(x.dtype())),
        rows(sides_of(x)[0]),
        columns(sides_of(x)[1]),
        batch_(batch_of(x)) {
    if (!is_inexact(type)) {
      fail(Errc::dtype, function, " takes floating-point types, not ", type,
           "; convert with astype");
    }
    if (std::max(rows, columns) > std::numeric_limits<int>::max()) {
      fail(Errc::value, function, " takes matrices with sides below 2 ** 31, not shape ",
           x.shape());
    }
  }

  /// A stack of arrays of this shape, each with its first axis fastest.
  Array make(const Dims& each, DType dtype) const {
    Dims shape = batch_;
    shape.append(each);
    Dims axes = natural_axes(shape.size());
    std::reverse(axes.begin() + batch_.size(), axes.end());
    return allocate(queue_, UsmKind::device, dtype, shape, axes);
  }
  Array make(const Dims& each) const { return make(each, type); }

  Array copy_of(const Array& x) const {
    Array copy = make({sides_of(x)[0], sides_of(x)[1]});
    transfer(copy, x);
    return copy;
  }

  /// Calls `work(solver, index, status)` for each matrix, and returns whether all succeeded. The
  /// arrays from `make` are fresh from this queue, and so need no claim.
  template <class Work>
  bool for_each(const Work& work) const {
    const std::int64_t count = element_count(batch_);
    if (count == 0 || rows == 0 || columns == 0) return true;
    const Array statuses = make({}, DType::int32);
    {
      const BlockingScope blocking;
      const runtime::Span span(Activity::kernel, queue_.impl(), "decomposition");
      const auto solver =
          on_cuda_ ? engine::device::make_solver(queue_, type) : engine::host::make_solver(type);
      for (std::int64_t i = 0; i < count; ++i) {
        work(*solver, i, reinterpret_cast<int*>(address_of(statuses)) + i);
      }
    }
    return any(statuses).item().real() == 0;
  }

  /// Where item `index` of a stack from `make` starts.
  template <class T = std::byte>
  T* at(const Array& stack, std::int64_t index) const {
    const std::int64_t each = element_count(std::span(stack.shape()).subspan(batch_.size()));
    return reinterpret_cast<T*>(address_of(stack) + index * each * size_of(stack.dtype()));
  }
  Matrix matrix(const Array& stack, std::int64_t index) const {
    return {at(stack, index), static_cast<int>(sides_of(stack)[0]),
            static_cast<int>(sides_of(stack)[1])};
  }

  /// On the input's queue, and in its precision.
  Array result(const Array& x) const {
    const DType dtype = x.dtype() == DType::float32 ? real_type(given_type_) : x.dtype();
    return asarray(x, {dtype, home_, kind_});
  }

 private:
  Queue home_;
  UsmKind kind_;
  bool on_cuda_;
  Queue queue_;
  DType given_type_;

 public:
  const DType type;
  const std::int64_t rows;
  const std::int64_t columns;

 private:
  Dims batch_;
};

/// An iteration may never end on NaN.
void check_finite(const Array& x, const char* function) {
  if (all(isfinite(x)).item().real() == 0) {
    fail(Errc::linear_algebra, function,
         " needs finite elements, but there is an infinity or a NaN");
  }
}

void check_converged(bool succeeded, const char* function) {
  if (!succeeded) fail(Errc::linear_algebra, function, " did not converge");
}

struct Lu {
  Lu(const Workshop& shop, const Array& x)
      : factors(shop.copy_of(x)), pivots(shop.make({shop.rows}, DType::int32)) {
    is_regular = shop.for_each([&](Solver& solver, std::int64_t i, int* status) {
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
  check_finite(tril(x), "eigh");
  const Array a = shop.copy_of(x);
  const Array values = shop.make({shop.rows}, real_type(shop.type));
  check_converged(shop.for_each([&](Solver& solver, std::int64_t i, int* status) {
    solver.syevd(shop.matrix(a, i), shop.at(values, i), with_vectors, status);
  }),
                  "eigh");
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
  check_converged(shop.for_each([&](Solver&, std::int64_t i, int* status) {
    engine::host::geev(shop.type, shop.matrix(a, i), shop.at(values, i),
                       with_vectors ? shop.at(vectors, i) : nullptr, status);
  }),
                  "eig");
  return {shop.result(values), shop.result(vectors)};
}

enum class Factors : std::uint8_t { none, reduced, full };

Svd singular(const Array& x, Factors factors) {
  const Workshop shop(x, "svd");
  if (shop.rows < shop.columns) {
    const Svd other = singular(matrix_transpose(x), factors);
    return {matrix_transpose(other.vh), other.s, matrix_transpose(other.u)};
  }
  check_finite(x, "svd");
  const bool wanted = factors != Factors::none;
  const Array a = shop.copy_of(x);
  const Array s = shop.make({shop.columns}, real_type(shop.type));
  const Array u = shop.make({shop.rows, !wanted                    ? 0
                                        : factors == Factors::full ? shop.rows
                                                                   : shop.columns});
  const Array vh = shop.make({shop.columns, wanted ? shop.columns : 0});
  if (shop.columns == 0) assign(u, eye(shop.rows, sides_of(u)[1], 0, {shop.type, u.queue()}));
  check_converged(shop.for_each([&](Solver& solver, std::int64_t i, int* status) {
    solver.gesvd(shop.matrix(a, i), shop.at(s, i), wanted ? shop.matrix(u, i) : Matrix{},
                 wanted ? shop.matrix(vh, i) : Matrix{}, status);
  }),
                  "svd");
  return {shop.result(u), shop.result(s), shop.result(vh)};
}

}  // namespace

Array cholesky(const Array& x, bool upper) {
  check_square(x, "cholesky");
  const Workshop shop(x, "cholesky");
  // The upper factor of a matrix is the transposed lower factor of its transpose.
  const Array a = shop.copy_of(upper ? matrix_transpose(x) : x);
  if (!shop.for_each([&](Solver& solver, std::int64_t i, int* status) {
        solver.potrf(shop.matrix(a, i), status);
      })) {
    fail(Errc::linear_algebra, "the matrix is not positive definite");
  }
  return shop.result(upper ? matrix_transpose(tril(a)) : tril(a));
}

Qr qr(const Array& x, bool complete) {
  const Workshop shop(x, "qr");
  const std::int64_t rank = std::min(shop.rows, shop.columns);
  const std::int64_t inner = complete ? shop.rows : rank;
  const std::size_t last = x.ndim() - 1;
  const Array a = shop.copy_of(x);
  const Array tau = shop.make({rank});
  shop.for_each([&](Solver& solver, std::int64_t i, int* status) {
    solver.geqrf(shop.matrix(a, i), shop.at(tau, i), status);
  });

  const Array q = shop.make({shop.rows, inner});
  assign(q, eye(shop.rows, inner, 0, {shop.type, q.queue()}));
  assign(slice_of(q, last, 0, rank), slice_of(a, last, 0, rank));
  shop.for_each([&](Solver& solver, std::int64_t i, int* status) {
    solver.orgqr(shop.matrix(q, i), static_cast<int>(rank), shop.at(tau, i), status);
  });
  return {shop.result(q), shop.result(triu(slice_of(a, last - 1, 0, inner)))};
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
  if (solution.size() != 0) {
    shop.for_each([&](Solver& solver, std::int64_t i, int* status) {
      solver.getrs(shop.matrix(lu.factors, i), shop.at<int>(lu.pivots, i), shop.matrix(solution, i),
                   status);
    });
  }
  return shop.result(solution);
}

}  // namespace hetra::linalg
