// Launches kernels/tiles.cl, the element-wise kernel that transposes inputs in local memory.

#include "engine/codegen/tiles.hpp"

#include <cstdlib>

#include "base/arithmetic.hpp"
#include "engine/codegen/emitter.hpp"
#include "engine/codegen/launch.hpp"

namespace hetra::engine::codegen {
namespace {

using expr::Node;

constexpr std::int64_t kSide = 32;
constexpr std::int64_t kGroupSize = 256;
/// Room for one tile of the widest type, and about half of what OpenCL promises.
constexpr std::int64_t kMostLocalBytes = 17 << 10;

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
  const std::int64_t rows = space.extents()[last - 1];
  const auto list = [&](Parameters& parameters) {
    parameters.operands(graph, space, variant);
    parameters.index({"columns"}, columns);
    parameters.index({"rows"}, rows);
    parameters.divisor({"tiles_across"}, ceil_div(columns, kSide));
    parameters.divisor({"tiles_down"}, ceil_div(rows, kSide));
    parameters.extents(space, 0, last - 1);
  };
  const auto fill = [&](Source& source) -> Holes {
    const Emitter emit(source, graph, variant);
    std::vector<Holes> transposed;
    std::string load_transposed;
    std::string load_others;
    for (std::size_t i = 0; i < graph.nodes().size(); ++i) {
      const Node& node = graph.nodes()[i];
      (is_transposed(node) ? load_transposed : load_others) += emit.load(node);
      if (!is_transposed(node)) continue;
      transposed.push_back(
          {{"node", i}, {"type", source.type(node.type)}, {"input", Emitter::input_name(i)}});
    }
    return {{"side", kSide},
            {"transposed", transposed},
            {"zero_offsets", emit.zero_offsets()},
            {"advance", emit.advance(0, last - 1)},
            {"copy_offsets", emit.copy_offsets()},
            {"step_down_rows", emit.step(last - 1)},
            {"declare_inputs", emit.declare_inputs()},
            {"load_transposed", load_transposed},
            {"load_others", load_others},
            {"declare_outputs", emit.declare_outputs()},
            {"compute", emit.compute()},
            {"store", emit.store()}};
  };
  const std::int64_t matrices = element_count(std::span(space.extents()).first(last - 1));
  launch(queue, "tiles.cl", std::move(key), variant,
         matrices * ceil_div(rows, kSide) * ceil_div(columns, kSide), list, fill);
  return true;
}

}  // namespace hetra::engine::codegen
