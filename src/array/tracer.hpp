#pragma once

// How a trace, of src/fuse, takes over the passes that array functions would run.

#include <cstddef>
#include <span>

#include "base/shape.hpp"
#include "expr/graph.hpp"
#include "expr/reducers.hpp"
#include "hetra/array.hpp"
#include "plan/space.hpp"

namespace hetra {

/// What is behind one slot of a pass.
struct Slot {
  /// Null for a count.
  const Array* array;
  /// Whether the stream stays at the array's first element, to gather from or scatter to.
  bool is_origin;
};

/// A pass that has been built and not yet run. The streams' addresses are not to be used.
struct Pass {
  const Queue& queue;
  const plan::Space& space;
  const expr::Graph& graph;
  std::span<const Slot> slots;
  expr::Value value;
};

struct AxisReduction {
  expr::Reducer reducer;
  AxisSet axes;
  Element divisor;
};

class Tracer {
 public:
  /// This thread's, while it traces.
  static inline constinit thread_local Tracer* active = nullptr;

  /// Memory that is allocated, and computed, only once something needs its address.
  virtual Memory placeholder(const Queue& queue, UsmKind kind, std::size_t bytes) = 0;
  /// Sees to it that `target` gets the pass's value, reduced unless `reduction` is null. Returns
  /// false to leave that to the caller.
  virtual bool take(const Pass& pass, const AxisReduction* reduction, const Array& target) = 0;
  /// Computes whatever has yet to read the memory of `target`.
  virtual void prepare_to_write(const Array& target) = 0;

 protected:
  ~Tracer() = default;
};

}  // namespace hetra
