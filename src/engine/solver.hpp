#pragma once

// Dense decompositions, as LAPACK and cuSOLVER both offer them.

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>

#include "hetra/dtype.hpp"
#include "hetra/queue.hpp"

namespace hetra::engine {

/// A matrix in column-major order without gaps, which has elements.
struct Matrix {
  std::byte* data;
  int rows;
  int columns;
};

/// Works on matrices of one floating-point type, on a queue whose memory the caller has claimed.
/// Every pointer is into that memory. `status` gets zero for success, and LAPACK's code otherwise,
/// which is negative if the library refused the call.
class Solver {
 public:
  virtual ~Solver() = default;

  /// LU with partial pivoting, in place. The pivots count from one.
  virtual void getrf(Matrix a, int* pivots, int* status) = 0;
  /// Solves with what `getrf` gave, in place in `b`.
  virtual void getrs(Matrix lu, int* pivots, Matrix b, int* status) = 0;
  /// The Cholesky factor, in place in the lower triangle.
  virtual void potrf(Matrix a, int* status) = 0;
  /// QR in place, as reflectors with the scales `tau`.
  virtual void geqrf(Matrix a, std::byte* tau, int* status) = 0;
  /// Turns the first `reflectors` columns of what `geqrf` gave into Q.
  virtual void orgqr(Matrix a, int reflectors, std::byte* tau, int* status) = 0;
  /// The eigenvalues of the Hermitian matrix in the lower triangle, and if asked its eigenvectors
  /// in place.
  virtual void syevd(Matrix a, std::byte* values, bool with_vectors, int* status) = 0;
  /// For a matrix with no fewer rows than columns, which it destroys. Both factors are left out if
  /// they have no data; `u` is square or has the shape of `a`.
  virtual void gesvd(Matrix a, std::byte* values, Matrix u, Matrix vh, int* status) = 0;
};

/// The largest problems whose workspace a library can count in its 32 bits. Its own queries wrap
/// around without a word.
struct SolverLimits {
  static constexpr std::int64_t kAnySide = std::numeric_limits<int>::max();
  /// Up to these, a matrix that is not square is within every library's limits for `gesvd`.
  static constexpr std::int64_t kSvdRows = 1 << 16;
  static constexpr std::int64_t kSvdElements = 1 << 28;

  const char* library;
  /// The sides of a square matrix, with the vectors and without.
  std::int64_t eigh = kAnySide;
  std::int64_t eigvalsh = kAnySide;
  std::int64_t svd = kAnySide;
  std::int64_t svdvals = kAnySide;
  /// The elements of a tall matrix.
  std::int64_t qr = std::numeric_limits<std::int64_t>::max();
};

namespace host {
std::unique_ptr<Solver> make_solver(DType type);
SolverLimits solver_limits(DType type);
/// The eigenvalues of any complex matrix, which it destroys, and its eigenvectors unless `vectors`
/// is null.
void geev(DType type, Matrix a, std::byte* values, std::byte* vectors, int* status);
}  // namespace host

namespace device {
/// For CUDA.
std::unique_ptr<Solver> make_solver(const Queue& queue, DType type);
SolverLimits solver_limits();
}  // namespace device

}  // namespace hetra::engine
