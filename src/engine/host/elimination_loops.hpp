#pragma once

// Gaussian elimination and Cholesky's method on small matrices, with a matrix in each vector lane.
// They take the steps of expr/bodies/matrices.inc, on every instruction set.

#include <cstdint>

#include "engine/host/loops.hpp"
#include "engine/small_solve.hpp"

namespace hetra::engine::host {

/// Does `solve`, `invert` or `cholesky` for the matrices from `begin` up to `end`, and gives
/// whether all succeeded. For `det` it gives a vector for each, whose product is the determinant.
/// `output` is for matrix `begin`, and has no gaps.
using Elimination = bool (*)(const SmallSolvePlan& plan, std::int64_t begin, std::int64_t end,
                             std::byte* output);

const PerType<Elimination>& elimination_loops();

}  // namespace hetra::engine::host
