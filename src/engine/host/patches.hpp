#pragma once

// One step on a small matrix, with no graph or plan. The target may overlap any input, and gets
// what it would if they were read first.

#include <cstdint>
#include <span>

#include "engine/host/loops.hpp"

namespace hetra::engine::host {

/// `op` has a body for `type`, which is that of the inputs.
void apply_to_patches(Op op, DType type, Patch target, std::span<const Patch> inputs,
                      std::int64_t rows, std::int64_t columns);

void copy_patch(DType type, Patch target, Patch source, std::int64_t rows, std::int64_t columns);

}  // namespace hetra::engine::host
