// Launches the element-wise kernel, kernels/map.cl.

#include "base/arithmetic.hpp"
#include "engine/codegen/emitter.hpp"
#include "engine/codegen/launch.hpp"
#include "engine/codegen/primitives.hpp"
#include "engine/codegen/rows.hpp"
#include "engine/codegen/tiles.hpp"

namespace hetra::engine::codegen {
namespace {

/// The shape of a work-group that takes a block, as map.cl lays it out.
constexpr std::int64_t kBlockRows = 32;
constexpr std::int64_t kBlockItems = 8;
/// Enough to keep 16 bytes of float32 in flight per work-item when they cannot be packed.
constexpr std::int64_t kUnpackedDepth = 4;
constexpr std::int64_t kMaxWidth = 16;
/// A shorter row has too few work-items for their accesses to fill sectors. If an input is
/// transposed, blocks do better from the second length on.
constexpr std::int64_t kLeastCoalesced = 32;
constexpr std::int64_t kLeastForBlocks = 8;

}  // namespace

void map(const Queue& queue, const expr::Graph& graph, const plan::MapPlan& plan) {
  if (plan.by_rows) return map_rows(queue, graph, plan.space);
  const plan::Space& space = plan.space;
  const std::size_t last = space.rank() - 1;
  // A CPU's compiler puts neighbouring work-items in one vector, which packs would spread apart.
  const bool takes_one = graph.nodes().size() > kLongGraph || graph.has_loops() ||
                         queue.device().info().has_aspect_host;
  const Variant variant(queue.device(), graph, space, graph.nodes().back().slot,
                        takes_one ? 1 : kMaxWidth);
  const std::int64_t depth = variant.width == 1 && !takes_one ? kUnpackedDepth : 1;
  const std::int64_t columns = space.extents()[last];
  const bool across_rows =
      depth > 1 && last > 0 && columns < (plan.transposed ? kLeastForBlocks : kLeastCoalesced);
  const std::int64_t items_per_row =
      across_rows ? columns : ceil_div(columns, variant.width * depth);
  const std::int64_t all_rows = element_count(std::span(space.extents()).first(last));

  // The rows of one matrix.
  const std::int64_t rows = last > 0 ? space.extents()[last - 1] : 1;
  const bool in_blocks = plan.transposed && !across_rows && rows >= kBlockRows / 2 &&
                         variant.group_size == kBlockRows * kBlockItems;
  if (in_blocks && depth == kUnpackedDepth && try_map_tiles(queue, graph, space, variant)) return;
  const std::int64_t blocks_across = ceil_div(items_per_row, kBlockItems);
  const std::int64_t blocks_down = ceil_div(rows, kBlockRows);
  const std::int64_t groups = in_blocks ? all_rows / rows * blocks_down * blocks_across
                                        : ceil_div(all_rows * items_per_row,
                                                   variant.group_size * (across_rows ? depth : 1));
  const std::size_t outer_rank = in_blocks ? last - 1 : last;

  const auto list = [&](Parameters& parameters) {
    parameters.operands(graph, space, variant);
    parameters.index({"columns"}, columns);
    if (in_blocks) {
      parameters.index({"rows"}, rows);
      parameters.divisor({"blocks_across"}, blocks_across);
      parameters.divisor({"blocks_down"}, blocks_down);
    } else if (last == 0) {
      parameters.index({"items_per_row"}, items_per_row);
    } else {
      parameters.divisor({"items_per_row"}, items_per_row);
      parameters.index({"items"}, all_rows * items_per_row);
    }
    parameters.extents(space, 0, outer_rank);
  };
  const auto fill = [&](Source& source) -> Holes {
    const Emitter emit(source, graph, variant);
    return {{"width", variant.width},
            {"depth", depth},
            {"in_blocks", in_blocks},
            {"across_rows", across_rows},
            {"is_one_row", last == 0},
            {"zero_offsets", emit.zero_offsets()},
            {"step_down_rows", in_blocks ? emit.step(last - 1) : ""},
            {"advance", emit.advance(0, outer_rank)},
            {"declare_inputs", emit.declare_inputs()},
            {"load", emit.load()},
            {"declare_outputs", emit.declare_outputs()},
            {"compute", emit.compute()},
            {"store", emit.store()}};
  };
  launch(queue, "map.cl", variant.key(KernelKind::map, graph, {in_blocks, across_rows}), variant,
         groups, list, fill);
}

}  // namespace hetra::engine::codegen
