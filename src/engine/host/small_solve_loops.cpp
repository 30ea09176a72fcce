// The routines of expr/bodies/matrices.inc on the host, a matrix at a time on each thread. Their
// loops are too short to gain from wide vectors, so they are compiled for the baseline alone.

#include "engine/host/targets.hpp"

#include <atomic>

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

/// Solves the matrices from `begin` up to `end`, and gives whether all succeeded. `kSide`, unless
/// it is zero, is their side, so that the loops unroll.
template <class T, Bool (*kRoutine)(Tableau<T>), int kSide>
[[gnu::flatten]] bool solve_range(const SmallSolvePlan& plan, const TableauLayout& layout,
                                  i64 begin, i64 end) {
  const int rows = kSide != 0 ? kSide : static_cast<int>(plan.rows);
  const int pitch = kSide != 0 ? kSide | 1 : layout.pitch;
  T* const at = reinterpret_cast<T*>(scratch<Tableau<T>>(layout.size * i64{sizeof(T)}));
  const Tableau<T> tableau{at,
                           rows,
                           kSide != 0 ? kSide : static_cast<int>(plan.columns),
                           static_cast<int>(plan.extra),
                           layout.height,
                           pitch,
                           0,
                           1,
                           nullptr};
  const auto load = [&](const StridedStack x, i64 item, int first_column, int columns) {
    const T* const matrix = reinterpret_cast<const T*>(x.data) + item * x.batch_stride;
    for (int j = 0; j < columns; ++j) {
      T* const column = column_of<T>(tableau, first_column + j);
      for (int i = 0; i < rows; ++i) column[i] = matrix[i * x.row_stride + j * x.column_stride];
    }
  };
  bool succeeded = true;
  for (i64 item = begin; item < end; ++item) {
    load(plan.inputs[0], item, 0, tableau.columns);
    if (layout.inputs.size() > 1) load(plan.inputs[1], item, tableau.columns, tableau.extra);
    succeeded &= kRoutine(tableau) != 0;
    for (std::size_t index = 0; index < layout.results.size(); ++index) {
      const Window window = layout.results[index];
      const int height = kSide != 0 ? kSide : window.rows;
      T* const result = reinterpret_cast<T*>(plan.results[index]) + item * height * window.columns;
      for (int j = 0; j < window.columns; ++j) {
        const T* const column = at + window.offset + j * window.column_step;
        for (int i = 0; i < height; ++i)
          result[i * window.columns + j] = column[i * window.row_step];
      }
    }
  }
  return succeeded;
}

using Range = bool (*)(const SmallSolvePlan& plan, const TableauLayout& layout, i64 begin, i64 end);

template <class T, SmallRoutine kName, Bool (*kRoutine)(Tableau<T>)>
Range range_for(std::int64_t side) {
  // These take square matrices, have no spare rows, and do so little that counting would show.
  if constexpr (kName <= SmallRoutine::cholesky && std::is_floating_point_v<T>) {
    if (side == 2) return solve_range<T, kRoutine, 2>;
    if (side == 3) return solve_range<T, kRoutine, 3>;
    if (side == 4) return solve_range<T, kRoutine, 4>;
  }
  return solve_range<T, kRoutine, 0>;
}

template <class T>
Range range_for(const SmallSolvePlan& plan) {
  switch (plan.routine) {
#define HETRA_CASE(name)   \
  case SmallRoutine::name: \
    return range_for<T, SmallRoutine::name, small_##name<T>>(plan.rows);
    HETRA_SMALL_ROUTINES(HETRA_CASE)
#undef HETRA_CASE
  }
  __builtin_unreachable();
}

}  // namespace

void solve_small(const Queue& queue, const SmallSolvePlan& plan) {
  // A multiplication and an addition, in loops this short, take as long as copying so many bytes.
  constexpr i64 kStepCost = 8;
  Range range = nullptr;
  for_each_type([&]<class T>() {
    if constexpr (contains(kInexact, dtype_of<T>())) {
      if (dtype_of<T>() == plan.type) range = range_for<T>(plan);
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
