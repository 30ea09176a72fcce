#pragma once

// The generator for AVX2 and AVX-512. `lower.cpp` turns nodes into a listing of instructions, with
// the operations of `vector.hpp`. `generate.cpp` writes the loops around that listing, `blocks.cpp`
// gives its values registers, `transfers.cpp` has its loads and stores, and `accumulators.cpp` its
// sums.

#include "engine/host/jit/loop.hpp"

namespace hetra::engine::host::jit::x86 {

/// `input` is the type of the node's first input, if it has one.
bool can_compute(const expr::Node& node, DType input, Isa isa);

MachineCode generate(const Description& description, Isa isa);

}  // namespace hetra::engine::host::jit::x86
