#pragma once

// The host's engine: precompiled and generated SIMD loops over tiles, on the thread pool.

#include "engine/engine.hpp"

namespace hetra::engine::host {

Map map;
Reduce reduce;
ScatterReduce scatter_reduce;
Scan scan;
Sort sort;
Compact compact;
Take take;
Product matmul;
SolveSmall solve_small;
Transform transform;

Limits limits(const Queue& queue);

}  // namespace hetra::engine::host
