// Binary search without branches. Several searches go side by side, so that their loads overlap in
// time. Nothing vectorises, and the baseline instruction set serves every CPU.

#include "engine/host/search_loops.hpp"

#include <algorithm>

#include "engine/host/targets.hpp"

// After the targets, which Highway must know first.
#include "engine/host/bodies-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hetra::engine::host::HWY_NAMESPACE {
namespace {

/// Whether the search for `value` goes past `element`. A real value must not be NaN.
template <bool kPassesEqual, class T>
HWY_INLINE bool passes(T element, T value) {
  if constexpr (is_complex(dtype_of<T>())) {
    return kPassesEqual ? !op_sorts_before<T>(value, element) : op_sorts_before<T>(element, value);
  } else {
    return kPassesEqual ? element <= value : element < value;
  }
}

/// Searches among the `length` elements from `first` on.
template <bool kPassesEqual, i64 kWays, class T>
HWY_INLINE void search_together(i64* found, const T* values, const T* table, i64 first,
                                i64 length) {
  i64 at[kWays];
  std::fill_n(at, kWays, first);
  for (i64 left = length; left > 0;) {
    const i64 step = (left + 1) / 2;
    const T* const probes = table + step - 1;
#pragma GCC unroll 8
    for (i64 i = 0; i < kWays; ++i) {
      at[i] += step & -i64{passes<kPassesEqual>(probes[at[i]], values[i])};
    }
    left /= 2;
  }
  std::copy_n(at, kWays, found);
}

template <bool kPassesEqual, class T>
void search(void* output, const void* a, const void* b, const void* c, std::size_t count) {
  constexpr i64 kBlock = 32;
  auto* const found = static_cast<i64*>(output);
  const auto* const values = static_cast<const T*>(a);
  const i64 length = *static_cast<const i64*>(b);
  const auto* const table = static_cast<const T*>(c);
  const auto total = static_cast<i64>(count);
  i64 i = 0;
  for (; i + kBlock <= total; i += kBlock) {
    i64 ends[2] = {0, length};
    if constexpr (!is_complex(dtype_of<T>())) {
      // Values that come in order lie between the places of the first and the last.
      if (std::is_sorted(values + i, values + i + kBlock, [](T x, T y) { return !(y <= x); })) {
        const T outer[] = {values[i], values[i + kBlock - 1]};
        search_together<kPassesEqual, 2>(ends, outer, table, 0, length);
      }
    }
    search_together<kPassesEqual, kBlock>(found + i, values + i, table, ends[0], ends[1] - ends[0]);
  }
  for (; i < total; ++i) search_together<kPassesEqual, 1>(found + i, values + i, table, 0, length);

  if constexpr (std::is_floating_point_v<T>) {
    i64 place_of_nan = kPassesEqual ? length : -1;
    for (i = 0; i < total; ++i) {
      if (!std::isnan(values[i])) continue;
      if (place_of_nan < 0) {
        place_of_nan =
            std::partition_point(table, table + length, [](T x) { return !std::isnan(x); }) - table;
      }
      found[i] = place_of_nan;
    }
  }
}

constexpr auto kSearchLoops = [] {
  PerType<std::array<Loop, 2>> loops{};
  for_each_type([&]<class T>() {
    if constexpr (sizeof(T) >= 4)
      loops[index_of(dtype_of<T>())] = {search<false, T>, search<true, T>};
  });
  return loops;
}();

}  // namespace
}  // namespace hetra::engine::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

namespace hetra::engine::host {

Loop search_loop(Op op, DType type) {
  return HWY_NAMESPACE::kSearchLoops[index_of(type)][op == Op::less_equal ? 1 : 0];
}

}  // namespace hetra::engine::host
