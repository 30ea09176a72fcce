#pragma once

// NumPy's promotion rules, narrowed on a device without float64.

#include <span>

#include "expr/type_set.hpp"
#include "hetra/array.hpp"
#include "hetra/detail/op.hpp"

namespace hetra {

constexpr DType narrowed(DType type, bool has_fp64) {
  if (has_fp64) return type;
  if (type == DType::float64) return DType::float32;
  return type == DType::complex128 ? DType::complex64 : type;
}

constexpr bool can_cast_same_kind(DType from, DType to) { return kind_of(from) <= kind_of(to); }

bool can_cast_safely(DType from, DType to, bool has_fp64);

/// The first type to which all operands cast safely. A weak scalar counts expr::only by its kind.
DType promote(std::span<const Operand> operands, bool has_fp64);

/// The type in which `op` runs on these operands. Throws if there is none.
DType loop_type(Op op, std::span<const Operand> operands, bool has_fp64);

}  // namespace hetra
