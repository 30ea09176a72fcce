// The element-wise kernel that turns transposed inputs over in local memory.

#include "engine/codegen/tiles.hpp"

#include <cstdlib>

#include "base/arithmetic.hpp"
#include "base/text.hpp"
#include "engine/codegen/emitter.hpp"
#include "engine/codegen/parameters.hpp"

namespace hetra::engine::codegen {
namespace {

using expr::Node;

constexpr std::int64_t kSide = 32;
constexpr std::int64_t kGroupSize = 256;
/// Room for one tile of the widest type, and about half of what OpenCL promises.
constexpr std::int64_t kMostLocalBytes = 17 << 10;

// A group takes a square. Neighbouring work-items go down it for the transposed inputs, and across
// it for all else.
constexpr std::string_view kKernel = R"(
#define WIDTH 1
#define SIDE ${side}
#define DEPTH (SIDE * SIDE / GROUP_SIZE)
#define EACH_PACK UNROLL for (int u = 0; u < DEPTH; ++u)
#define SLOW (first_slow + u * (GROUP_SIZE / SIDE))
${tiles}
idx rest = (idx)GROUP_ID;
TAKE(tile_column, rest, tiles_across);
TAKE(tile_row, rest, tiles_down);
const idx fast = (idx)LOCAL_ID % SIDE, first_slow = (idx)LOCAL_ID / SIDE;
${locate}
${inputs}
EACH_PACK {
  const idx line = min(tile_row * SIDE + fast, lines - 1);
  const idx column = min(tile_column * SIDE + SLOW, columns - 1);
  ${find_row}
  ${transposed_loads}
}
EACH_PACK {
  const idx line = min(tile_row * SIDE + SLOW, lines - 1);
  const idx column = min(tile_column * SIDE + fast, columns - 1);
  ${find_row}
  ${other_loads}
}
EACH_PACK { ${posts} }
BARRIER();
EACH_PACK {
  const idx line = tile_row * SIDE + SLOW, column = tile_column * SIDE + fast;
  if (line >= lines || column >= columns) break;
  const int v = 0;
  ${find_row}
  ${fetches}
  ${outputs}
  ${computations}
  ${stores}
}
)";

}  // namespace

bool try_map_tiles(const Queue& queue, const expr::Graph& graph, const plan::Space& space,
                   const Variant& variant) {
  const std::size_t last = space.rank() - 1;
  const auto is_transposed = [&](const Node& node) {
    if (node.action != expr::Action::load) return false;
    const std::int64_t down = std::abs(space.stride(node.slot, last - 1));
    return down != 0 && down < std::abs(space.stride(node.slot, last));
  };
  auto key = variant.key(KernelKind::tiles, graph, {});
  std::int64_t local_bytes = 0;
  for (std::size_t i = 0; i < graph.nodes().size(); ++i) {
    if (!is_transposed(graph.nodes()[i])) continue;
    key.push_back(i);
    local_bytes += kSide * (kSide + 1) * size_of(graph.nodes()[i].type);
  }
  if (local_bytes > kMostLocalBytes || variant.group_size != kGroupSize) return false;

  const std::int64_t columns = space.extents()[last];
  const std::int64_t lines = space.extents()[last - 1];
  const auto list = [&](Parameters& parameters) {
    parameters.operands(graph, space, variant);
    parameters.index({"columns"}, columns);
    parameters.index({"lines"}, lines);
    parameters.divisor({"tiles_across"}, ceil_div(columns, kSide));
    parameters.divisor({"tiles_down"}, ceil_div(lines, kSide));
    for (std::size_t axis = 1; axis + 1 < last; ++axis) {
      parameters.divisor({"extent", axis}, space.extents()[axis]);
    }
  };
  const auto write = [&](Source& source) {
    const Emitter emit(source, graph, variant);
    std::string tiles;
    std::string transposed_loads;
    std::string other_loads;
    std::string posts;
    std::string fetches;
    for (std::size_t i = 0; i < graph.nodes().size(); ++i) {
      const Node& node = graph.nodes()[i];
      (is_transposed(node) ? transposed_loads : other_loads) += emit.load(node);
      if (!is_transposed(node)) continue;
      append(tiles, "LOCAL ", source.type(node.type), " tile", i, "[SIDE][SIDE + 1];\n");
      append(posts, "tile", i, "[SLOW][fast] = in", i, "[u].at[0];\n");
      append(fetches, "in", i, "[u].at[0] = tile", i, "[fast][SLOW];\n");
    }
    return substitute(
        kKernel,
        {{"side", cat(kSide)},
         {"tiles", tiles},
         {"locate", emit.declare_offsets("base") + emit.advance("base", 0, last - 1)},
         {"inputs", emit.declare_inputs()},
         {"find_row", emit.declare_offsets("row", "base") + emit.step("row", last - 1, "line")},
         {"transposed_loads", transposed_loads},
         {"other_loads", other_loads},
         {"posts", posts},
         {"fetches", fetches},
         {"outputs", emit.declare_outputs()},
         {"computations", emit.computations()},
         {"stores", emit.stores()}});
  };
  const std::int64_t matrices = element_count(std::span(space.extents()).first(last - 1));
  launch(queue, std::move(key), variant,
         matrices * ceil_div(lines, kSide) * ceil_div(columns, kSide), list, write);
  return true;
}

}  // namespace hetra::engine::codegen
