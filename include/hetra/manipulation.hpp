#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "hetra/array.hpp"
#include "hetra/creation.hpp"

namespace hetra {

/// A view of `x` with the given shape. It is read-only if it repeats elements.
HETRA_API Array broadcast_to(const Array& x, const Dims& shape);
/// A view whose axis `i` is axis `axes[i]` of `x`.
HETRA_API Array permute_dims(const Array& x, const Dims& axes);
/// A view with the last two axes swapped.
HETRA_API Array matrix_transpose(const Array& x);
/// The elements of `x`, taken in C or Fortran order, in a new shape. One extent may be -1.
HETRA_API Array reshape(const Array& x, const Dims& shape, Order order = Order::c,
                        Copy copy = Copy::if_needed);

HETRA_API Dims broadcast_shapes(std::span<const Dims> shapes);
HETRA_API std::vector<Array> broadcast_arrays(std::span<const Array> arrays);

// These give views. Where axes may be left out, that means all that qualify.

/// With new axes of length one, at these positions in the result.
HETRA_API Array expand_dims(const Array& x, const Dims& axes);
/// Without these axes of length one.
HETRA_API Array squeeze(const Array& x, const std::optional<Dims>& axes = {});
HETRA_API Array flip(const Array& x, const std::optional<Dims>& axes = {});
HETRA_API Array moveaxis(const Array& x, const Dims& sources, const Dims& destinations);
HETRA_API Array swapaxes(const Array& x, std::int64_t first, std::int64_t second);
/// `x` at each position along an axis.
HETRA_API std::vector<Array> unstack(const Array& x, std::int64_t axis = 0);

// These give new arrays. Where the axis may be left out, the input is then flattened.

HETRA_API Array concat(std::span<const Array> arrays, std::optional<std::int64_t> axis = 0);
/// Joins arrays of one shape along a new axis.
HETRA_API Array stack(std::span<const Array> arrays, std::int64_t axis = 0);
/// Shifts elements along each axis, and brings those that fall off back in at the other end. With
/// no axes it shifts in C order, and keeps the shape.
HETRA_API Array roll(const Array& x, const Dims& shifts, const std::optional<Dims>& axes = {});
/// Copies of `x` side by side, so many along each of the last axes.
HETRA_API Array tile(const Array& x, const Dims& repetitions);
/// Each element `counts` times: one number, or a vector, for which it waits for the queue.
HETRA_API Array repeat(const Array& x, const Operand& counts,
                       std::optional<std::int64_t> axis = {});

/// A view of the same bytes as another type. If its size differs, the last axis, which must be
/// contiguous, changes its length.
HETRA_API Array view_as(const Array& x, DType dtype);

/// A view of the real parts.
HETRA_API Array real_view(const Array& x);
/// A view of the imaginary parts; read-only zeros if `x` is not complex.
HETRA_API Array imag_view(const Array& x);

}  // namespace hetra
