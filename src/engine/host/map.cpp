// Element-wise work on the host.

#include <algorithm>

#include "base/shape.hpp"
#include "engine/engine.hpp"
#include "engine/host/evaluator.hpp"
#include "engine/host/tasks.hpp"

namespace hetra::engine::host {
namespace {

/// Without buffers, tiles serve only to share the work among threads.
constexpr std::int64_t kDirectTileBytes = 64 << 10;
/// A transposed input is read in pieces of this many bytes, from this many of its rows.
constexpr std::int64_t kBlockDepthBytes = 256;
constexpr std::int64_t kBlockWidth = 256;

/// Whether the data is too much for the cache, so that keeping the output there would only cost a
/// read of each line before its write. An output that is also an input has been read anyway.
bool should_stream(const Queue& queue, const expr::Graph& graph, const plan::Space& space) {
  if (element_count(space.extents()) < kDirectTileBytes) return false;
  const std::size_t output = graph.nodes().back().slot;
  std::uint64_t bytes = 0;
  for (std::size_t slot = 0; slot < space.streams().size(); ++slot) {
    const plan::Stream& stream = space.streams()[slot];
    if (!stream.has_memory()) continue;
    if (slot != output && stream.first() == space.streams()[output].first()) return false;
    std::int64_t touched = size_of(stream.type);
    for (std::size_t axis = 0; axis < space.rank(); ++axis) {
      if (space.stride(slot, axis) != 0) touched *= space.extents()[axis];
    }
    bytes += touched;
  }
  const std::uint64_t cache = queue.device().info().global_mem_cache_size;
  return cache != 0 && bytes > cache;
}

/// Whether the graph is one loop from memory straight to memory.
bool is_direct(const expr::Graph& graph, const plan::Space& space) {
  for (std::size_t slot = 0; slot < space.streams().size(); ++slot) {
    if (space.strides(slot).back() != 1 || !space.streams()[slot].has_memory()) return false;
  }
  return space.rank() == 1 && graph.nodes().size() <= space.streams().size() + 1;
}

}  // namespace

void map(const Queue& queue, const expr::Graph& graph, const plan::MapPlan& plan) {
  const std::int64_t widest = widest_element(graph);
  const std::int64_t cost = std::max<std::int64_t>(graph.cost(), 1);
  const bool streaming = should_stream(queue, graph, plan.space);
  const bool direct = !streaming && cost <= 2 && is_direct(graph, plan.space);
  const std::int64_t columns = plan.space.extents().back();
  const std::int64_t capacity =
      direct ? kDirectTileBytes / widest : tile_capacity(graph, widest, columns);
  const Tiling tiling =
      plan.transposed ? Tiling::blocks(plan.space, kBlockDepthBytes / widest, kBlockWidth)
                      : Tiling::runs(plan.space, std::max(capacity, plan.by_rows ? columns : 1));
  const Program program(graph, tiling, {}, streaming);
  for_ranges(queue, tiling.size(), tiling.capacity() * widest * cost,
             [&](std::int64_t begin, std::int64_t end) {
               Evaluator evaluator(program);
               for (std::int64_t tile = begin; tile < end; ++tile) evaluator.run(tile);
             });
}

}  // namespace hetra::engine::host
