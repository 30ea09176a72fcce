#include "engine/host/panel_product_loops.hpp"

#include "engine/host/targets.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/host/panel_product_loops.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace hetra::engine::host::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using i64 = std::int64_t;

/// A tile has two vectors in each row, and takes half of the registers.
constexpr i64 kRows = HWY_TARGET == HWY_AVX3 || HWY_ARCH_ARM ? 8 : 4;
/// A panel of so many rows of `b` stays in the first cache.
constexpr i64 kDepth = 128;
template <class T>
constexpr i64 kLanes = hn::MaxLanes(hn::ScalableTag<T>());

/// Rows of a matrix, each contiguous.
template <class T>
struct Rows {
  T* data;
  i64 pitch;
};

/// Sets a tile, or `adds` to it. Rows of `a` beyond the first `rows` are not read.
template <class T>
HWY_INLINE void multiply_tile(Rows<T> c, const T* a, i64 a_row, i64 a_column, i64 rows,
                              Rows<const T> b, i64 depth, bool adds) {
  const hn::ScalableTag<T> d;
  hn::Vec<decltype(d)> sums[kRows][2];
  i64 offsets[kRows];
#pragma GCC unroll 8
  for (i64 i = 0; i < kRows; ++i) {
    sums[i][0] = sums[i][1] = hn::Zero(d);
    offsets[i] = std::min(i, rows - 1) * a_row;
  }
#pragma GCC unroll 2
  for (i64 step = 0; step < depth; ++step, a += a_column, b.data += b.pitch) {
    const auto left = hn::LoadU(d, b.data);
    const auto right = hn::LoadU(d, b.data + kLanes<T>);
#pragma GCC unroll 8
    for (i64 i = 0; i < kRows; ++i) {
      const auto factor = hn::Set(d, a[offsets[i]]);
      if constexpr (std::is_floating_point_v<T>) {
        sums[i][0] = hn::MulAdd(factor, left, sums[i][0]);
        sums[i][1] = hn::MulAdd(factor, right, sums[i][1]);
      } else {
        sums[i][0] = hn::Add(hn::Mul(factor, left), sums[i][0]);
        sums[i][1] = hn::Add(hn::Mul(factor, right), sums[i][1]);
      }
    }
  }
#pragma GCC unroll 16
  for (i64 at = 0; at < 2 * kRows; ++at) {
    if (at / 2 >= rows) break;
    T* const target = c.data + at / 2 * c.pitch + at % 2 * kLanes<T>;
    const auto sum = sums[at / 2][at % 2];
    hn::StoreU(adds ? hn::Add(hn::LoadU(d, target), sum) : sum, d, target);
  }
}

/// Multiplies some rows of `a` by a panel of `b`, of which `columns` count.
template <class T>
HWY_INLINE void multiply_panel(Rows<T> c, const T* a, const Factor& factor, i64 rows, i64 columns,
                               Rows<const T> panel, i64 depth, bool adds) {
  constexpr i64 kWidth = 2 * kLanes<T>;
  const bool is_whole = columns == kWidth;
  HWY_ALIGN T edge[kRows * kWidth];
  for (i64 row = 0; row < rows; row += kRows) {
    const i64 height = std::min(kRows, rows - row);
    T* const corner = c.data + row * c.pitch;
    multiply_tile<T>(is_whole ? Rows<T>{corner, c.pitch} : Rows<T>{edge, kWidth},
                     a + row * factor.row_stride(), factor.row_stride(), factor.column_stride(),
                     height, panel, depth, adds && is_whole);
    for (i64 j = 0; j < columns && !is_whole; ++j) {
      for (i64 i = 0; i < height; ++i) {
        T& result = corner[i * c.pitch + j];
        result = adds ? result + edge[i * kWidth + j] : edge[i * kWidth + j];
      }
    }
  }
}

/// Integers are unsigned here, so that they wrap.
template <class T>
void multiply(const ProductPlan& given, const ProductPart& part, bool lower_only) {
  constexpr i64 kWidth = 2 * kLanes<T>;
  // Rows that are farther apart would compete for a few sets of the cache.
  constexpr i64 kWidestInPlace = 512 / sizeof(T);
  const ProductPlan plan = given;  // No store can change a copy.
  HWY_ALIGN T packed[kDepth * kWidth];
  const auto panel_at = [&](const T* b, i64 depth, i64 columns) HWY_ATTR -> Rows<const T> {
    const bool is_whole = columns == kWidth;
    if (!plan.b.is_transposed && is_whole && plan.b.pitch <= kWidestInPlace) {
      return {b, plan.b.pitch};
    }
    if (!is_whole) std::fill_n(packed, depth * kWidth, 0);
    if (!plan.b.is_transposed && is_whole) {
      for (i64 i = 0; i < depth; ++i) {
        hwy::CopyBytes<kWidth * sizeof(T)>(b + i * plan.b.pitch, packed + i * kWidth);
      }
      return {packed, kWidth};
    }
    for (i64 j = 0; j < columns; ++j) {
      for (i64 i = 0; i < depth; ++i) {
        packed[i * kWidth + j] = b[i * plan.b.row_stride() + j * plan.b.column_stride()];
      }
    }
    return {packed, kWidth};
  };
  for (i64 item = part.first_item; item < part.end_item; ++item) {
    const T* const a = reinterpret_cast<const T*>(plan.a.data) + item * plan.a.batch_stride;
    const T* const b = reinterpret_cast<const T*>(plan.b.data) + item * plan.b.batch_stride;
    T* const c = reinterpret_cast<T*>(plan.c) + item * plan.m * plan.n;
    for (i64 step = 0; step < plan.k; step += kDepth) {
      const i64 depth = std::min(kDepth, plan.k - step);
      for (i64 column = 0; column < plan.n; column += kWidth) {
        const i64 columns = std::min(kWidth, plan.n - column);
        const i64 row = lower_only ? std::max(part.first_row, column) : part.first_row;
        if (row >= part.end_row) break;
        multiply_panel<T>({c + row * plan.n + column, plan.n},
                          a + row * plan.a.row_stride() + step * plan.a.column_stride(), plan.a,
                          part.end_row - row, columns,
                          panel_at(b + step * plan.b.row_stride() + column * plan.b.column_stride(),
                                   depth, columns),
                          depth, step != 0);
      }
    }
  }
}

}  // namespace

void list_panel_product_loops(PerType<PanelProduct>& loops) {
  loops[index_of(DType::int32)] = multiply<std::uint32_t>;
  loops[index_of(DType::int64)] = multiply<std::uint64_t>;
  loops[index_of(DType::float32)] = multiply<float>;
  loops[index_of(DType::float64)] = multiply<double>;
}

}  // namespace hetra::engine::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hetra::engine::host {

HETRA_DISPATCHED_TABLE(PerType<PanelProduct>, panel_product_loops, list_panel_product_loops)

}  // namespace hetra::engine::host
#endif
