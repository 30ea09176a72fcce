#pragma once

// The engine of generated kernels.

#include "engine/engine.hpp"

namespace hetra::engine::codegen {

Map map;
Reduce reduce;
ScatterReduce scatter_reduce;
Scan scan;
Sort sort;
Compact compact;
Take take;
Product matmul;
Transform transform;
SolveSmall solve_small;

Limits limits(const Queue& queue);

}  // namespace hetra::engine::codegen
