#pragma once

// The host's engine: precompiled SIMD loops over tiles, on the thread pool.

#include "engine/engine.hpp"

namespace hetra::engine::host {

Map map;
Reduce reduce;
ScatterReduce scatter_reduce;
Scan scan;
Sort sort;
Compact compact;
Product matmul;
Transform transform;

inline Limits limits(const Queue& queue) {
  return {.nodes = 4000,
          .parameter_bytes = 16 << 10,
          .stores = 64,
          .reductions = 64,
          .row_length = 1 << 15,
          .keeps_order = true};
}

}  // namespace hetra::engine::host
