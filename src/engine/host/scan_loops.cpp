// The loops for each row of the reducer table that has a scan, and each of its types.

#include "engine/host/scan_loops.hpp"

#include <algorithm>
#include <utility>

#include "engine/host/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/host/scan_loops.cpp"
#include <hwy/foreach_target.h>

#include "engine/host/bodies-inl.hpp"
#include "engine/host/states-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hetra::engine::host::HWY_NAMESPACE {
namespace {

/// The loops of a reducer that has a scan. Short runs are scanned from their own start, which keeps
/// a sum's rounding error down.
template <class T, auto Start, auto Lift, auto Merge, auto Finish>
struct Scanning {
  using State = decltype(Start());

  /// Reads elements as states, and writes states as results.
  struct Line {
    HWY_INLINE State get(i64 i) const { return Lift(values[i], 0); }
    HWY_INLINE void set(i64 i, State state) const { results[i] = Finish(state, 0); }

    T* results;
    const T* values;
  };

  static constexpr i64 kRowRun = 64;

  /// Scans the first `count` items one after another, and returns their total.
  template <class Items>
  static HWY_INLINE State scan_in_order(Items items, i64 count, State first) {
    items.set(0, first);
    for (i64 i = 1; i < count; ++i) items.set(i, first = Merge(first, items.get(i)));
    return first;
  }

  /// Scans `Runs` runs side by side, since each merge must wait for the one before it. `before` is
  /// the total of the items so far, without the carry.
  template <i64 Runs, class Items>
  static HWY_INLINE void scan_runs(Items items, i64 first, i64 length, const State* carry,
                                   State& before) {
    State runs[Runs][kRowRun];
    State running[Runs];
    HETRA_LANEWISE
    for (i64 k = 0; k < Runs; ++k) runs[k][0] = running[k] = items.get(first + k * length);
    for (i64 i = 1; i < length; ++i) {
      HETRA_LANEWISE
      for (i64 k = 0; k < Runs; ++k) {
        runs[k][i] = running[k] = Merge(running[k], items.get(first + k * length + i));
      }
    }
    for (i64 k = 0, at = first; k < Runs; ++k, at += length) {
      const State offset = at == 0 ? *carry : carry == nullptr ? before : Merge(*carry, before);
      HETRA_INDEPENDENT
      for (i64 i = 0; i < length; ++i) items.set(at + i, Merge(offset, runs[k][i]));
      before = at == 0 ? runs[k][length - 1] : Merge(before, runs[k][length - 1]);
    }
  }

  template <class Items>
  static HWY_INLINE void scan(Items items, i64 count, const State* carry) {
    if constexpr (std::is_integral_v<State>) {
      scan_in_order(items, count, carry != nullptr ? Merge(*carry, items.get(0)) : items.get(0));
    } else {
      constexpr i64 kRuns = 3;
      i64 first = carry == nullptr ? std::min(kRowRun, count) : 0;
      State before = carry == nullptr ? scan_in_order(items, first, items.get(0)) : State{};
      for (; first + kRuns * kRowRun <= count; first += kRuns * kRowRun) {
        scan_runs<kRuns>(items, first, kRowRun, carry, before);
      }
      for (; first < count; first += kRowRun) {
        scan_runs<1>(items, first, std::min(kRowRun, count - first), carry, before);
      }
    }
  }

  static void scan_rows(void* output, const void* input, i64 rows, i64 columns,
                        const States* carry) {
    const State carried = carry != nullptr ? Fields<State>(*carry).get(0) : State{};
    const auto line = [&](i64 row) {
      return Line{static_cast<T*>(output) + row * columns,
                  static_cast<const T*>(input) + row * columns};
    };
    if (columns <= kRowRun && carry == nullptr) {
      for (i64 row = 0; row < rows; ++row) scan_in_order(line(row), columns, line(row).get(0));
      return;
    }
    for (i64 row = 0; row < rows; ++row) {
      scan(line(row), columns, carry != nullptr ? &carried : nullptr);
    }
  }

  static void scan_states(States states, i64 count) { scan(Fields<State>(states), count, nullptr); }

  /// The totals of the runs so far are kept in levels, like the digits of their count.
  static void scan_columns(void* output, const void* input, i64 rows, i64 columns, i64 row_stride) {
    constexpr i64 kRun = 32;
    constexpr i64 kLevels = 5;
    State levels[kLevels][kScanStripBytes / sizeof(State)];
    State before[kScanStripBytes / sizeof(State)];
    State* const running = levels[0];
    for (i64 level = 1; level < kLevels && rows > kRun; ++level) {
      std::fill_n(levels[level], columns, Start());
    }
    for (i64 row = 0; row < rows; ++row) {
      const Line line{static_cast<T*>(output) + row * row_stride,
                      static_cast<const T*>(input) + row * row_stride};
      const bool starts_run = row % kRun == 0;
      if (starts_run && row != 0) {
        for (i64 level = 1, count = row; level < kLevels && count % kRun == 0;
             ++level, count /= kRun) {
          for (i64 i = 0; i < columns; ++i) {
            levels[level][i] =
                Merge(levels[level][i], std::exchange(levels[level - 1][i], Start()));
          }
        }
        std::copy_n(levels[1], columns, before);
        for (i64 level = 2, count = row / kRun; level < kLevels && (count /= kRun) != 0; ++level) {
          for (i64 i = 0; i < columns; ++i) before[i] = Merge(levels[level][i], before[i]);
        }
      }
      // With the choices inside, a loop over states of several fields would not vectorise.
      if (starts_run) {
        for (i64 i = 0; i < columns; ++i) running[i] = line.get(i);
      } else {
        for (i64 i = 0; i < columns; ++i) running[i] = Merge(running[i], line.get(i));
      }
      if (row < kRun) {
        for (i64 i = 0; i < columns; ++i) line.set(i, running[i]);
      } else {
        for (i64 i = 0; i < columns; ++i) line.set(i, Merge(before[i], running[i]));
      }
    }
  }
};

template <class T>
constexpr void add_loops(ScanLoops& loops) {
#define HETRA_REDUCER(name, types, first, lift, combine, last, scans)           \
  if constexpr (contains(types, dtype_of<T>()) && has_scan(Reducer::name)) {    \
    using Loops = Scanning<T, first<T>, lift<T>, combine<T>, last<T>>;          \
    loops[static_cast<std::size_t>(Reducer::name)][index_of(dtype_of<T>())] = { \
        Loops::scan_rows, Loops::scan_states, Loops::scan_columns};             \
  }
#include "expr/reducers.def"
#undef HETRA_REDUCER
}

constexpr ScanLoops kLoops = [] {
  ScanLoops loops{};
  for_each_type([&]<class T>() { add_loops<T>(loops); });
  return loops;
}();

}  // namespace

void list_scan_loops(ScanLoops& loops) { loops = kLoops; }

}  // namespace hetra::engine::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hetra::engine::host {

HETRA_DISPATCHED_TABLE(ScanLoops, scan_loops, list_scan_loops)

}  // namespace hetra::engine::host
#endif
