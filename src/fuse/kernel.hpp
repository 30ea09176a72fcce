#pragma once

#include <cstddef>
#include <cstdint>
#include <variant>
#include <vector>

#include "fuse/term.hpp"
#include "plan/plans.hpp"

namespace hetra::fuse {

/// The memory behind one stream of a kernel. A stream that only counts has neither.
///
/// The kernel's results keep both alive, through their sources, until it is launched.
struct Buffer {
  /// Memory that exists already.
  runtime::Block* block = nullptr;
  /// A term that gets its memory when this kernel, or an earlier one, is launched.
  const Term* term = nullptr;
};

/// One launch of an engine, complete but for its memory.
struct Kernel {
  /// A term that the kernel stores.
  struct Result {
    TermPointer term;
    Layout layout;
    /// The array to write to, or null for new memory.
    const Array* target = nullptr;
  };

  /// Reduces `value` into `results[result]`, from the element `offset` on.
  struct Reduction {
    expr::Value value;
    std::size_t result;
    std::int64_t offset;
  };

  expr::Graph graph;
  /// Its streams' addresses mean nothing until `execute` sets them from `buffers`.
  std::variant<plan::MapPlan, plan::ReducePlan> plan;
  /// One for each stream.
  SmallVector<Buffer, 8> buffers;
  std::vector<Result> results;
  /// Empty for a map, whose graph ends in stores instead.
  SmallVector<Reduction, 4> reductions;
};

}  // namespace hetra::fuse
