#pragma once

// The hook by which src/fuse records the passes of array functions, which would otherwise run at
// once.

#include <cstddef>
#include <span>

#include "base/shape.hpp"
#include "expr/graph.hpp"
#include "expr/reducers.hpp"
#include "hetra/array.hpp"
#include "plan/space.hpp"

namespace hetra {

/// What one stream of a pass reads.
struct Slot {
  /// Null if the stream only counts, as for `arange`.
  const Array* array;
  /// Whether the stream stays at the array's first element, to gather from or scatter to.
  bool is_origin;
};

/// A loop over `space` that computes `value` for each element, built and not yet run. The streams'
/// addresses mean nothing, since a traced array may have no memory yet.
struct Pass {
  const Queue& queue;
  const plan::Space& space;
  const expr::Graph& graph;
  std::span<const Slot> slots;
  expr::Value value;
};

/// How the values of a pass are reduced.
struct AxisReduction {
  expr::Reducer reducer;
  AxisSet axes;
  /// For the reducer's `finish`, such as the number of elements for a mean.
  Element divisor;
};

/// Records the passes of one thread. fuse/record.cpp implements it.
class Tracer {
 public:
  /// This thread's tracer, or null if it is not tracing.
  static inline constinit thread_local Tracer* active = nullptr;

  /// Memory that is allocated, and computed, only once something needs its address.
  virtual Memory placeholder(const Queue& queue, UsmKind kind, std::size_t bytes) = 0;
  /// Offers the tracer a pass whose value goes to `target`, reduced first unless `reduction` is
  /// null. Returns true if the tracer has recorded or run it, and false if the caller must run it.
  virtual bool take(const Pass& pass, const AxisReduction* reduction, const Array& target) = 0;
  /// Runs the recorded passes that read the memory of `target`, before it changes. For example,
  /// after `y = x + 1`, the write `x[0] = 5` first computes `y`.
  virtual void prepare_to_write(const Array& target) = 0;

 protected:
  ~Tracer() = default;
};

}  // namespace hetra
