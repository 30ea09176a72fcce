#pragma once

#include <span>

#include "hetra/array.hpp"

namespace hetra {

/// `dtype`, or its single-precision counterpart if `device` lacks float64.
HETRA_API DType supported_type(DType dtype, Device device);

/// The type to which the operands promote: NumPy's, narrowed on a device without float64.
HETRA_API DType result_type(std::span<const Operand> operands);

}  // namespace hetra
