#pragma once

#include <cstdint>

namespace hetra {

/// The element-wise operations; `ops.def` describes them. The numeric values are not stable.
enum class Op : std::uint8_t {
#define HETRA_OP(name, arity, types, rule, description) name,
#include "hetra/ops.def"
#undef HETRA_OP
};

}  // namespace hetra
