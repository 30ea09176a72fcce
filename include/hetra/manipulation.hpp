#pragma once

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

/// A view of the real parts.
HETRA_API Array real_view(const Array& x);
/// A view of the imaginary parts; read-only zeros if `x` is not complex.
HETRA_API Array imag_view(const Array& x);

}  // namespace hetra
