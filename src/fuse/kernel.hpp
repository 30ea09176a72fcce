#pragma once

#include <cstddef>
#include <cstdint>
#include <variant>
#include <vector>

#include "fuse/term.hpp"
#include "plan/plans.hpp"

namespace hetra::fuse {

/// Stands for a stream's memory until the executor binds it. The planner only asks whether there is
/// any.
inline constinit std::byte unbound{};

/// One launch of an engine, complete but for its memory.
struct Kernel {
  /// A result that goes to a temporary first, and is then copied to its place. A write is staged if
  /// it would clobber what the kernel reads, and a reduction if it comes out in another order.
  struct Staging {
    Term* term;
    /// The temporary's, which leave no gaps.
    Dims strides;
  };

  /// What a stream reads, copied first, because the kernel's write would clobber it. That takes the
  /// place of staging where it is less to copy, as in `a -= a[0]`.
  struct Snapshot {
    std::size_t slot;
    /// The view of the stream's buffer, with an extent of one where it is broadcast. The copy is in
    /// C order.
    Dims shape;
    Dims strides;
    std::int64_t offset;
  };

  /// The memory behind a stream. One that only counts has neither.
  struct Binding {
    Buffer* buffer = nullptr;
    /// The term whose result the stream stores.
    Term* result = nullptr;
  };

  /// Reduces `value` into the result of `term`, from the element `offset` on.
  struct Reduction {
    expr::Value value;
    Term* term;
    std::int64_t offset;
  };

  expr::Graph graph;
  /// Its streams' addresses mean nothing until the executor sets them from `bindings`.
  std::variant<plan::MapPlan, plan::ReducePlan> plan;
  /// One for each stream.
  SmallVector<Binding, 8> bindings;
  /// The terms that it stores.
  Terms results;
  std::vector<Staging> stagings;
  std::vector<Snapshot> snapshots;
  /// Empty for a map, whose graph ends in stores instead.
  SmallVector<Reduction, 2> reductions;
  /// It computes one box of its results, and the next kernel computes another.
  bool is_continued = false;
};

}  // namespace hetra::fuse
