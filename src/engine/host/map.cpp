#include "base/shape.hpp"
#include "engine/engine.hpp"
#include "engine/host/evaluator.hpp"
#include "engine/host/tasks.hpp"
#include "base/settings.hpp"

namespace hetra::engine::host {
namespace {

const std::int64_t kTileBytes = number_setting("T_TILE", 0).value_or(2048);
/// A transposed input is read in pieces of this many bytes, from this many rows.
const std::int64_t kBlockDepthBytes = number_setting("T_DEPTH", 0).value_or(256);
const std::int64_t kBlockWidth = number_setting("T_WIDTH", 0).value_or(256);
const std::int64_t kStream = number_setting("T_STREAM", 0).value_or(100);

/// Whether the data is too much for the cache, so that keeping the output there would only cost a
/// read of each line before its write. An output that is also an input has been read anyway.
bool should_stream(const Queue& queue, const expr::Graph& graph, const plan::Space& space) {
  const std::size_t output = graph.nodes().back().slot;
  std::int64_t bytes = 0;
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
  const auto cache = static_cast<std::int64_t>(queue.device().info().global_mem_cache_size);
  return cache != 0 && bytes > cache * kStream / 100;
}

}  // namespace

void map(const Queue& queue, const expr::Graph& graph, const plan::MapPlan& plan) {
  const std::int64_t widest = widest_element(graph);
  const Tiling tiling = plan.transposed
                            ? Tiling::blocks(plan.space, kBlockDepthBytes / widest, kBlockWidth)
                            : Tiling::runs(plan.space, kTileBytes / widest);
  const bool streaming = tiling.size() > 64 && should_stream(queue, graph, plan.space);
  for_ranges(tiling.size(), tiling.capacity() * widest * relative_cost(graph),
             [&](std::int64_t begin, std::int64_t end) {
               Evaluator evaluator(graph, tiling, streaming);
               for (std::int64_t tile = begin; tile < end; ++tile) evaluator.run(tile);
             });
}

}  // namespace hetra::engine::host
