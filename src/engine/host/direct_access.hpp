#pragma once

// When a generated loop reads and writes the arrays themselves, with no buffer between.

#include <cstdint>

#include "expr/graph.hpp"
#include "plan/space.hpp"

namespace hetra::engine::host {

/// Whether a loop had better go row by row than take each tile as one run, with buffers for the
/// streams that are no such run. A short row is mostly a start and an end.
bool prefers_rows(const expr::Graph& graph, const plan::Space& space);

/// Whether a loop had better walk the rows of this load, position or store than take a gathered
/// tile.
bool suits_row_walk(const plan::Space& space, const expr::Node& node);

/// The bytes of all the streams' elements, with each broadcast one counted once.
std::int64_t touched_bytes(const plan::Space& space);

/// Whether the data is too much for a core's own caches.
bool needs_prefetching(const plan::Space& space);

/// Whether the graph's stores meet what `jit::Description::streaming` asks, and a loop
/// that takes so many `columns` at a time would gain from it.
bool can_stream_stores(const expr::Graph& graph, const plan::Space& space, std::int64_t columns);

/// For a stream's `jit::Operand`.
inline std::int64_t operand_size(const plan::Stream& stream) {
  return stream.has_memory() ? size_of(stream.type) : 1;
}
inline std::intptr_t operand_start(const plan::Stream& stream, std::int64_t offset) {
  return reinterpret_cast<std::intptr_t>(stream.base) + offset * operand_size(stream);
}

}  // namespace hetra::engine::host
