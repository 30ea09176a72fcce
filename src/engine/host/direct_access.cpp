#include "engine/host/direct_access.hpp"

#include <algorithm>
#include <cstdlib>
#include <functional>

#include "base/arithmetic.hpp"
#include "base/shape.hpp"
#include "engine/host/jit/compiler.hpp"
#include "engine/host/program.hpp"
#include "engine/host/scratch.hpp"

namespace hetra::engine::host {

bool prefers_rows(const expr::Graph& graph, const plan::Space& space) {
  constexpr std::int64_t kLongRow = 128;
  const std::int64_t columns = space.extents().back();
  if (space.rank() == 1 || columns >= kLongRow) return true;
  if (columns < jit::compiler()->shortest_row(widest_element(graph))) return false;
  for (std::size_t slot = 0; slot < space.streams().size(); ++slot) {
    const auto strides = space.strides(slot);
    const bool is_run = strides.back() == 1 && strides[space.rank() - 2] == columns;
    const bool is_gathered_once =
        std::ranges::all_of(strides.first(space.rank() - 1), std::logical_not());
    if (!is_run && !is_gathered_once) return true;
  }
  return false;
}

bool suits_row_walk(const plan::Space& space, const expr::Node& node) {
  if (node.action == expr::Action::position) return true;
  const auto strides = space.strides(node.slot);
  // What is transposed is gathered in blocks, and what all rows share is gathered only once.
  const bool is_crossed = jit::classify(strides.back()) == jit::kAnyStride && space.rank() > 1 &&
                          space.extents()[space.rank() - 2] > 1 &&
                          std::abs(strides[space.rank() - 2]) < std::abs(strides.back());
  return !is_crossed && jit::Compiler::can_access(node, strides.back());
}

std::int64_t touched_bytes(const plan::Space& space) {
  std::int64_t bytes = 0;
  for (std::size_t slot = 0; slot < space.streams().size(); ++slot) {
    const plan::Stream& stream = space.streams()[slot];
    std::int64_t touched = stream.has_memory() ? size_of(stream.type) : 0;
    for (std::size_t axis = 0; axis < space.rank(); ++axis) {
      if (space.stride(slot, axis) != 0) touched *= space.extents()[axis];
    }
    bytes += touched;
  }
  return bytes;
}

bool needs_prefetching(const plan::Space& space) {
  constexpr std::int64_t kLeastElements = 8 << 10;
  constexpr std::int64_t kLeastBytes = 1 << 20;
  return element_count(space.extents()) >= kLeastElements && touched_bytes(space) >= kLeastBytes;
}

bool can_stream_stores(const expr::Graph& graph, const plan::Space& space, std::int64_t columns) {
  constexpr std::int64_t kLeastRowBytes = 1024;
  const std::size_t lead = graph.nodes().back().slot;
  const plan::Stream& first = space.streams()[lead];
  const auto is_in_step = [&](const expr::Node& node) {
    if (node.action != expr::Action::store) return true;
    const plan::Stream& stream = space.streams()[node.slot];
    return size_of(stream.type) == size_of(first.type) &&
           std::ranges::equal(space.strides(node.slot), space.strides(lead)) &&
           (operand_start(stream, stream.offset) - operand_start(first, first.offset)) %
                   std::int64_t{sizeof(CacheLine)} ==
               0;
  };
  return space.strides(lead).back() == 1 && is_aligned(first.first(), size_of(first.type)) &&
         columns * size_of(first.type) >= kLeastRowBytes &&
         std::ranges::all_of(graph.nodes(), is_in_step);
}

}  // namespace hetra::engine::host
