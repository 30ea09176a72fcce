#pragma once

#include <cstdint>

#include "hetra/detail/op.hpp"
#include "hetra/dtype.hpp"

namespace hetra::engine::host {

/// `bins[at[i]] = op(bins[at[i]], values[i])`, for one `i` after another.
using ScatterLoop = void (*)(void* bins, const std::int64_t* at, const void* values,
                             std::int64_t count);

/// For one of `expr::kMergingOps`, and a type that it has a body for.
ScatterLoop scatter_loop(Op op, DType type);

}  // namespace hetra::engine::host
