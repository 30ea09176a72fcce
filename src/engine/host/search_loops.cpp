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
template <bool kPassesEqual, i64 kCount, class T>
HWY_INLINE void search_together(i64* found, const T* values, const T* table, i64 first,
                                i64 length) {
  i64 at[kCount];
  std::fill_n(at, kCount, first);
  for (i64 left = length; left > 0;) {
    const i64 step = (left + 1) / 2;
    const T* const probes = table + step - 1;
#pragma GCC unroll 8
    for (i64 i = 0; i < kCount; ++i) {
      at[i] += step & -i64{passes<kPassesEqual>(probes[at[i]], values[i])};
    }
    left /= 2;
  }
  std::copy_n(at, kCount, found);
}

constexpr i64 kWays = 32;
constexpr i64 kBlock = 16;

/// For up to `kWays` blocks of values that rise. Each block's last value is found first, and the
/// others lie between that and the one before.
template <bool kPassesEqual, class T>
void search_rising(i64* found, const T* values, i64 blocks, const T* table, i64 length) {
  T fences[kWays];
  i64 ends[kWays];
  for (i64 i = 0; i < kWays; ++i) fences[i] = values[std::min(i + 1, blocks) * kBlock - 1];
  i64 begin = 0;
  search_together<kPassesEqual, 1>(&begin, values, table, 0, length);
  search_together<kPassesEqual, kWays>(ends, fences, table, 0, length);
  for (i64 i = 0; i < blocks; begin = ends[i++]) {
    search_together<kPassesEqual, kBlock>(found + i * kBlock, values + i * kBlock, table, begin,
                                          ends[i] - begin);
  }
}

template <bool kPassesEqual, class T>
void search(void* output, const void* a, const void* b, const void* c, std::size_t count) {
  auto* const found = static_cast<i64*>(output);
  const auto* const values = static_cast<const T*>(a);
  const i64 length = *static_cast<const i64*>(b);
  const auto* const table = static_cast<const T*>(c);
  const auto total = static_cast<i64>(count);
  i64 i = 0;
  while (i + kWays <= total) {
    if constexpr (!is_complex(dtype_of<T>())) {
      const T* const end = values + std::min(total, i + kWays * kBlock);
      const auto falls = [](T later, T earlier) { return !(earlier <= later); };
      const i64 blocks = (std::is_sorted_until(values + i, end, falls) - (values + i)) / kBlock;
      if (blocks * kBlock > 2 * kWays) {
        search_rising<kPassesEqual>(found + i, values + i, blocks, table, length);
        i += blocks * kBlock;
        continue;
      }
    }
    search_together<kPassesEqual, kWays>(found + i, values + i, table, 0, length);
    i += kWays;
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
    if constexpr (sizeof(T) >= 4) {
      loops[index_of(dtype_of<T>())] = {search<false, T>, search<true, T>};
    }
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
