#pragma once

#include <optional>

#include "array/access.hpp"
#include "array/tracing.hpp"
#include "base/immovable.hpp"
#include "base/shape.hpp"
#include "expr/graph.hpp"
#include "expr/reducers.hpp"
#include "fuse/pass.hpp"
#include "plan/plans.hpp"

namespace hetra {

/// One pass over a shape: the step from arrays to a graph, a plan and an engine. Every array
/// function builds one, and ends it with `write` or `reduce`. The arrays that it reads must outlive
/// it. Ending it most often only adds it to the queue's pending work.
class Computation : Immovable {
 public:
  Computation(const Queue& queue, const Dims& shape) : queue_(queue), space_(shape) {}

  expr::Graph& graph() { return graph_; }

  /// The elements of `x`, broadcast to the shape.
  expr::Value read(const Array& x);
  /// An array's elements, or a scalar, converted to `type`.
  expr::Value read(const Operand& operand, DType type);
  /// For each element, `start` plus its indices times `steps`.
  expr::Value count(std::int64_t start, const Dims& steps);

  /// The elements of `x` at `offset` elements from its first. An offset is held within `x`, which
  /// has elements and does not overlap what `write` will be given.
  expr::Value gather(const Array& x, expr::Value offset);
  /// Likewise, for offsets that are within `x` already.
  expr::Value gather_within(const Array& x, expr::Value offset);
  /// How many elements of `sorted`, a vector without gaps, compare with `value` as in
  /// `Graph::search`.
  expr::Value search(const Array& sorted, Op op, expr::Value value);
  /// All of `x`, which has no gaps, for a user's function to index.
  expr::Argument table(const Array& x);

  /// The axes, from the slowest, in the order that best suits the arrays read so far.
  Dims memory_order() const { return space_.memory_order(); }

  /// A new array for the pass to fill, as from `hetra::allocate`.
  Array allocate(UsmKind kind, DType type, const Dims& shape, const Dims& axes) const {
    return hetra::allocate(queue_, kind, type, shape, axes, is_deferred());
  }

  /// Stores `value`, converted, in `target`, which has the shape and may overlap what was read.
  void write(const Array& target, expr::Value value);
  /// Likewise for the outputs of a user's function, which start at `first`, in one pass. If that
  /// `may_defer`, several targets must all be new.
  void write_outputs(std::span<const Array> targets, expr::Value first, bool may_defer);

  /// Stores `value`, converted, at `offset` elements from the first of `target`, unless that is
  /// `kNowhere`. What is read from `target` may be from before or after any of the writes. Of
  /// several values for one element any may win, or with `in_order` the last, if the engine
  /// `keeps_order`.
  void scatter(const Array& target, expr::Value offset, expr::Value value, bool in_order = false);

  /// Merges `value`, converted, by `op` into the element at `offset` from the first of `target`,
  /// which nothing that was read overlaps. Its type is one that `op` has a body for.
  void scatter_reduce(Op op, const Array& target, expr::Value offset, expr::Value value);

  /// `x`, which has the shape, rolled along each axis by less than its extent. Nothing unless that
  /// can be deferred. Only the host's engine gains from it.
  std::optional<Array> deferred_roll(const Array& x, const Dims& shifts);

  /// A new array of `value`, in C order.
  Array collect(expr::Value value, UsmKind kind);

  /// Reduces the last value that was built over `axes`, none of which is empty. The result has
  /// those axes with length one. `divisor` is for the reducer's last step.
  Array reduce(expr::Reducer reducer, AxisSet axes, UsmKind kind, const Scalar& divisor);

 private:
  /// What one stream reads.
  struct Slot {
    /// Null if the stream only counts.
    const Array* array;
    /// Whether the stream stays at the array's first element, to gather from or scatter to.
    bool is_origin;
  };

  std::size_t add_stream(const Array& x);
  std::size_t add_origin(const Array& x);
  void add_slot(const Array& x, bool is_origin);
  /// Whether the pass is to be held back, going by what it has read.
  bool is_deferred() const;
  /// Whether the queue has taken the pass as pending work.
  bool is_recorded(expr::Value value, const fuse::AxisReduction* reduction, const Array& target,
                   std::span<const std::int64_t> shifts = {});
  /// Issues the pending work on the pass's arrays, and gives the streams their addresses.
  void settle();
  /// Runs the pass. Each value has the type of its target.
  void write_now(std::span<const Array> targets, std::span<const expr::Value> values);
  void run_map(const plan::MapPlan& plan);

  const Queue& queue_;
  plan::Space space_;
  expr::Graph graph_;
  SmallVector<Slot, 4> slots_;
  SmallVector<runtime::Block*, 8> blocks_;
  /// Whether the streams have their addresses already, and whether any has work pending.
  bool is_settled_ = true;
  bool has_pending_ = false;
  /// See `fuse::Pass::call`.
  std::int64_t call_ = 0;
};

}  // namespace hetra
