#pragma once

#include <cstdint>

#include "expr/graph.hpp"
#include "hetra/queue.hpp"
#include "plan/plans.hpp"

namespace hetra::engine::host {

/// Runs a graph as one generated loop from memory straight to memory. Returns false, having done
/// nothing, if there is no such loop. `tile_cost` is that of an element in the tile loops, as
/// `for_ranges` counts.
bool try_generated_map(const Queue& queue, const expr::Graph& graph, const plan::MapPlan& plan,
                       std::int64_t tile_cost, bool streaming);

}  // namespace hetra::engine::host
