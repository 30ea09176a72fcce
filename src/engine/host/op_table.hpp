#pragma once

// The parts from which `op_loops` is put together.

#include "engine/host/loops.hpp"

namespace hetra::engine::host {

/// A loop for every op and type, from its scalar body or from SLEEF.
const OpLoops& general_loops();

/// Each replaces some general loops by faster ones. Call `apply_isa_setting` first.
void use_math_loops(OpLoops& loops);
void use_integer_loops(OpLoops& loops);

}  // namespace hetra::engine::host
