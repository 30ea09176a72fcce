#pragma once

#include <algorithm>

#include "array/access.hpp"
#include "array/matrices.hpp"
#include "base/blocking.hpp"
#include "base/shape.hpp"
#include "base/text.hpp"
#include "engine/solver.hpp"
#include "expr/type_set.hpp"
#include "hetra/indexing.hpp"
#include "hetra/reductions.hpp"
#include "runtime/queue.hpp"
#include "runtime/span.hpp"

namespace hetra::linalg {

/// Stacks of column-major matrices on the device that solves for an array: its own if that is the
/// host or of CUDA, and otherwise the host.
class Workshop {
 public:
  Workshop(const Array& x, const char* function, bool on_host = false)
      : function_(function),
        home_(x.queue()),
        kind_(x.usm_kind()),
        on_cuda_(!on_host && home_.context().backend() == Backend::cuda),
        queue_(on_cuda_ || home_.context().backend() == Backend::host ? home_
                                                                      : runtime::host_queue()),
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

  engine::SolverLimits limits() const {
    return on_cuda_ ? engine::device::solver_limits() : engine::host::solver_limits(type);
  }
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

  /// Calls `work(solver, index, status)` for each matrix, and returns whether all had a solution.
  /// The arrays from `make` are fresh from this queue, and so need no claim.
  template <class Work>
  [[nodiscard]] bool try_each(const Work& work) const {
    const std::int64_t count = element_count(batch_);
    if (count == 0 || rows == 0 || columns == 0) return true;
    const Array statuses = make({}, DType::int32);
    {
      const BlockingScope blocking;
      const runtime::Span span(Activity::kernel, queue_.impl(), "decomposition");
      const auto solver =
          on_cuda_ ? engine::device::make_solver(queue_, type) : engine::host::make_solver(type);
      for (std::int64_t i = 0; i < count; ++i) {
        work(*solver, i, reinterpret_cast<int*>(address_of(statuses)) + i);
      }
    }
    if (any(statuses).item().real() == 0) return true;
    if (const Scalar least = min(statuses).item(); least.real() < 0) {
      fail(Errc::driver, limits().library, " refused ", function_, " of a ", rows, " by ", columns,
           " matrix, with status ", least);
    }
    return false;
  }
  /// Likewise, and throws `failure` unless all had.
  template <class Work>
  void for_each(const char* failure, const Work& work) const {
    if (!try_each(work)) fail(Errc::linear_algebra, function_, " failed: ", failure);
  }

  /// Where item `index` of a stack from `make` starts.
  template <class T = std::byte>
  T* at(const Array& stack, std::int64_t index) const {
    const std::int64_t each = element_count(std::span(stack.shape()).subspan(batch_.size()));
    return reinterpret_cast<T*>(address_of(stack) + index * each * size_of(stack.dtype()));
  }
  engine::Matrix matrix(const Array& stack, std::int64_t index) const {
    return {at(stack, index), static_cast<int>(sides_of(stack)[0]),
            static_cast<int>(sides_of(stack)[1])};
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
  bool on_cuda_;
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
