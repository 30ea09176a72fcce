// The loops that convert, choose and rearrange elements without computing on them.

#include <algorithm>
#include <atomic>
#include <cstring>

#include "base/half.hpp"
#include "engine/host/loops.hpp"
#include "engine/host/targets.hpp"
#include "expr/graph.hpp"

#include <hwy/cache_control.h>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/host/move_loops.cpp"
#include <hwy/foreach_target.h>

#include "engine/host/bodies-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hetra::engine::host::HWY_NAMESPACE {
namespace {

/// The conversions that `Graph::cast` leaves to the engines.
constexpr bool is_primitive_cast(DType from, DType to) {
  if (from == to || is_complex(from) || is_complex(to)) return false;
  if (from == DType::float16) return to == DType::float32;
  if (to == DType::float16) return is_inexact(from);
  return !is_inexact(from) || !is_integer(to) || to == DType::int32 || size_of(to) == 8;
}

template <class To, class From>
HWY_INLINE To convert(From value) {
  if constexpr (std::is_same_v<From, Half>) {
    return float_from_half(static_cast<std::uint16_t>(value));
  } else if constexpr (std::is_same_v<To, Half> && std::is_same_v<From, float>) {
    return Half{half_from_float(value)};
  } else if constexpr (std::is_same_v<To, Half>) {
    return Half{half_from_double(value)};
  } else if constexpr (std::is_same_v<To, Bool>) {
    return value != 0;
  } else {
    return static_cast<To>(value);
  }
}

/// Converts as many whole vectors as there are with the CPU's float16 instructions, if it has them.
template <class To, class From>
HWY_INLINE std::size_t convert_natively(To* target, const From* source, std::size_t count) {
  std::size_t i = 0;
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3 || HWY_ARCH_ARM_A64
  const hn::ScalableTag<float> floats;
  const hn::Rebind<hwy::float16_t, decltype(floats)> halves;
  if constexpr (std::is_same_v<From, Half>) {
    for (; i + hn::Lanes(floats) <= count; i += hn::Lanes(floats)) {
      const auto* at = reinterpret_cast<const hwy::float16_t*>(source + i);
      hn::StoreU(hn::PromoteTo(floats, hn::LoadU(halves, at)), floats, target + i);
    }
  } else if constexpr (std::is_same_v<To, Half> && std::is_same_v<From, float>) {
    for (; i + hn::Lanes(floats) <= count; i += hn::Lanes(floats)) {
      auto* at = reinterpret_cast<hwy::float16_t*>(target + i);
      hn::StoreU(hn::DemoteTo(halves, hn::LoadU(floats, source + i)), halves, at);
    }
  }
#endif
  return i;
}

template <class To, class From>
void cast_loop(void* output, const void* a, const void*, const void*, std::size_t count) {
  auto* target = static_cast<To*>(output);
  const auto* source = static_cast<const From*>(a);
  const std::size_t done = convert_natively(target, source, count);
  HETRA_INDEPENDENT
  for (std::size_t i = done; i < count; ++i) target[i] = convert<To>(source[i]);
}

template <class T>
void select_loop(void* output, const void* a, const void* b, const void* c, std::size_t count) {
  HETRA_INDEPENDENT
  for (std::size_t i = 0; i < count; ++i) {
    // Both are read whatever the condition, which lets the loop be a blend.
    const T if_true = static_cast<const T*>(b)[i];
    const T if_false = static_cast<const T*>(c)[i];
    static_cast<T*>(output)[i] = static_cast<const Bool*>(a)[i] != 0 ? if_true : if_false;
  }
}

/// Whether some offsets lie so far apart that their elements may well be outside the caches.
template <class T>
HWY_INLINE bool are_scattered(const i64* offsets, std::size_t count) {
  constexpr std::uint64_t kNear = (512 << 10) / sizeof(T);
  bool is_far = false;
  for (std::size_t i = 0; i < count; i += count / 8 + 1) {
    is_far |= static_cast<std::uint64_t>(offsets[i]) - offsets[count - 1] + kNear > 2 * kNear;
  }
  return is_far;
}

template <class T>
void gather_loop(void* output, const void* a, const void* b, const void*, std::size_t count) {
  constexpr std::size_t kAhead = 48;
  const auto* offsets = static_cast<const i64*>(a);
  const auto* source = static_cast<const T*>(b);
  std::size_t i = 0;
  for (const bool is_far = are_scattered<T>(offsets, count); is_far && i + kAhead < count; ++i) {
    hwy::Prefetch(source + offsets[i + kAhead]);
    static_cast<T*>(output)[i] = source[offsets[i]];
  }
#pragma GCC unroll 8
  for (; i < count; ++i) static_cast<T*>(output)[i] = source[offsets[i]];
}

struct Pair {
  std::uint64_t low;
  std::uint64_t high;
};

/// Threads may give one element the same value at once, where an index repeats.
template <class T>
HWY_INLINE void store_shared(T& element, T value) {
  if constexpr (std::is_same_v<T, Pair>) {
    store_shared(element.low, value.low);
    store_shared(element.high, value.high);
  } else {
    std::atomic_ref(element).store(value, std::memory_order_relaxed);
  }
}

template <class T>
void scatter_loop(void* output, const void* a, const void* b, const void*, std::size_t count) {
  constexpr std::size_t kAhead = 48;
  T discarded;
  const auto* offsets = static_cast<const i64*>(a);
  auto* const target = static_cast<T*>(output);
  const auto element = [&](std::size_t i) HWY_ATTR {
    return offsets[i] != kNowhere ? target + offsets[i] : &discarded;
  };
  std::size_t i = 0;
  for (const bool is_far = are_scattered<T>(offsets, count); is_far && i + kAhead < count; ++i) {
    hwy::Prefetch(element(i + kAhead));
    store_shared(*element(i), static_cast<const T*>(b)[i]);
  }
#pragma GCC unroll 4
  for (; i < count; ++i) store_shared(*element(i), static_cast<const T*>(b)[i]);
}

template <class T, T (*Code)(T, T, T)>
bool recode(void* output, const void* input, i64 count, std::uint64_t infinity,
            std::uint64_t flipped) {
  T met = 0;
  HETRA_INDEPENDENT
  for (i64 i = 0; i < count; ++i) {
    const T bits = static_cast<const T*>(input)[i];
    met |= bits == T{1} << (8 * sizeof(T) - 1) ? 1 : 0;
    static_cast<T*>(output)[i] = Code(bits, static_cast<T>(infinity), static_cast<T>(flipped));
  }
  return met != 0 && infinity != 0;
}

/// Rows of a patch are too short for the CPU to prefetch them itself.
template <class T>
HWY_INLINE void prefetch(const T* row, i64 count) {
  constexpr i64 kLine = 64 / sizeof(T);
  for (i64 i = 0; i < count; i += kLine) hwy::Prefetch(row + i);
}

/// A source stride known at compile time lets the compiler use shuffles.
template <i64 Stride, class T>
HWY_INLINE void gather_rows(Patch target, Patch source, i64 rows, i64 columns) {
  constexpr i64 kRowsAhead = 2;
  for (i64 row = 0; row < rows; ++row) {
    T* to = static_cast<T*>(target.data) + row * target.row_stride;
    const T* from = static_cast<const T*>(source.data) + row * source.row_stride;
    if (Stride == 1 && row + kRowsAhead < rows) {
      prefetch(from + kRowsAhead * source.row_stride, columns);
      prefetch(to + kRowsAhead * target.row_stride, columns);
    }
    const T head = *from;
    HETRA_INDEPENDENT
    for (i64 column = 0; column < columns; ++column) {
      to[column] = Stride == 0 ? head : from[column * Stride];
    }
  }
}

/// `Columns` is zero unless it is known at compile time.
template <i64 Columns, class T>
HWY_INLINE void copy_elements(Patch target, Patch source, i64 rows, i64 columns) {
  for (i64 row = 0; row < rows; ++row) {
    T* to = static_cast<T*>(target.data) + row * target.row_stride;
    const T* from = static_cast<const T*>(source.data) + row * source.row_stride;
    const i64 count = Columns != 0 ? Columns : columns;
#pragma GCC unroll 4
    for (i64 column = 0; column < count; ++column) {
      to[column * target.stride] = from[column * source.stride];
    }
  }
}

#if HWY_TARGET != HWY_SCALAR
/// Transposes a square of one 16-byte vector a side: a perfect shuffle, once for each bit of the
/// side.
template <class T>
HWY_INLINE void transpose_square(T* target, i64 target_stride, const T* source, i64 source_stride) {
  constexpr i64 kSide = 16 / sizeof(T);
  const hn::Full128<T> d;
  hn::Vec<decltype(d)> lines[kSide];
  for (i64 i = 0; i < kSide; ++i) lines[i] = hn::LoadU(d, source + i * source_stride);
  for (i64 round = 1; round < kSide; round *= 2) {
    hn::Vec<decltype(d)> next[kSide];
    for (i64 i = 0; i < kSide / 2; ++i) {
      next[2 * i] = hn::InterleaveLower(d, lines[i], lines[i + kSide / 2]);
      next[2 * i + 1] = hn::InterleaveUpper(d, lines[i], lines[i + kSide / 2]);
    }
    for (i64 i = 0; i < kSide; ++i) lines[i] = next[i];
  }
  for (i64 i = 0; i < kSide; ++i) hn::StoreU(lines[i], d, target + i * target_stride);
}

/// For a source that is contiguous down its columns, with at least a square's side each way. The
/// last square of a row or column overlaps the one before.
template <class T>
HWY_INLINE void transpose(Patch target, Patch source, i64 rows, i64 columns) {
  constexpr i64 kSide = 16 / sizeof(T);
  for (i64 next_column = 0; next_column < columns; next_column += kSide) {
    const i64 column = std::min(next_column, columns - kSide);
    for (i64 ahead = column + 2 * kSide; ahead < std::min(column + 3 * kSide, columns); ++ahead) {
      prefetch(static_cast<const T*>(source.data) + ahead * source.stride, rows);
    }
    for (i64 next_row = 0; next_row < rows; next_row += kSide) {
      const i64 row = std::min(next_row, rows - kSide);
      transpose_square(
          static_cast<T*>(target.data) + row * target.row_stride + column, target.row_stride,
          static_cast<const T*>(source.data) + column * source.stride + row, source.stride);
    }
  }
}
#endif

template <class T>
void copy_patch(Patch target, Patch source, i64 rows, i64 columns) {
  if (columns == 2) return copy_elements<2, T>(target, source, rows, columns);
  if (columns == 3) return copy_elements<3, T>(target, source, rows, columns);
  if (columns == 4) return copy_elements<4, T>(target, source, rows, columns);
  if (target.stride == 1) {
    if (source.stride == 0) return gather_rows<0, T>(target, source, rows, columns);
    if (source.stride == 1) return gather_rows<1, T>(target, source, rows, columns);
    if (source.stride == -1) return gather_rows<-1, T>(target, source, rows, columns);
    if (source.stride == 2) return gather_rows<2, T>(target, source, rows, columns);
    if (source.stride == 3) return gather_rows<3, T>(target, source, rows, columns);
    if (source.stride == 4) return gather_rows<4, T>(target, source, rows, columns);
#if HWY_TARGET != HWY_SCALAR
    if constexpr (sizeof(T) <= 8) {
      if (source.row_stride == 1 && std::min(rows, columns) * sizeof(T) >= 16) {
        return transpose<T>(target, source, rows, columns);
      }
    }
#endif
  }
  copy_elements<0, T>(target, source, rows, columns);
}

void stream(void* target, const void* source, std::size_t bytes) {
  constexpr std::size_t kLine = 64;
  auto* to = static_cast<std::uint8_t*>(target);
  const auto* from = static_cast<const std::uint8_t*>(source);
  // Only whole cache lines gain from it.
  std::size_t at = std::min(bytes, -reinterpret_cast<std::uintptr_t>(to) % kLine);
  if (at != 0) std::memcpy(to, from, at);
#if HWY_TARGET != HWY_SCALAR
  const hn::ScalableTag<std::uint32_t> d;
  const hn::Repartition<std::uint8_t, decltype(d)> as_bytes;
  for (const std::size_t end = bytes - (bytes - at) % kLine; at < end; at += hn::Lanes(as_bytes)) {
    hn::Stream(hn::BitCast(d, hn::LoadU(as_bytes, from + at)), d,
               reinterpret_cast<std::uint32_t*>(to + at));
  }
#endif
  if (at != bytes) std::memcpy(to + at, from + at, bytes - at);
}

void fence() { hwy::FlushStream(); }

constexpr MoveLoops kLoops = [] {
  MoveLoops loops{
      .cast = {},
#define HETRA_PER_SIZE(loop) \
  {loop<std::uint8_t>, loop<std::uint16_t>, loop<std::uint32_t>, loop<std::uint64_t>, loop<Pair>}
      .select = HETRA_PER_SIZE(select_loop),
      .copy = HETRA_PER_SIZE(copy_patch),
      .gather = HETRA_PER_SIZE(gather_loop),
      .scatter = HETRA_PER_SIZE(scatter_loop),
      .encode = {recode<std::uint32_t, sort_key<std::uint32_t>>,
                 recode<std::uint64_t, sort_key<std::uint64_t>>},
      .decode = {recode<std::uint32_t, sorted_bits<std::uint32_t>>,
                 recode<std::uint64_t, sorted_bits<std::uint64_t>>},
      .stream = stream,
      .fence = fence,
  };
  for_each_type([&]<class From>() {
    for_each_type([&]<class To>() {
      if constexpr (is_primitive_cast(dtype_of<From>(), dtype_of<To>())) {
        loops.cast[index_of(dtype_of<From>())][index_of(dtype_of<To>())] = cast_loop<To, From>;
      }
    });
  });
  return loops;
}();

}  // namespace

void list_move_loops(MoveLoops& loops) { loops = kLoops; }

}  // namespace hetra::engine::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hetra::engine::host {

HETRA_DISPATCHED_TABLE(MoveLoops, move_loops, list_move_loops)

}  // namespace hetra::engine::host
#endif
