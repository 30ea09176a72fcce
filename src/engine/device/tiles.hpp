#pragma once

#include "engine/device/variant.hpp"
#include "engine/engine.hpp"

namespace hetra::engine::device {

/// For a transposed plan that cannot be moved in packs. Returns false, having done nothing, if the
/// tiles would not fit local memory.
bool try_map_tiles(const Queue& queue, const expr::Graph& graph, const plan::Space& space,
                   const Variant& variant);

}  // namespace hetra::engine::device
