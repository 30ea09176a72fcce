// The loops for each row of the reducer table and each of its types.

#include <algorithm>

#include "engine/host/loops.hpp"
#include "engine/host/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/host/reduce_loops.cpp"
#include <hwy/foreach_target.h>

#include "engine/host/bodies-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hetra::engine::host::HWY_NAMESPACE {
namespace {

/// Independent running values: enough vectors to hide an addition's latency.
template <class T>
constexpr i64 kLanes = std::max<i64>(4 * HWY_MAX_BYTES, 64) / sizeof(T);

/// Rows shorter than this are folded one element after another.
constexpr i64 kLongRow = 32;

/// Merges the values of `term(0)` to `term(count - 1)` in vectors. Each lane takes them four at a
/// time, which keeps a sum's rounding error that of a pairwise one.
template <auto Start, auto Merge, class Term>
HWY_INLINE auto fold_lanes(const Term& term, i64 count) {
  using T = decltype(Start());
  constexpr i64 kWidth = kLanes<T>;
  T lanes[kWidth];
  for (T& lane : lanes) lane = Start();
  i64 at = 0;
  for (; at + 4 * kWidth <= count; at += 4 * kWidth) {
    for (i64 i = 0; i < kWidth; ++i) {
      lanes[i] = Merge(lanes[i], Merge(Merge(term(at + i), term(at + kWidth + i)),
                                       Merge(term(at + 2 * kWidth + i), term(at + 3 * kWidth + i))));
    }
  }
  for (; at + kWidth <= count; at += kWidth) {
    for (i64 i = 0; i < kWidth; ++i) lanes[i] = Merge(lanes[i], term(at + i));
  }
  for (i64 i = 0; i < count - at; ++i) lanes[i] = Merge(lanes[i], term(at + i));
#pragma GCC unroll 8
  for (i64 width = kWidth / 2; width > 0; width /= 2) {
    for (i64 i = 0; i < width; ++i) lanes[i] = Merge(lanes[i], lanes[i + width]);
  }
  return lanes[0];
}

template <class T>
struct Elements {
  HWY_INLINE T operator()(i64 i) const { return row[i]; }
  const T* row;
};

template <class T, bool Squared>
struct Deviations {
  HWY_INLINE T operator()(i64 i) const {
    const T deviation = row[i] - centre;
    return Squared ? deviation * deviation : deviation;
  }
  const T* row;
  T centre;
};

template <auto Start, auto Merge, class T>
HWY_NOINLINE T fold_values(const T* row, i64 count) {
  return fold_lanes<Start, Merge>(Elements<T>{row}, count);
}

/// The first element that is `best`, where NaN is NaN.
template <class T>
HWY_NOINLINE i64 find(const T* row, i64 count, T best) {
  i64 at = 0;
  if (op_isnan<T>(best)) {
    while (at + 1 < count && !op_isnan<T>(row[at])) ++at;
    return at;
  }
  if constexpr (!std::is_class_v<T>) {
    using Lane = std::conditional_t<std::is_same_v<T, Bool>, std::uint8_t, T>;
    const hn::ScalableTag<Lane> d;
    const auto lanes = static_cast<i64>(hn::Lanes(d));
    for (; at + lanes <= count; at += lanes) {
      const auto values = hn::LoadU(d, reinterpret_cast<const Lane*>(row) + at);
      if (!hn::AllFalse(d, hn::Eq(values, hn::Set(d, static_cast<Lane>(best))))) break;
    }
  }
  while (at + 1 < count && !op_equal<T>(row[at], best)) ++at;
  return at;
}

/// The loops of a reducer. Reducers that differ only in how they finish share them.
template <class T, auto Start, auto Lift, auto Merge>
struct Reducing {
  using State = decltype(Start());
  static_assert(sizeof(State) <= kMaxStateSize);

  /// What merging the lifted elements gives, found in passes that vectorise.
  static HWY_INLINE State fold_long(const T* row, i64 count, i64 position) {
    if constexpr (std::is_same_v<State, T>) {
      return fold_values<Start, Merge>(row, count);
    } else if constexpr (std::is_same_v<State, Ranked<T>>) {
      const T best = Merge == merge_argmax<T> ? fold_values<lowest<T>, op_maximum<T>>(row, count)
                                              : fold_values<highest<T>, op_minimum<T>>(row, count);
      return Lift(best, position + find(row, count, best));
    } else {
      const auto size = static_cast<T>(count);
      const T mean = row[0] + fold_lanes<zero<T>, op_add<T>>(Deviations<T, false>{row, row[0]}, count) / size;
      return moments<T>(size, mean,
                        fold_lanes<zero<T>, op_add<T>>(Deviations<T, true>{row, mean}, count));
    }
  }

