// The loops for each row of the reducer table and each of its types.

#include <algorithm>
#include <bit>
#include <cstring>
#include <optional>

#include "engine/host/loops.hpp"
#include "engine/host/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/host/reduce_loops.cpp"
#include <hwy/foreach_target.h>

#include "engine/host/bodies-inl.hpp"
#include "engine/host/states-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hetra::engine::host::HWY_NAMESPACE {
namespace {

/// Rows shorter than this are folded one element after another.
constexpr i64 kLongRow = 32;

constexpr i64 kVectorBytes = HWY_TARGET == HWY_AVX3 ? 64 : HWY_TARGET == HWY_AVX2 ? 32 : 16;

/// Whether two bodies are one function. GCC cannot compare their addresses under a sanitizer.
template <auto A, auto B>
constexpr bool kSame =
    std::is_same_v<std::integral_constant<decltype(A), A>, std::integral_constant<decltype(B), B>>;

/// Merges the values of `term(0)` to `term(count - 1)`, a cache line of them side by side.
///
/// Lines are merged four at a time, those in runs of 16, and then the runs, which keeps a sum's
/// error that of a pairwise one. The four come from places pages apart if the row is long enough,
/// since one core prefetches several streams faster than one.
template <auto Start, auto Merge, class Term>
HWY_INLINE auto fold_lanes(const Term& term, i64 count) {
  using T = decltype(Start());
  constexpr i64 kWidth = 64 / sizeof(T);
  constexpr i64 kRun = 16;
  const i64 rounds = count / (4 * kWidth);
  const i64 streams = rounds >= 256 ? 4 : rounds >= 32 ? 2 : 1;
  const i64 step = 4 / streams * kWidth;
  const i64 near = streams == 4 ? rounds * kWidth : kWidth;
  const i64 far = streams == 1 ? 2 * kWidth : 2 * rounds * kWidth;

  T lanes[kWidth];
  for (T& lane : lanes) lane = Start();
  for (i64 first = 0; first < rounds; first += kRun) {
    T run[kWidth];
    for (T& lane : run) lane = Start();
    for (i64 at = first * step; at < std::min(first + kRun, rounds) * step; at += step) {
      HETRA_LANEWISE
      for (i64 i = 0; i < kWidth; ++i) {
        run[i] = Merge(run[i], Merge(Merge(term(at + i), term(at + near + i)),
                                     Merge(term(at + far + i), term(at + far + near + i))));
      }
    }
    HETRA_LANEWISE
    for (i64 i = 0; i < kWidth; ++i) lanes[i] = Merge(lanes[i], run[i]);
  }
  i64 at = rounds * 4 * kWidth;
  for (; at + kWidth <= count; at += kWidth) {
    HETRA_LANEWISE
    for (i64 i = 0; i < kWidth; ++i) lanes[i] = Merge(lanes[i], term(at + i));
  }
  T rest = Start();
  for (; at < count; ++at) rest = Merge(rest, term(at));
#pragma GCC unroll 8
  for (i64 width = kWidth / 2; width > 0; width /= 2) {
    for (i64 i = 0; i < width; ++i) lanes[i] = Merge(lanes[i], lanes[i + width]);
  }
  return Merge(lanes[0], rest);
}

template <class T, auto Lift>
struct Elements {
  HWY_INLINE T operator()(i64 i) const { return Lift(row[i], 0); }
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

/// The least or greatest of floats, with one instruction for each vector. NaN is left out. Nothing
/// if that may be wrong: when no value beats infinity, or if NaN `Matters` and the sum is NaN.
template <bool Greatest, bool Matters, class T>
HWY_INLINE std::optional<T> try_extreme(const T* row, i64 count) {
  constexpr i64 kWidth = 4 * kVectorBytes / sizeof(T);
  const T none = Greatest ? lowest<T>() : highest<T>();
  const auto better = [](T a, T b) { return (Greatest ? a > b : a < b) ? a : b; };
  if (count < kWidth) return std::nullopt;
  T best[kWidth];
  T sums[kWidth] = {};
  for (T& lane : best) lane = none;
  for (i64 next = 0; next < count; next += kWidth) {
    const T* values = row + std::min(next, count - kWidth);
    HETRA_LANEWISE
    for (i64 i = 0; i < kWidth; ++i) {
      best[i] = better(values[i], best[i]);
      if constexpr (Matters) sums[i] += values[i];
    }
  }
#pragma GCC unroll 8
  for (i64 width = kWidth / 2; width > 0; width /= 2) {
    HETRA_LANEWISE
    for (i64 i = 0; i < width; ++i) {
      best[i] = better(best[i + width], best[i]);
      if constexpr (Matters) sums[i] += sums[i + width];
    }
  }
  return best[0] == none || op_isnan<T>(sums[0]) ? std::nullopt : std::optional(best[0]);
}

template <auto Start, auto Lift, auto Merge, class T>
HWY_NOINLINE T fold_values(const T* row, i64 count) {
  if constexpr (std::is_floating_point_v<T>) {
    constexpr bool kIsGreatest = kSame<Merge, op_maximum<T>> || kSame<Merge, op_fmax<T>>;
    constexpr bool kKeepsNan = kSame<Merge, op_maximum<T>> || kSame<Merge, op_minimum<T>>;
    if constexpr (kIsGreatest || kKeepsNan || kSame<Merge, op_fmin<T>>) {
      if (const auto best = try_extreme<kIsGreatest, kKeepsNan>(row, count)) return *best;
    }
  }
  return fold_lanes<Start, Merge>(Elements<T, Lift>{row}, count);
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

  /// `Merge`, where `next` comes after all that is in `state`, so it loses a tie.
  static HWY_INLINE State merge_later(State state, State next) {
    if constexpr (std::is_same_v<State, Ranked<T>>) {
      const Bool wins = Merge == merge_argmax<T> ? op_beats_greatest<T>(next.value, state.value)
                                                 : op_beats_least<T>(next.value, state.value);
      // An empty state has the greatest position, and its value may be the one that comes.
      const i64 kept = op_minimum<i64>(state.position, next.position);
      return Lift(wins ? next.value : state.value, wins ? next.position : kept);
    } else {
      return Merge(state, next);
    }
  }

  /// What merging the lifted elements gives, found in passes that vectorise.
  static HWY_INLINE State fold_long(const T* row, i64 count, i64 position) {
    if constexpr (std::is_same_v<State, T>) {
      return fold_values<Start, Lift, Merge>(row, count);
    } else if constexpr (std::is_same_v<State, Ranked<T>>) {
      const T best = Merge == merge_argmax<T>
                         ? fold_values<lowest<T>, lift_value<T>, op_maximum<T>>(row, count)
                         : fold_values<highest<T>, lift_value<T>, op_minimum<T>>(row, count);
      return Lift(best, position + find(row, count, best));
    } else if constexpr (std::is_same_v<State, Moments<T>>) {
      const auto size = static_cast<T>(count);
      const T mean =
          row[0] + fold_lanes<zero<T>, op_add<T>>(Deviations<T, false>{row, row[0]}, count) / size;
      return moments<T>(size, mean,
                        fold_lanes<zero<T>, op_add<T>>(Deviations<T, true>{row, mean}, count));
    } else {
      return fold_side_by_side(row, count);
    }
  }

  /// For a reducer to which positions do not matter: keeps a few vectors of states.
  static HWY_INLINE State fold_side_by_side(const T* row, i64 count) {
    constexpr i64 kMostLanes = 512 / sizeof(T);
    State room[kMostLanes];
    const i64 width = std::min<i64>(kMostLanes, std::bit_floor<std::uint64_t>(count / 2));
    const States lanes{reinterpret_cast<std::byte*>(room), width};
    start(lanes, width);
    for (i64 at = 0; at < count; at += width) {
      accumulate(lanes, row + at, 1, std::min(width, count - at), 0);
    }
    for (i64 half = width / 2; half > 0; half /= 2) merge(lanes, lanes + half, half);
    return Fields<State>(lanes).get(0);
  }

  /// `Columns` is zero unless it is known at compile time, in which case rows share vectors.
  template <i64 Columns>
  static HWY_INLINE void fold_short(States output, const T* values, i64 rows, i64 columns) {
    const Fields<T> states(output);
    const i64 length = Columns != 0 ? Columns : columns;
    HETRA_INDEPENDENT
    for (i64 row = 0; row < rows; ++row) {
      T state = Lift(values[row * length], 0);
      for (i64 i = 1; i < length; ++i) state = Merge(state, Lift(values[row * length + i], 0));
      states.set(row, state);
    }
  }

  /// For rows of a few vectors. Each is merged into one vector, and those of many rows are then
  /// halved together, which costs less than merging the lanes of each.
  static constexpr i64 kMediumLanes = 32 / sizeof(T);
  static HWY_INLINE void fold_medium(States output, const T* values, i64 rows, i64 columns) {
    constexpr i64 kBatch = 64;
    const i64 whole = columns - columns % kMediumLanes;
    for (i64 first = 0; first < rows; first += kBatch) {
      const i64 count = std::min(kBatch, rows - first);
      T partials[kBatch * kMediumLanes];
      for (i64 row = 0; row < count; ++row) {
        const T* line = values + (first + row) * columns;
        // An array here would pass through memory in halves, and stall the load that follows.
        using Vector [[gnu::vector_size(32)]] = T;
        Vector lanes;
        std::memcpy(&lanes, line, sizeof lanes);
        for (i64 i = 0; i < kMediumLanes; ++i) lanes[i] = Lift(lanes[i], 0);
        for (i64 at = kMediumLanes; at < whole; at += kMediumLanes) {
          Vector next;
          std::memcpy(&next, line + at, sizeof next);
          for (i64 i = 0; i < kMediumLanes; ++i) lanes[i] = Merge(lanes[i], Lift(next[i], 0));
        }
        std::memcpy(partials + row * kMediumLanes, &lanes, sizeof lanes);
      }
      for (i64 width = kMediumLanes / 2; width > 0; width /= 2) {
        HETRA_INDEPENDENT
        for (i64 i = 0; i < count * width; ++i) {
          partials[i] = Merge(partials[2 * i], partials[2 * i + 1]);
        }
      }
      for (i64 row = 0; row < count; ++row) {
        T state = partials[row];
        for (i64 at = whole; at < columns; ++at) {
          state = Merge(state, Lift(values[(first + row) * columns + at], 0));
        }
        Fields<T>(output).set(first + row, state);
      }
    }
  }

  /// Takes short rows a column at a time, so that costly merges are done in vectors.
  static HWY_INLINE void fold_by_columns(States output, const T* values, i64 rows, i64 columns,
                                         i64 position) {
    constexpr i64 kBatch = 512 / sizeof(T);
    T transposed[kLongRow * kBatch];
    start(output, rows);
    for (i64 first = 0; first < rows; first += kBatch) {
      const i64 count = std::min(kBatch, rows - first);
      move_loops().copy[size_class(dtype_of<T>())](
          {transposed, kBatch, 1}, {const_cast<T*>(values) + first * columns, 1, columns}, columns,
          count);
      accumulate_columns(output + first, transposed, columns, count, kBatch, position);
    }
  }

  static void fold(States output, const void* input, i64 rows, i64 columns, i64 position) {
    const auto* values = static_cast<const T*>(input);
    if constexpr (std::is_same_v<State, T> && std::is_arithmetic_v<T> && sizeof(T) >= 4) {
      if (columns >= 8 && columns <= 16 * kMediumLanes) {
        return fold_medium(output, values, rows, columns);
      }
    }
    if (columns >= kLongRow) {
      const Fields<State> states(output);
      for (i64 row = 0; row < rows; ++row) {
        states.set(row, fold_long(values + row * columns, columns, position));
      }
    } else if constexpr (std::is_same_v<State, T>) {
      if constexpr (std::is_arithmetic_v<T> && sizeof(T) >= 4) {
        if (columns == 2) return fold_short<2>(output, values, rows, columns);
        if (columns == 3) return fold_short<3>(output, values, rows, columns);
        if (columns == 4) return fold_short<4>(output, values, rows, columns);
      }
      fold_short<0>(output, values, rows, columns);
    } else {
      fold_by_columns(output, values, rows, columns, position);
    }
  }

  static HWY_NOINLINE void accumulate(States output, const void* input, i64 rows, i64 columns,
                                      i64 position) {
    const Fields<State> states(output);
    const auto* values = static_cast<const T*>(input);
    const auto merge_run = [&](i64 first, i64 count, const auto& position_of) {
      HETRA_INDEPENDENT
      for (i64 i = 0; i < count; ++i) {
        const State next = Lift(values[first + i], position_of(i));
        states.set(first + i, merge_later(states.get(first + i), next));
      }
    };
    if constexpr (std::is_same_v<State, Ranked<T>>) {
      // Short rows go through the loop together, with a table of each element's row.
      constexpr i64 kTable = 128;
      if (const i64 batch = kTable / columns; batch > 4 && rows > 1) {
        i64 row_of[kTable];
        for (i64 row = 0; row < batch; ++row) std::fill_n(row_of + row * columns, columns, row);
        for (i64 row = 0; row < rows; row += batch) {
          merge_run(row * columns, std::min(batch, rows - row) * columns,
                    [&](i64 i) { return position + row + row_of[i]; });
        }
        return;
      }
    } else {
      columns *= std::exchange(rows, 1);  // Positions do not matter, so it is all one row.
    }
    for (i64 row = 0; row < rows; ++row) {
      merge_run(row * columns, columns, [&](i64) { return position + row; });
    }
  }

  static HWY_INLINE State state_of(T a, T b, T c, T d) {
    if constexpr (std::is_same_v<State, Moments<T>>) {
      // Merging would take three divisions.
      const T mean = a + ((b - a) + ((c - a) + (d - a))) * T(0.25);
      const auto square = [&](T x) { return (x - mean) * (x - mean); };
      return moments<T>(4, mean, (square(a) + square(b)) + (square(c) + square(d)));
    } else {
      return Merge(Merge(Lift(a, 0), Lift(b, 0)), Merge(Lift(c, 0), Lift(d, 0)));
    }
  }

  static void accumulate_columns(States output, const void* input, i64 rows, i64 columns,
                                 i64 row_stride, i64 position) {
    const auto* values = static_cast<const T*>(input);
    i64 row = 0;
    if constexpr (!std::is_same_v<State, Ranked<T>>) {
      // Four rows at a time spare three reads and writes of the states.
      const Fields<State> states(output);
      for (; row + 4 <= rows; row += 4) {
        const auto at = [&](i64 k, i64 i) { return values[(row + k) * row_stride + i]; };
        HETRA_INDEPENDENT
        for (i64 i = 0; i < columns; ++i) {
          states.set(i, Merge(states.get(i), state_of(at(0, i), at(1, i), at(2, i), at(3, i))));
        }
      }
    }
    for (; row < rows; ++row) {
      accumulate(output, values + row * row_stride, 1, columns, position + row);
    }
  }

  static HWY_NOINLINE void start(States output, i64 count) {
    const Fields<State> states(output);
    HETRA_INDEPENDENT
    for (i64 i = 0; i < count; ++i) states.set(i, Start());
  }

  static void merge(States output, States input, i64 count) {
    const Fields<State> states(output);
    const Fields<State> others(input);
    HETRA_INDEPENDENT
    for (i64 i = 0; i < count; ++i) states.set(i, Merge(states.get(i), others.get(i)));
  }
};

/// Counts in bytes, for as many vectors as a byte can hold.
void count_rows(States output, const void* input, i64 rows, i64 columns, i64) {
  constexpr i64 kMostVectors = 255;
  for (i64 row = 0; row < rows; ++row) {
    const auto* values = static_cast<const std::uint8_t*>(input) + row * columns;
    i64 total = 0;
    i64 at = 0;
    while (columns - at >= kVectorBytes) {
      std::uint8_t counts[kVectorBytes] = {};
      const i64 end = at + std::min((columns - at) / kVectorBytes, kMostVectors) * kVectorBytes;
      for (; at < end; at += kVectorBytes) {
        HETRA_LANEWISE
        for (i64 i = 0; i < kVectorBytes; ++i) counts[i] += values[at + i] != 0 ? 1 : 0;
      }
      unsigned sum = 0;
      for (const std::uint8_t count : counts) sum += count;
      total += sum;
    }
    for (; at < columns; ++at) total += values[at] != 0 ? 1 : 0;
    Fields<i64>(output).set(row, total);
  }
}

template <class State, class R, auto Finish>
void finish_loop(void* results, States input, i64 count, const void* divisor) {
  const Fields<State> states(input);
  const R by = *static_cast<const R*>(divisor);
  using Result = decltype(Finish(State{}, by));
  HETRA_INDEPENDENT
  for (i64 i = 0; i < count; ++i) static_cast<Result*>(results)[i] = Finish(states.get(i), by);
}

template <class T>
constexpr void add_loops(ReduceLoops& loops) {
#define HETRA_REDUCER(name, types, first, lift, combine, last, scans)            \
  if constexpr (contains(types, dtype_of<T>())) {                                \
    using Loops = Reducing<T, first<T>, lift<T>, combine<T>>;                    \
    using State = typename Loops::State;                                         \
    using Result = decltype(last<T>(State{}, PartOf<T>{}));                      \
    static_assert(dtype_of<Result>() == result_of(Reducer::name, dtype_of<T>()), \
                  "expr::result_of must give the type that " #last " returns");  \
    loops[static_cast<std::size_t>(Reducer::name)][index_of(dtype_of<T>())] = {  \
        sizeof(State),                                                           \
        Loops::start,                                                            \
        Loops::fold,                                                             \
        Loops::accumulate,                                                       \
        Loops::merge,                                                            \
        finish_loop<State, PartOf<T>, last<T>>,                                  \
        Loops::accumulate_columns};                                              \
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
void pick_counting_fold(ReduceLoop::Gather& fold) { fold = count_rows; }

}  // namespace hetra::engine::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hetra::engine::host {

HETRA_DISPATCHED_TABLE(ReduceLoops, reduce_loops, list_reduce_loops)
HETRA_DISPATCHED_TABLE(ReduceLoop::Gather, counting_fold, pick_counting_fold)

}  // namespace hetra::engine::host
#endif
