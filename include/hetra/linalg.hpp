#pragma once

// Linear algebra on stacks of matrices, which are the last two axes.
//
// Decompositions take floating-point types, computing float16 in float32. Those that can fail wait
// for the queue, and throw `Errc::linear_algebra`.

#include <cstdint>
#include <optional>

#include "hetra/array.hpp"

namespace hetra::linalg {

struct Eigen {
  Array values;
  /// In columns.
  Array vectors;
};

struct Qr {
  Array q;
  Array r;
};

struct Svd {
  Array u;
  Array s;
  Array vh;
};

struct LogDeterminant {
  Array sign;
  Array log_magnitude;
};

HETRA_API Array cholesky(const Array& x, bool upper = false);
HETRA_API Qr qr(const Array& x, bool complete = false);
HETRA_API Svd svd(const Array& x, bool full_matrices = true);
HETRA_API Array svdvals(const Array& x);
/// Of Hermitian matrices, whose lower triangles are read. The values ascend.
HETRA_API Eigen eigh(const Array& x);
HETRA_API Array eigvalsh(const Array& x);
/// Of any square matrices. The results are complex.
HETRA_API Eigen eig(const Array& x);
HETRA_API Array eigvals(const Array& x);

HETRA_API Array det(const Array& x);
HETRA_API LogDeterminant slogdet(const Array& x);
/// The `x` for which `a @ x == b`. `b` is one vector, or a stack of matrices.
HETRA_API Array solve(const Array& a, const Array& b);
HETRA_API Array inv(const Array& x);

// Singular values up to `rtol` times the largest count as zero. By default that is the type's
// epsilon times the longer side.
HETRA_API Array pinv(const Array& x, const std::optional<Operand>& rtol = {});
HETRA_API Array matrix_rank(const Array& x, const std::optional<Operand>& rtol = {});

HETRA_API Array matrix_power(const Array& x, std::int64_t n);
/// A view of diagonal `offset`, which is above the main one if positive.
HETRA_API Array diagonal(const Array& x, std::int64_t offset = 0);
HETRA_API Array trace(const Array& x, std::int64_t offset = 0, std::optional<DType> dtype = {});
HETRA_API Array outer(const Array& x1, const Array& x2);
/// Of vectors of three along an axis, which counts from the end.
HETRA_API Array cross(const Array& x1, const Array& x2, std::int64_t axis = -1);

/// `sum(abs(x) ** order) ** (1 / order)`, and its limits; order 0 counts the non-zero elements.
HETRA_API Array vector_norm(const Array& x, const std::optional<Dims>& axes = {},
                            bool keepdims = false, double order = 2);

enum class MatrixNorm : std::uint8_t {
  frobenius,
  nuclear,
  largest_column,
  smallest_column,
  largest_row,
  smallest_row,
  largest_singular_value,
  smallest_singular_value,
};
HETRA_API Array matrix_norm(const Array& x, bool keepdims = false,
                            MatrixNorm norm = MatrixNorm::frobenius);

}  // namespace hetra::linalg
