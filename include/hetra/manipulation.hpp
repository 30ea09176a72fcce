#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "hetra/array.hpp"
#include "hetra/creation.hpp"
#include "hetra/optional_dims.hpp"

namespace hetra {

/// A view of `x` with the given shape. It is read-only if it repeats elements.
HETRA_API Array broadcast_to(const Array& x, const Dims& shape);
/// A view whose axis `i` is axis `axes[i]` of `x`.
HETRA_API Array permute_dims(const Array& x, const Dims& axes);
/// `permute_dims`, which reverses the axes if none are given.
HETRA_API Array transpose(const Array& x, const OptionalDims& axes = {});
/// A view with the last two axes swapped.
HETRA_API Array matrix_transpose(const Array& x);
/// The elements of `x`, taken in C or Fortran order, in a new shape. One extent may be -1. It is a
/// view where it can be. Throws `Errc::value` if the sizes differ.
HETRA_API Array reshape(const Array& x, const Dims& shape, Order order = Order::c,
                        Copy copy = Copy::if_needed);

/// The shape to which all of these broadcast. Throws `Errc::value` if there is none.
HETRA_API Dims broadcast_shapes(std::span<const Dims> shapes);
/// Views of the arrays that all have the shape to which they broadcast.
HETRA_API std::vector<Array> broadcast_arrays(std::span<const Array> arrays);

/// A view with new axes of length one, at these positions in the result.
HETRA_API Array expand_dims(const Array& x, const Dims& axes);
/// A view without these axes of length one, or without any. Throws `Errc::value` if one is longer.
HETRA_API Array squeeze(const Array& x, const std::optional<Dims>& axes = {});
/// A view with these axes, or all, reversed.
HETRA_API Array flip(const Array& x, const std::optional<Dims>& axes = {});
/// A view with some axes moved, and the others in their order.
HETRA_API Array moveaxis(const Array& x, const Dims& sources, const Dims& destinations);
/// A view with two axes swapped.
HETRA_API Array swapaxes(const Array& x, std::int64_t first, std::int64_t second);
/// A view of `x` at each position along an axis.
HETRA_API std::vector<Array> unstack(const Array& x, std::int64_t axis = 0);

/// The arrays joined along an axis, or for `std::nullopt` flattened and joined. Throws
/// `Errc::value` if their other axes differ.
HETRA_API Array concat(std::span<const Array> arrays, std::optional<std::int64_t> axis = 0);
/// Joins arrays of one shape along a new axis.
HETRA_API Array stack(std::span<const Array> arrays, std::int64_t axis = 0);
/// Shifts elements along each axis, and brings those that fall off back in at the other end. With
/// no axes it shifts in C order, and keeps the shape.
HETRA_API Array roll(const Array& x, const Dims& shifts, const std::optional<Dims>& axes = {});
/// Copies of `x` side by side, so many along each of the last axes.
HETRA_API Array tile(const Array& x, const Dims& repetitions);
/// Each element along an axis, or of the flattened array, `counts` times: one number, or a vector,
/// for which it waits for the queue.
HETRA_API Array repeat(const Array& x, const Operand& counts,
                       std::optional<std::int64_t> axis = {});

/// A view of diagonal `k` of a matrix, or a new matrix with a vector on that diagonal. Throws
/// `Errc::value` for any other rank.
HETRA_API Array diag(const Array& x, std::int64_t k = 0);

/// A view of the same bytes as another type. If its size differs, the last axis, which must be
/// contiguous, changes its length.
HETRA_API Array view_as(const Array& x, DType dtype);

/// A view of the real parts.
HETRA_API Array real_view(const Array& x);
/// A view of the imaginary parts; read-only zeros if `x` is not complex.
HETRA_API Array imag_view(const Array& x);

}  // namespace hetra
