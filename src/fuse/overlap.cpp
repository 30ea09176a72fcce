#include "fuse/overlap.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace hetra::fuse {
namespace {

using expr::Action;
using expr::Node;

Dims unbroadcast(Dims extents, const Dims& strides) {
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    if (strides[axis] == 0) extents[axis] = 1;
  }
  return extents;
}

bool reads_target(const Reads& reads, const Node& node, const Term& write) {
  return node.has_stream() && reads.bindings[node.slot].buffer == write.target;
}

}  // namespace

std::optional<std::vector<Kernel::Snapshot>> snapshots_for(const Term& write, const Reads& reads) {
  const plan::Space& space = reads.space;
  std::vector<Kernel::Snapshot> snapshots;
  std::int64_t copied = 0;
  bool has_shifts = false;
  for (const Node& node : reads.graph.nodes()) {
    if (!reads_target(reads, node, write)) continue;
    if (node.action != Action::load || reads.is_unrolled) return std::nullopt;
    has_shifts |= node.shift != 0;
    plan::Stream read = space.streams()[node.slot];
    read.offset += node.shift;
    plan::Space both(space.extents());
    both.add({&unbound, write.offset, write.type}, write.strides);
    both.add(read, space.strides(node.slot));
    if (!plan::may_clobber(both, 0, 1)) continue;

    const Dims strides(space.strides(node.slot));
    snapshots.push_back({node.slot, unbroadcast(space.extents(), strides), strides, read.offset});
    copied += element_count(snapshots.back().shape);
  }
  const bool is_better = snapshots.empty() || (!has_shifts && 2 * copied <= write.size);
  return is_better ? std::optional(std::move(snapshots)) : std::nullopt;
}

bool clobbers_other_boxes(const Term& write, const Reads& reads, const Dims& origin) {
  const plan::Space& space = reads.space;
  const std::int64_t first =
      std::inner_product(origin.begin(), origin.end(), write.strides.begin(), write.offset);
  plan::Space whole(write.shape);
  whole.add({&unbound, write.offset, write.type}, write.strides);
  return std::ranges::any_of(reads.graph.nodes(), [&](const Node& node) {
    if (!reads_target(reads, node, write)) return false;
    const plan::Stream& read = space.streams()[node.slot];
    bool is_in_step = node.action == Action::load && !reads.is_unrolled &&
                      size_of(read.type) == size_of(write.type) &&
                      read.offset + node.shift == first;
    for (std::size_t axis = 0; axis < space.rank(); ++axis) {
      is_in_step &=
          space.extents()[axis] == 1 || space.stride(node.slot, axis) == write.strides[axis];
    }
    return !is_in_step || plan::may_clobber(whole, 0, 0);
  });
}

}  // namespace hetra::fuse
