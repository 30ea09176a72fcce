#pragma once

// Whether a kernel's write could change what it has yet to read.

#include <optional>
#include <span>
#include <vector>

#include "fuse/kernel.hpp"

namespace hetra::fuse {

/// What a kernel reads, before its stores are added.
struct Reads {
  const expr::Graph& graph;
  const plan::Space& space;
  std::span<const Kernel::Binding> bindings;
  /// Whether any of its axes is unrolled.
  bool is_unrolled;
};

/// What to copy so that `write` changes nothing that the kernel has yet to read, or nothing if the
/// write is better staged.
std::optional<std::vector<Kernel::Snapshot>> snapshots_for(const Term& write, const Reads& reads);

/// Whether the write could change what the kernel of another box reads. This box starts at
/// `origin`.
bool clobbers_other_boxes(const Term& write, const Reads& reads, const Dims& origin);

}  // namespace hetra::fuse
