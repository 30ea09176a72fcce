#pragma once

#include "hetra/array.hpp"

namespace hetra {

/// The array of `operand`, or its number in an array with no axes.
Array array_of(const Operand& operand, const Queue& queue, DType scalar_type, UsmKind kind);

}  // namespace hetra
