#pragma once

// Dense decompositions, as LAPACK and cuSOLVER both offer them.

#include <cstddef>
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
/// Every pointer is into that memory. `status` gets zero for success, and LAPACK's code otherwise.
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

namespace host {
std::unique_ptr<Solver> make_solver(DType type);
/// The eigenvalues of any complex matrix, which it destroys, and its eigenvectors unless `vectors`
/// is null.
void geev(DType type, Matrix a, std::byte* values, std::byte* vectors, int* status);
}  // namespace host

namespace device {
/// For CUDA.
std::unique_ptr<Solver> make_solver(const Queue& queue, DType type);
}  // namespace device

}  // namespace hetra::engine