  /// `Columns` is zero unless it is known at compile time, in which case rows share vectors.
  template <i64 Columns>
  static HWY_INLINE void fold_short(State* states, const T* values, i64 rows, i64 columns,
                                    i64 position) {
    const i64 length = Columns != 0 ? Columns : columns;
    HETRA_INDEPENDENT
    for (i64 row = 0; row < rows; ++row) {
      State state = Lift(values[row * length], position);
      for (i64 i = 1; i < length; ++i) {
        state = Merge(state, Lift(values[row * length + i], position + i));
      }
      states[row] = state;
    }
  }

  static void fold(void* output, const void* input, i64 rows, i64 columns, i64 position) {
    auto* states = static_cast<State*>(output);
    const auto* values = static_cast<const T*>(input);
    if constexpr (std::is_arithmetic_v<State> && sizeof(T) >= 4) {
      if (columns == 2) return fold_short<2>(states, values, rows, columns, position);
      if (columns == 3) return fold_short<3>(states, values, rows, columns, position);
      if (columns == 4) return fold_short<4>(states, values, rows, columns, position);
    }
    if (columns < kLongRow) return fold_short<0>(states, values, rows, columns, position);
    for (i64 row = 0; row < rows; ++row) {
      states[row] = fold_long(values + row * columns, columns, position);
    }
  }

  static void accumulate(void* output, const void* input, i64 rows, i64 columns, i64 position) {
    auto* states = static_cast<State*>(output);
    const auto* values = static_cast<const T*>(input);
    if constexpr (!std::is_same_v<State, Ranked<T>>) {
      columns *= std::exchange(rows, 1);  // Positions do not matter, so it is all one row.
    }
    for (i64 row = 0; row < rows; ++row) {
      HETRA_INDEPENDENT
      for (i64 i = row * columns; i < (row + 1) * columns; ++i) {
        states[i] = Merge(states[i], Lift(values[i], position + row));
      }
    }
  }

  static void start(void* output, i64 count) {
    for (i64 i = 0; i < count; ++i) static_cast<State*>(output)[i] = Start();
  }

  static void merge(void* output, const void* others, i64 count) {
    auto* states = static_cast<State*>(output);
    HETRA_INDEPENDENT
    for (i64 i = 0; i < count; ++i) states[i] = Merge(states[i], static_cast<const State*>(others)[i]);
  }
};

template <class State, class R, auto Finish>
void finish_loop(void* results, const void* states, i64 count, const void* divisor) {
  const R by = *static_cast<const R*>(divisor);
  using Result = decltype(Finish(State{}, by));
  HETRA_INDEPENDENT
  for (i64 i = 0; i < count; ++i) {
    static_cast<Result*>(results)[i] = Finish(static_cast<const State*>(states)[i], by);
  }
}

template <class T>
constexpr void add_loops(ReduceLoops& loops) {
#define HETRA_REDUCER(name, types, first, lift, combine, last)                             \
  if constexpr (contains(types, dtype_of<T>())) {                                          \
    using Loops = Reducing<T, first<T>, lift<T>, combine<T>>;                              \
    using State = typename Loops::State;                                                   \
    loops[static_cast<std::size_t>(Reducer::name)][index_of(dtype_of<T>())] = {            \
        sizeof(State),     Loops::start, Loops::fold,                                      \
        Loops::accumulate, Loops::merge, finish_loop<State, PartOf<T>, last<T>>};          \
  }
#include "expr/reducers.def"
#undef HETRA_REDUCER
}

constexpr ReduceLoops kLoops = [] {
  ReduceLoops loops{};
  for_each_type([&]<class T>() { add_loops<T>(loops); });
  return loops;
}();

}  // namespace

void list_reduce_loops(ReduceLoops& loops) { loops = kLoops; }

}  // namespace hetra::engine::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hetra::engine::host {

HETRA_DISPATCHED_TABLE(ReduceLoops, reduce_loops, list_reduce_loops)

}  // namespace hetra::engine::host
#endif
