#include "engine/host/generated_map.hpp"

#include <algorithm>

#include "base/shape.hpp"
#include "engine/host/direct_access.hpp"
#include "engine/host/jit/compiler.hpp"
#include "engine/host/loops.hpp"
#include "engine/host/program.hpp"
#include "engine/host/stencil_order.hpp"
#include "engine/host/tasks.hpp"

namespace hetra::engine::host {
namespace {

/// Without buffers, tiles serve only to share the work among threads.
constexpr std::int64_t kCostOfTile = 64 << 10;
constexpr std::int64_t kTileGrain = 1024;

bool is_transfer(const expr::Node& node) {
  return node.action == expr::Action::load || node.action == expr::Action::store;
}

std::shared_ptr<const jit::Loop> loop_for_whole(const expr::Graph& graph, const plan::MapPlan& plan,
                                                bool streaming) {
  const plan::Space& space = plan.space;
  const std::int64_t elements = element_count(space.extents());
  jit::Compiler& compiler = *jit::compiler();
  const auto can_generate = [&](const expr::Node& node) {
    return is_transfer(node) ? suits_row_walk(space, node) : compiler.can_compute(graph, node);
  };
  const bool is_copy = graph.nodes().size() == 2;
  if (!compiler.is_worth_asking(elements, 1) || plan.transposed || plan.in_order || is_copy ||
      !prefers_rows(graph, space) || !std::ranges::all_of(graph.nodes(), can_generate)) {
    return nullptr;
  }
  const bool prefetches = needs_prefetching(space);
  SmallVector<jit::Access, 16> accesses;
  for (std::size_t slot = 0; slot < space.streams().size(); ++slot) {
    accesses.emplace_back(jit::classify(space.strides(slot).back()), prefetches);
  }
  return compiler.find({graph.nodes(), accesses, streaming}, elements);
}

/// An operation on registers takes about a twelfth of the time of a tile loop, and a load or a
/// store twice that. Memory keeps any loop from being faster than one tile loop.
std::int64_t cost_of_element(const expr::Graph& graph, std::int64_t tile_cost) {
  std::int64_t moved = 0;
  for (const expr::Node& node : graph.nodes()) moved += is_transfer(node) ? size_of(node.type) : 0;
  return std::max(ceil_div(2 * moved + tile_cost, 12), widest_element(graph));
}

}  // namespace

bool try_generated_map(const Queue& queue, const expr::Graph& graph, const plan::MapPlan& plan,
                       std::int64_t tile_cost, bool streaming) {
  const plan::Space& space = plan.space;
  if (streaming && !can_stream_stores(graph, space, space.extents().back())) {
    if (space.rank() == 1) return false;  // A tile's buffers can be streamed.
    streaming = false;
  }
  const std::shared_ptr<const jit::Loop> loop = loop_for_whole(graph, plan, streaming);
  if (loop == nullptr) return false;

  const std::int64_t cost = cost_of_element(graph, tile_cost);
  const Tiling tiling = Tiling::runs(space, round_up(ceil_div(kCostOfTile, cost), kTileGrain));
  const StencilOrder order(tiling);
  const auto run = [&](std::int64_t begin, std::int64_t end) {
    Tile tile;
    SmallVector<jit::Operand, 32> operands(space.streams().size());
    for (std::int64_t turn = begin; turn < end; ++turn) {
      tiling.locate(order[turn], tile);
      for (std::size_t slot = 0; slot < operands.size(); ++slot) {
        const plan::Stream& stream = space.streams()[slot];
        operands[slot] = {operand_start(stream, tile.offsets[slot]),
                          space.strides(slot).last(tile.extents.size()).data(),
                          operand_size(stream)};
      }
      loop->run(operands, tile.extents, graph.constants().data());
    }
    if (streaming) move_loops().fence();
  };
  for_ranges(queue, tiling.size(), tiling.capacity() * cost, run);
  return true;
}

}  // namespace hetra::engine::host
