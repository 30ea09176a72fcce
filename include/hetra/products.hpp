#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "hetra/array.hpp"
#include "hetra/elementwise.hpp"

namespace hetra {

/// The products of two stacks of matrices, which broadcast. A vector stands for a row on the left
/// and a column on the right. With `dtype`, the factors are converted to it first.
HETRA_API Array matmul(const Array& x1, const Array& x2, const ElementwiseOptions& options = {},
                       std::optional<DType> dtype = {});
/// Python's `target @= other`.
HETRA_API void matmul_in_place(const Array& target, const Array& other);

/// Sums the products over these pairs of axes. The result has the other axes of `x1`, then of `x2`.
HETRA_API Array tensordot(const Array& x1, const Array& x2, const Dims& axes1, const Dims& axes2);
/// Sums the products over the last `count` axes of `x1` and the first of `x2`.
HETRA_API Array tensordot(const Array& x1, const Array& x2, std::int64_t count = 2);

/// The sums of `conj(x1) * x2` along an axis, which counts from the end.
HETRA_API Array vecdot(const Array& x1, const Array& x2, std::int64_t axis = -1);

/// Einstein summation in NumPy's notation, such as "ij,jk->ik". With one operand and nothing to
/// sum, it gives a view. With `dtype`, the operands are converted to it first. Throws `Errc::value`
/// if the subscripts do not fit the operands.
HETRA_API Array einsum(std::string_view subscripts, std::span<const Array> operands,
                       std::optional<DType> dtype = {});

}  // namespace hetra
