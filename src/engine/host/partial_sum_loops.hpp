#pragma once

#include <cstdint>

namespace hetra::engine::host {

/// A sum of computed float64 values starts with this many partial sums for each row of a tile. Sum
/// `j` adds up the values `j`, `j + 16` and so on, in that order. That is what a generated loop can
/// do in its registers, at any width of vector.
inline constexpr std::int64_t kPartialSums = 16;

/// Replaces a matrix with the partial sums of its rows. It has room for those.
using PartialSumLoop = void (*)(double* values, std::int64_t rows, std::int64_t columns);
const PartialSumLoop& partial_sum_loop();

}  // namespace hetra::engine::host
