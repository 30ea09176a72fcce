// Element-wise work on the host.

#include <algorithm>
#include <utility>

#include "base/shape.hpp"
#include "engine/host/direct_access.hpp"
#include "engine/host/evaluator.hpp"
#include "engine/host/generated_map.hpp"
#include "engine/host/jit/compiler.hpp"
#include "engine/host/primitives.hpp"
#include "engine/host/stencil_order.hpp"
#include "engine/host/tasks.hpp"

namespace hetra::engine::host {
namespace {

/// Without buffers, tiles and runs serve only to share the work among threads.
constexpr std::int64_t kCopyTileBytes = 64 << 10;
constexpr std::int64_t kDirectRun = 1024;
constexpr std::int64_t kLeastStreamed = 64 << 10;
constexpr std::int64_t kLeastForLongTiles = 64 << 10;
/// A transposed input is read in pieces of this many bytes, from this many of its rows.
constexpr std::int64_t kBlockDepthBytes = 256;
constexpr std::int64_t kBlockWidth = 256;
constexpr std::int64_t kLeastBlockBytes = 12 << 10;

/// Whether the data is too much for the cache, so that keeping the output there would only cost a
/// read of each line before its write. An output that is also an input has been read anyway.
bool should_stream(const Queue& queue, const expr::Graph& graph, const plan::Space& space) {
  if (element_count(space.extents()) < kLeastStreamed) return false;
  const std::size_t output = graph.nodes().back().slot;
  for (std::size_t slot = 0; slot < space.streams().size(); ++slot) {
    const plan::Stream& stream = space.streams()[slot];
    if (stream.has_memory() && slot != output &&
        stream.first() == space.streams()[output].first()) {
      return false;
    }
  }
  const std::uint64_t cache = queue.device().info().global_mem_cache_size;
  return cache != 0 && std::cmp_greater(touched_bytes(space), cache);
}

/// A shallow block, as of an image's channels, is wider for it.
Tiling transposing_blocks(const plan::Space& space, std::int64_t widest) {
  const std::int64_t depth = std::min(kBlockDepthBytes / widest, space.extents()[space.rank() - 2]);
  return Tiling::blocks(space, depth, std::max(kBlockWidth, kLeastBlockBytes / (depth * widest)));
}

/// Runs a graph that is one loop from memory straight to memory, which needs no tiles.
bool try_directly(const Queue& queue, const expr::Graph& graph, const plan::Space& space,
                  std::int64_t cost) {
  const auto nodes = graph.nodes();
  const expr::Node& store = nodes.back();
  if (space.rank() != 1 || store.action != expr::Action::store) return false;
  const expr::Node& work = nodes[store.inputs[0]];
  const Loop loop = loop_for(graph, work);
  // Any other node, such as a second store, would be left undone.
  const auto loads = std::ranges::count(nodes, expr::Action::load, &expr::Node::action);
  if (loop == nullptr || loads + 2 != std::ssize(nodes)) return false;

  // The inputs, and last the output.
  std::array<std::byte*, 4> starts{};
  std::array<std::int64_t, 4> sizes{};
  const auto locate = [&](std::size_t k, const expr::Node& node, expr::Action action) {
    if (node.action != action || space.stride(node.slot, 0) != 1) return false;
    sizes[k] = size_of(node.type);
    starts[k] = space.streams()[node.slot].first() + node.shift * sizes[k];
    return true;
  };
  for (std::size_t k = 0; k < work.arity; ++k) {
    if (!locate(k, nodes[work.inputs[k]], expr::Action::load)) return false;
  }
  if (!locate(3, store, expr::Action::store)) return false;

  const std::int64_t length = space.extents()[0];
  for_ranges(queue, ceil_div(length, kDirectRun), kDirectRun * cost,
             [&](std::int64_t begin, std::int64_t end) {
               const std::int64_t first = begin * kDirectRun;
               const auto at = [&](std::size_t k) { return starts[k] + first * sizes[k]; };
               loop(at(3), at(0), at(1), at(2), std::min(end * kDirectRun, length) - first);
             });
  return true;
}

}  // namespace

void map(const Queue& queue, const expr::Graph& graph, const plan::MapPlan& plan) {
  const std::int64_t widest = widest_element(graph);
  const std::int64_t cost = widest * std::max<std::int64_t>(graph.cost(), 1);
  const bool streaming = should_stream(queue, graph, plan.space);
  if (!streaming && try_directly(queue, graph, plan.space, cost)) return;
  if (try_generated_map(queue, graph, plan, cost, streaming)) return;

  const std::int64_t columns = plan.space.extents().back();
  const bool is_copy = !streaming && graph.nodes().size() == 2 && plan.space.rank() == 1 &&
                       plan.space.stride(0, 0) == 1 && plan.space.streams()[0].has_memory();
  // Generated loops leave room in the first-level cache, and gain from being called less often.
  const bool has_few_buffers =
      !plan.by_rows && cost > 2 * widest &&
      jit::compiler()->is_worth_asking(element_count(plan.space.extents()), kLeastForLongTiles);
  const std::int64_t capacity =
      is_copy ? kCopyTileBytes / widest
              : tile_capacity(graph, has_few_buffers ? 2 * kTileBytes : kTileBytes, columns);
  const Tiling tiling =
      plan.transposed ? transposing_blocks(plan.space, widest)
                      : Tiling::runs(plan.space, std::max(capacity, plan.by_rows ? columns : 1));
  const Program program(graph, tiling, {.streaming = streaming});
  const StencilOrder order(tiling);
  const auto run = [&](std::int64_t begin, std::int64_t end) {
    Evaluator evaluator(program);
    for (std::int64_t turn = begin; turn < end; ++turn) {
      evaluator.run(plan.in_order ? turn : order[turn]);
    }
  };
  if (plan.in_order) return run(0, tiling.size());
  for_ranges(queue, tiling.size(), tiling.capacity() * cost, run);
}

}  // namespace hetra::engine::host
