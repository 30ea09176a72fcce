#pragma once

#include "engine/codegen/primitives.hpp"
#include "engine/codegen/variant.hpp"

namespace hetra::engine::codegen {

/// For a transposed plan that cannot be moved in packs. Returns false, having done nothing, if the
/// tiles would not fit local memory.
bool try_map_tiles(const Queue& queue, const expr::Graph& graph, const plan::Space& space,
                   const Variant& variant);

}  // namespace hetra::engine::codegen
