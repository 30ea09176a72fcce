#pragma once

#include <algorithm>

#include "array/access.hpp"
#include "base/shape.hpp"
#include "base/text.hpp"
#include "engine/engine.hpp"
#include "engine/host_engine.hpp"
#include "expr/type_set.hpp"
#include "hetra/reductions.hpp"
#include "ops/linalg/matrices.hpp"
#include "runtime/queues/queue.hpp"

namespace hetra::linalg {

/// Runs solver routines on a stack of matrices. It makes the column-major arrays that they work in,
/// on the stack's own queue if that can solve, and otherwise on the host's.
class SolverBatch {
 public:
  /// An engine that has `routine` also has those that go with it, as `getrs` goes with `getrf`.
  SolverBatch(const Array& x, const char* function, engine::Routine routine)
      : function_(function),
        home_(x.queue()),
        kind_(x.usm_kind()),
        queue_(engine::can_solve(home_, routine) ? home_ : runtime::host_queue()),
        given_type_(x.dtype()),
        type(expr::computed_as(x.dtype())),
        rows(sides_of(x)[0]),
        columns(sides_of(x)[1]),
        batch_(batch_of(x)) {
    if (!is_inexact(type)) {
      fail(Errc::dtype, function, " takes floating-point types, not ", type,
           "; convert with astype");
    }
  }

  engine::SolverLimits limits() const { return engine::solver_limits(queue_, type); }
  bool is_on_host() const { return engine::uses_host_engine(queue_.device()); }
  /// Throws if the shorter side is more than `most`.
  void check_side(std::int64_t most) const {
    if (std::min(rows, columns) <= most) return;
    fail(Errc::value, function_, " of a ", rows, " by ", columns, " matrix of ", given_type_,
         " is too large: the 32-bit workspace of ", limits().library,
         " limits the shorter side to ", most,
         "; use an iterative method, or a library with 64-bit integers");
  }

  /// `x` in the type and on the queue that solve for it.
  Array prepared(const Array& x) const { return asarray(x, {type, queue_}); }

  /// A stack of arrays of this shape, each with its first axis fastest.
  Array make(const Dims& each, DType dtype) const {
    Dims shape = batch_;
    shape.append(each);
    Dims axes = natural_axes(shape.size());
    std::reverse(axes.begin() + batch_.size(), axes.end());
    return allocate(queue_, UsmKind::device, dtype, shape, axes);
  }
  Array make(const Dims& each) const { return make(each, type); }

  Array copy_of(const Array& x) const {
    Array copy = make({sides_of(x)[0], sides_of(x)[1]});
    transfer(copy, x);
    return copy;
  }

  /// For an array from `make`, of matrices or of vectors.
  engine::Stack stack(const Array& x) const {
    const auto each = std::span(x.shape()).subspan(batch_.size());
    return {address_of(x), static_cast<int>(each[0]),
            each.size() > 1 ? static_cast<int>(each[1]) : 1,
            element_count(each) * size_of(x.dtype())};
  }

  /// Starts `plan` with this batch's type and size, and gives the matrices' statuses. The arrays
  /// from `make` are fresh from this queue, and so need no claim.
  Array start(engine::SolvePlan plan) const {
    plan.type = type;
    plan.batch = element_count(batch_);
    if (plan.batch == 0 || rows == 0 || columns == 0) return make({0}, DType::int32);
    Array statuses = make({}, DType::int32);
    plan.statuses = reinterpret_cast<int*>(address_of(statuses));
    engine::engine_for(queue_).solve(queue_, plan);
    return statuses;
  }
  /// Waits for them, and gives whether every matrix had a solution.
  static bool are_solved(const Array& statuses) {
    if (statuses.size() == 0) return true;
    return (statuses.size() == 1 ? statuses : any(statuses)).item().real() == 0;
  }

  /// On the input's queue, and in its precision.
  Array result(const Array& x) const {
    const DType dtype = x.dtype() == DType::float32 ? real_type(given_type_) : x.dtype();
    return asarray(x, {dtype, home_, kind_});
  }

 private:
  const char* function_;
  Queue home_;
  UsmKind kind_;
  Queue queue_;
  DType given_type_;

 public:
  const DType type;
  const std::int64_t rows;
  const std::int64_t columns;

 private:
  Dims batch_;
};

}  // namespace hetra::linalg
