// The element-wise kernel.

#include "base/arithmetic.hpp"
#include "base/text.hpp"
#include "engine/codegen/emitter.hpp"
#include "engine/codegen/parameters.hpp"
#include "engine/codegen/primitives.hpp"
#include "engine/codegen/rows.hpp"
#include "engine/codegen/tiles.hpp"

namespace hetra::engine::codegen {
namespace {

// All loads come before any store: the compiler could not move them there itself, since an output
// may be an input. A row is shared among `units` work-items, whose packs interleave.
constexpr std::string_view kKernel = R"(
#define WIDTH ${width}
#define DEPTH ${depth}
${offsets}
${locate}
${inputs}
UNROLL for (int u = 0; u < DEPTH; ++u) {
  idx column = (unit + u * units) * WIDTH;
  if (u > 0 && column >= columns) column = unit * WIDTH;
  ${loads}
}
UNROLL for (int u = 0; u < DEPTH; ++u) {
  const idx column = (unit + u * units) * WIDTH;
  if (u > 0 && column >= columns) break;
  ${outputs}
  UNROLL for (int v = 0; v < WIDTH; ++v) {
    ${computations}
  }
  ${stores}
}
)";

constexpr std::string_view kLocateInLine = R"(
const idx unit = (idx)GROUP_ID * GROUP_SIZE + (idx)LOCAL_ID;
if (unit >= units) return;
)";

constexpr std::string_view kLocateInRows = R"(
idx rest = (idx)GROUP_ID * GROUP_SIZE + (idx)LOCAL_ID;
if (rest >= items) return;
TAKE(unit, rest, units);
)";

// A group takes 32 rows by 8 units, and each run of 32 work-items 8 rows by 4. Both an operand that
// runs along the rows and one that runs across them are then read in whole sectors.
constexpr std::int64_t kBlockRows = 32;
constexpr std::int64_t kBlockUnits = 8;
constexpr std::string_view kLocateInBlocks = R"(
idx rest = (idx)GROUP_ID;
TAKE(block_column, rest, blocks_across);
TAKE(block_row, rest, blocks_down);
const idx id = (idx)LOCAL_ID;
const idx units = 8;
const idx unit = block_column * units * DEPTH + (id & 3) + (id >> 3 & 4);
const idx line = block_row * 32 + (id >> 2 & 7) + (id >> 3 & 24);
if (unit * WIDTH >= columns || line >= lines) return;
)";

/// Enough to keep 16 bytes of float32 in flight per work-item when they cannot be packed.
constexpr std::int64_t kUnpackedDepth = 4;
constexpr std::int64_t kMaxWidth = 16;

}  // namespace

void map(const Queue& queue, const expr::Graph& graph, const plan::MapPlan& plan) {
  if (plan.by_rows) return map_rows(queue, graph, plan.space);
  const plan::Space& space = plan.space;
  const std::size_t last = space.rank() - 1;
  const bool is_long = graph.nodes().size() > kLongGraph;
  const Variant variant(queue.device(), graph, space, graph.nodes().back().slot,
                        is_long ? 1 : kMaxWidth);
  const std::int64_t depth = variant.width == 1 && !is_long ? kUnpackedDepth : 1;
  const std::int64_t columns = space.extents()[last];
  const std::int64_t units = ceil_div(columns, variant.width * depth);
  const std::int64_t rows = element_count(std::span(space.extents()).first(last));

  const std::int64_t lines = last > 0 ? space.extents()[last - 1] : 1;
  const bool blocked =
      plan.transposed && lines >= kBlockRows / 2 && variant.group_size == kBlockRows * kBlockUnits;
  if (blocked && depth == kUnpackedDepth && try_map_tiles(queue, graph, space, variant)) return;
  const std::int64_t blocks_across = ceil_div(units, kBlockUnits);
  const std::int64_t blocks_down = ceil_div(lines, kBlockRows);
  const std::int64_t groups = blocked ? rows / lines * blocks_down * blocks_across
                                      : ceil_div(rows * units, variant.group_size);
  const std::size_t outer_rank = blocked ? last - 1 : last;

  const auto list = [&](Parameters& parameters) {
    parameters.operands(graph, space, variant);
    parameters.index({"columns"}, columns);
    if (blocked) {
      parameters.index({"lines"}, lines);
      parameters.divisor({"blocks_across"}, blocks_across);
      parameters.divisor({"blocks_down"}, blocks_down);
    } else if (last == 0) {
      parameters.index({"units"}, units);
    } else {
      parameters.divisor({"units"}, units);
      parameters.index({"items"}, rows * units);
    }
    for (std::size_t axis = 1; axis < outer_rank; ++axis) {
      parameters.divisor({"extent", axis}, space.extents()[axis]);
    }
  };
  const auto write = [&](Source& source) {
    const Emitter emit(source, graph, variant);
    const std::string locate = blocked ? cat(kLocateInBlocks, emit.step("row", last - 1, "line"))
                                       : cat(last == 0 ? kLocateInLine : kLocateInRows);
    return substitute(kKernel, {{"width", cat(variant.width)},
                                {"depth", cat(depth)},
                                {"offsets", emit.declare_offsets("row")},
                                {"locate", locate + emit.advance("row", 0, outer_rank)},
                                {"inputs", emit.declare_inputs()},
                                {"loads", emit.loads()},
                                {"outputs", emit.declare_outputs()},
                                {"computations", emit.computations()},
                                {"stores", emit.stores()}});
  };
  launch(queue, variant.key(KernelKind::map, graph, {blocked}), variant, groups, list, write);
}

}  // namespace hetra::engine::codegen
