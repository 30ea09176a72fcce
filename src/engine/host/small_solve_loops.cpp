// The routines of expr/bodies/matrices.inc on the host, with the stack shared among the threads.
// Their loops are too short to gain from wide vectors, so they are compiled for the baseline alone.

#include "engine/host/targets.hpp"

#include <atomic>
#include <utility>

#include "engine/host/bodies-inl.hpp"
#include "engine/host/elimination_loops.hpp"
#include "engine/host/primitives.hpp"
#include "engine/host/scratch.hpp"
#include "engine/host/tasks.hpp"
#include "engine/small_solve.hpp"

namespace hetra::engine::host {
namespace {

using namespace HWY_NAMESPACE;  // NOLINT(google-build-using-namespace): the scalar bodies.

#define FOR(types)                        \
  template <class T, class R = PartOf<T>> \
    requires(contains(types, dtype_of<T>()))
#define RECORD                            \
  template <class T, class R = PartOf<T>> \
  struct
#define LOCAL_POINTER
#define BARRIER() __builtin_unreachable()
#include "expr/bodies/matrices.inc"

/// One axis of a copy.
struct Axis {
  i64 extent;
  i64 target_stride;
  i64 source_stride;
};

/// Copies a stack of matrices, with the longest of its three axes innermost.
template <class T>
[[gnu::noinline]] void copy_stack(T* target, const T* source, Axis outer, Axis middle, Axis inner) {
  if (middle.extent > inner.extent) std::swap(middle, inner);
  if (outer.extent > inner.extent) std::swap(outer, inner);
  for (i64 i = 0; i < outer.extent; ++i) {
    for (i64 j = 0; j < middle.extent; ++j) {
      T* const to = target + i * outer.target_stride + j * middle.target_stride;
      const T* const from = source + i * outer.source_stride + j * middle.source_stride;
#pragma GCC unroll 4
      for (i64 k = 0; k < inner.extent; ++k) {
        to[k * inner.target_stride] = from[k * inner.source_stride];
      }
    }
  }
}

/// Runs a routine on `count` tableaus, and gives whether all succeeded.
template <class T, Bool (*kRoutine)(Tableau<T>)>
[[gnu::flatten]] bool solve_each(Tableau<T> tableau, int size, i64 count) {
  tableau.lane = 0;
  tableau.team = 1;
  tableau.in_step = 0;
  bool succeeded = true;
  for (i64 i = 0; i < count; ++i, tableau.at += size) succeeded &= kRoutine(tableau) != 0;
  return succeeded;
}

template <class T>
using Solver = bool (*)(Tableau<T> tableau, int size, i64 count);

template <class T>
Solver<T> solver_for(SmallRoutine routine) {
  switch (routine) {
    case SmallRoutine::solve:
    case SmallRoutine::invert:
    case SmallRoutine::cholesky:
      return nullptr;  // These run in vector lanes.
    case SmallRoutine::det:
      return solve_each<T, small_det<T>>;
    case SmallRoutine::slogdet:
      return solve_each<T, small_slogdet<T>>;
    case SmallRoutine::cross:
      return solve_each<T, small_cross<T>>;
    case SmallRoutine::qr:
      return solve_each<T, small_qr<T>>;
    case SmallRoutine::eigh:
      return solve_each<T, small_eigh<T>>;
    case SmallRoutine::svd:
      return solve_each<T, small_svd<T>>;
  }
  __builtin_unreachable();
}

/// Solves the matrices from `begin` up to `end`, as many at a time as stay in the first cache.
template <class T>
bool solve_in_tableaus(const SmallSolvePlan& plan, i64 begin, i64 end) {
  const TableauLayout layout = plan.layout();
  constexpr i64 kBytesAtOnce = 8 << 10;
  const i64 bytes = layout.size * i64{sizeof(T)};
  const i64 at_once = ceil_div(kBytesAtOnce, bytes);
  T* const at = reinterpret_cast<T*>(scratch<SmallSolvePlan>(at_once * bytes));
  const Tableau<T> tableau{at,
                           static_cast<int>(plan.rows),
                           static_cast<int>(plan.columns),
                           static_cast<int>(plan.extra),
                           layout.height,
                           layout.pitch,
                           0,
                           1,
                           0,
                           nullptr};
  const Solver<T> solve = solver_for<T>(plan.routine);
  bool succeeded = true;
  for (i64 first = begin; first < end; first += at_once) {
    const i64 count = std::min(at_once, end - first);
    for (std::size_t i = 0; i < layout.inputs.size(); ++i) {
      const Window& window = layout.inputs[i];
      const StridedStack& x = plan.inputs[i];
      copy_stack(at + window.offset, reinterpret_cast<const T*>(x.data) + first * x.batch_stride,
                 {count, layout.size, x.batch_stride}, {window.rows, window.row_step, x.row_stride},
                 {window.columns, window.column_step, x.column_stride});
    }
    succeeded &= solve(tableau, layout.size, count);
    for (std::size_t i = 0; i < layout.results.size(); ++i) {
      const Window& window = layout.results[i];
      const i64 each = i64{window.rows} * window.columns;
      copy_stack<T>(reinterpret_cast<T*>(plan.results[i]) + first * each, at + window.offset,
                    {count, each, layout.size}, {window.rows, window.columns, window.row_step},
                    {window.columns, 1, window.column_step});
    }
  }
  return succeeded;
}

/// Eliminates in vector lanes, and then multiplies the pivots.
template <class T>
void find_determinants(const SmallSolvePlan& plan, i64 begin, i64 end) {
  constexpr i64 kAtOnce = 256;
  SmallSolvePlan elimination = plan;
  elimination.routine = SmallRoutine::det;
  SmallSolvePlan product = plan;
  product.columns = 1;
  std::byte* const pivots = scratch<StridedStack>(kAtOnce * plan.rows * i64{sizeof(T)});
  product.inputs[0] = {pivots, plan.rows, 1, 0};
  for (i64 first = begin; first < end; first += kAtOnce) {
    const i64 count = std::min(kAtOnce, end - first);
    elimination_loops()[index_of(plan.type)](elimination, first, first + count, pivots);
    product.results[0] = plan.results[0] + first * sizeof(T);
    if (plan.results[1] != nullptr) product.results[1] = plan.results[1] + first * sizeof(T);
    solve_in_tableaus<T>(product, 0, count);
  }
}

template <class T>
bool solve_range(const SmallSolvePlan& plan, i64 begin, i64 end) {
  if (solver_for<T>(plan.routine) == nullptr) {
    const i64 each = plan.rows * (plan.extra != 0 ? plan.extra : plan.columns);
    return elimination_loops()[index_of(plan.type)](plan, begin, end,
                                                    plan.results[0] + begin * each * sizeof(T));
  }
  const bool is_determinant =
      plan.routine == SmallRoutine::det || plan.routine == SmallRoutine::slogdet;
  if (!is_determinant || plan.columns == 1) return solve_in_tableaus<T>(plan, begin, end);
  find_determinants<T>(plan, begin, end);
  return true;
}

}  // namespace

void solve_small(const Queue& queue, const SmallSolvePlan& plan) {
  // A multiplication and an addition, in loops this short, take as long as copying so many bytes.
  constexpr i64 kStepCost = 8;
  decltype(&solve_range<float>) range = nullptr;
  for_each_type([&]<class T>() {
    if constexpr (contains(kInexact, dtype_of<T>())) {
      if (dtype_of<T>() == plan.type) range = solve_range<T>;
    }
  });
  constexpr i64 kWidestVector = 64;
  const i64 cost = kStepCost * plan.rows * plan.columns * (plan.columns + plan.extra) *
                   (plan.iterates() ? 16 : 1);
  const i64 group = plan.iterates() || plan.routine == SmallRoutine::qr
                        ? 1
                        : kWidestVector / size_of(real_type(plan.type));
  std::atomic<bool> failed = false;
  for_ranges(queue, ceil_div(plan.batch, group), group * cost, [&](i64 begin, i64 end) {
    if (!range(plan, begin * group, std::min(end * group, plan.batch))) failed = true;
  });
  if (failed && plan.failed != nullptr) *plan.failed = 1;
}

}  // namespace hetra::engine::host
