#pragma once

// How a product is computed: as a reduction, which can share a kernel with the work around it, or
// by the engine's `matmul`. The callers have checked the shapes.

#include <optional>

#include "hetra/array.hpp"

namespace hetra::linalg {

/// The matrix product in `type`, in C order.
Array product(const Array& x1, const Array& x2, DType type, UsmKind kind);

/// The sums of `x1 * x2` along the last axis, if the engine's `matmul` is quicker at them than a
/// reduction. With `conjugates`, of `conj(x1) * x2`.
std::optional<Array> try_dot_products(const Array& x1, const Array& x2, bool conjugates);

}  // namespace hetra::linalg
