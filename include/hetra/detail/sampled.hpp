#pragma once

// Passes over sampled functions, for NumPy's `interp` and `correlate`.

#include <cstdint>

#include "hetra/array.hpp"

namespace hetra {

/// At each `x`, the line through the samples `fp` at the rising places `xp`, which is level beyond
/// both ends. Those are vectors of one length, with elements, and of one real type.
HETRA_API Array interpolate_linearly(const Array& x, const Array& xp, const Array& fp);

/// The sum of products with `kernel` of each window of `signal`. They are vectors of one type, and
/// the kernel is no longer. Windows reach `before` and `after` places beyond the signal, and leave
/// those out.
HETRA_API Array sliding_products(const Array& signal, const Array& kernel, std::int64_t before,
                                 std::int64_t after);

}  // namespace hetra
