// The routines of expr/bodies/matrices.inc on the host, with the stack shared among the threads.
// Their loops are too short to gain from wide vectors, so they are compiled for the baseline alone.

#include "engine/host/targets.hpp"

#include <atomic>
#include <utility>

#include "engine/host/bodies-inl.hpp"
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
      for (i64 k = 0; k < inner.extent; ++k)
        to[k * inner.target_stride] = from[k * inner.source_stride];
    }
  }
}

/// Runs a routine on `count` tableaus, and gives whether all succeeded. `kSide`, unless it is zero,
/// is the side of their square matrices, so that the loops unroll.
template <class T, Bool (*kRoutine)(Tableau<T>), int kSide>
[[gnu::flatten]] bool solve_each(Tableau<T> tableau, int size, i64 count) {
  if (kSide != 0) tableau.rows = tableau.columns = kSide;
  tableau.lane = 0;
  tableau.team = 1;
  bool succeeded = true;
  for (i64 i = 0; i < count; ++i, tableau.at += size) succeeded &= kRoutine(tableau) != 0;
  return succeeded;
}

template <class T>
using Solver = bool (*)(Tableau<T> tableau, int size, i64 count);

template <class T, SmallRoutine kName, Bool (*kRoutine)(Tableau<T>)>
Solver<T> solver_for(i64 side) {
  // These do so little that counting would show.
  if constexpr (kName <= SmallRoutine::cholesky && std::is_floating_point_v<T>) {
    if (side == 2) return solve_each<T, kRoutine, 2>;
    if (side == 3) return solve_each<T, kRoutine, 3>;
    if (side == 4) return solve_each<T, kRoutine, 4>;
  }
  return solve_each<T, kRoutine, 0>;
}

template <class T>
Solver<T> solver_for(const SmallSolvePlan& plan) {
  switch (plan.routine) {
#define HETRA_CASE(name)                                       \
  case SmallRoutine::name:                                     \
    return solver_for<T, SmallRoutine::name, small_##name<T>>( \
        plan.rows == plan.columns ? plan.rows : 0);
    HETRA_SMALL_ROUTINES(HETRA_CASE)
#undef HETRA_CASE
  }
  __builtin_unreachable();
}

/// Solves the matrices from `begin` up to `end`, as many at a time as stay in the first cache.
template <class T>
bool solve_range(const SmallSolvePlan& plan, const TableauLayout& layout, i64 begin, i64 end) {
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
                           nullptr};
  const Solver<T> solve = solver_for<T>(plan);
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
  const TableauLayout layout = plan.layout();
  std::atomic<bool> failed = false;
  for_ranges(queue, plan.batch, kStepCost * layout.size * plan.columns, [&](i64 begin, i64 end) {
    if (!range(plan, layout, begin, end)) failed = true;
  });
  if (failed && plan.failed != nullptr) *plan.failed = 1;
}

}  // namespace hetra::engine::host
