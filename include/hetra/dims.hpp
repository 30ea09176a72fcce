#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "hetra/export.hpp"
#include "hetra/small_vector.hpp"

namespace hetra {

/// A shape, a list of axes, or strides (which count elements, not bytes).
using Dims = SmallVector<std::int64_t, 6>;

/// As Python prints a tuple: "(2, 3)", "(2,)".
HETRA_API std::string to_string(const Dims& dims);

/// The most axes that an array can have.
inline constexpr std::size_t kMaxRank = 64;

}  // namespace hetra
