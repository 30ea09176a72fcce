#pragma once

#include <cstdint>
#include <optional>

#include "hetra/array.hpp"
#include "hetra/manipulation.hpp"
#include "hetra/products.hpp"

/// Linear algebra on stacks of matrices, which are the last two axes.
///
/// Decompositions take floating-point types, computing float16 in float32. Those that can fail wait
/// for the queue, and throw `Errc::linear_algebra`.
namespace hetra::linalg {

using hetra::matmul;
using hetra::matrix_transpose;
using hetra::tensordot;
using hetra::vecdot;

/// What `eig` and `eigh` give.
struct Eigen {
  /// The eigenvalues.
  Array values;
  /// The eigenvectors, in columns.
  Array vectors;
};

/// What `qr` gives.
struct Qr {
  /// The factor with orthonormal columns.
  Array q;
  /// The upper triangular factor.
  Array r;
};

/// What `svd` gives.
struct Svd {
  /// The left singular vectors, in columns.
  Array u;
  /// The singular values, the largest first.
  Array s;
  /// The conjugates of the right singular vectors, in rows.
  Array vh;
};

/// What `slogdet` gives.
struct LogDeterminant {
  /// The determinant over its magnitude, or zero.
  Array sign;
  /// The natural logarithm of its magnitude.
  Array log_magnitude;
};

/// The lower, or upper, Cholesky factor. Throws unless the matrix is positive definite.
HETRA_API Array cholesky(const Array& x, bool upper = false);
/// The QR decomposition. `complete` makes Q square.
HETRA_API Qr qr(const Array& x, bool complete = false);
/// The singular value decomposition. `full_matrices` makes both factors square.
HETRA_API Svd svd(const Array& x, bool full_matrices = true);
/// The singular values, the largest first.
HETRA_API Array svdvals(const Array& x);
/// The ascending eigenvalues and the eigenvectors of Hermitian matrices, whose lower triangles are
/// read.
HETRA_API Eigen eigh(const Array& x);
/// The eigenvalues that `eigh` gives.
HETRA_API Array eigvalsh(const Array& x);
/// The complex eigenvalues and eigenvectors of any square matrices, found on the host.
HETRA_API Eigen eig(const Array& x);
/// The eigenvalues that `eig` gives.
HETRA_API Array eigvals(const Array& x);

/// The determinant.
HETRA_API Array det(const Array& x);
/// The determinant's sign and logarithm, which do not overflow where it would.
HETRA_API LogDeterminant slogdet(const Array& x);
/// The `x` for which `a @ x == b`. `b` is one vector, or a stack of matrices. Throws if `a` is
/// singular.
HETRA_API Array solve(const Array& a, const Array& b);
/// The inverse. Throws if the matrix is singular.
HETRA_API Array inv(const Array& x);

/// The pseudo-inverse, leaving out the singular values that `matrix_rank` does.
HETRA_API Array pinv(const Array& x, const std::optional<Operand>& rtol = {});
/// How many singular values exceed `rtol` times the largest. By default `rtol` is the type's
/// epsilon times the longer side.
HETRA_API Array matrix_rank(const Array& x, const std::optional<Operand>& rtol = {});

/// The product of `n` copies of a square matrix, or of its inverse if `n` is negative.
HETRA_API Array matrix_power(const Array& x, std::int64_t n);
/// A view of diagonal `offset`, which is above the main one if positive.
HETRA_API Array diagonal(const Array& x, std::int64_t offset = 0);
/// The sum of diagonal `offset`, in `dtype` as for `sum`.
HETRA_API Array trace(const Array& x, std::int64_t offset = 0, std::optional<DType> dtype = {});
/// The matrix of the products of two vectors' elements.
HETRA_API Array outer(const Array& x1, const Array& x2);
/// The cross products of vectors of three along an axis, which counts from the end.
HETRA_API Array cross(const Array& x1, const Array& x2, std::int64_t axis = -1);

/// `sum(abs(x) ** order) ** (1 / order)`, and its limits; order 0 counts the non-zero elements.
HETRA_API Array vector_norm(const Array& x, const std::optional<Dims>& axes = {},
                            bool keepdims = false, double order = 2);

/// The norms of a matrix.
enum class MatrixNorm : std::uint8_t {
  frobenius,                ///< The root of the sum of squared magnitudes.
  nuclear,                  ///< The sum of the singular values.
  largest_column,           ///< The greatest sum of magnitudes in a column: NumPy's 1.
  smallest_column,          ///< NumPy's -1.
  largest_row,              ///< The greatest sum of magnitudes in a row: NumPy's `inf`.
  smallest_row,             ///< NumPy's `-inf`.
  largest_singular_value,   ///< NumPy's 2.
  smallest_singular_value,  ///< NumPy's -2.
};
/// A norm of each matrix. `keepdims` keeps its two axes with length one.
HETRA_API Array matrix_norm(const Array& x, bool keepdims = false,
                            MatrixNorm norm = MatrixNorm::frobenius);

}  // namespace hetra::linalg

namespace hetra {
using linalg::cross;
}  // namespace hetra
