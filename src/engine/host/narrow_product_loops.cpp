// Wide vectors would lie idle here, so these loops are compiled for the baseline alone.

#include "engine/host/narrow_product_loops.hpp"

#include "engine/host/targets.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "engine/host/bodies-inl.hpp"
#include "engine/host/loops.hpp"

namespace hetra::engine::host {
namespace {

using namespace HWY_NAMESPACE;  // NOLINT(google-build-using-namespace): the scalar bodies.

/// Covers the part's rows, from one column up to another, with tiles of `kRows` by `kColumns`.
template <class T, i64 kRows, i64 kColumns>
void multiply_tiles(const ProductPlan& given, ProductPart part, i64 first_column, i64 end_column) {
  const ProductPlan plan = given;  // No store can change a copy.
  const i64 a_row = plan.a.row_stride();
  const i64 b_column = plan.b.column_stride();
  for (i64 item = part.first_item; item < part.end_item; ++item) {
    for (i64 row = part.first_row; row < part.end_row; row += kRows) {
      for (i64 column = first_column; column < end_column; column += kColumns) {
        const T* a =
            reinterpret_cast<const T*>(plan.a.data) + item * plan.a.batch_stride + row * a_row;
        const T* b = reinterpret_cast<const T*>(plan.b.data) + item * plan.b.batch_stride +
                     column * b_column;
        T sums[kRows][kColumns] = {};
#pragma GCC unroll 1
        for (i64 step = 0; step < plan.k; ++step) {
#pragma GCC unroll 4
          for (i64 i = 0; i < kRows; ++i) {
#pragma GCC unroll 4
            for (i64 j = 0; j < kColumns; ++j) {
              sums[i][j] = op_add<T>(sums[i][j],
                                     op_multiply<T>(a[i * a_row + step * plan.a.column_stride()],
                                                    b[j * b_column + step * plan.b.row_stride()]));
            }
          }
        }
        T* const c = reinterpret_cast<T*>(plan.c) + (item * plan.m + row) * plan.n + column;
#pragma GCC unroll 4
        for (i64 i = 0; i < kRows; ++i) {
#pragma GCC unroll 4
          for (i64 j = 0; j < kColumns; ++j) c[i * plan.n + j] = sums[i][j];
        }
      }
    }
  }
}

using Tiles = void (*)(const ProductPlan& plan, ProductPart part, i64 first_column, i64 end_column);
/// By a tile's rows and then its columns.
using TilesByShape = std::array<Tiles, kNarrowSide * kNarrowSide>;

constexpr PerType<TilesByShape> kTiles = [] {
  PerType<TilesByShape> tiles{};
  for_each_type([&]<class T>() {
    if constexpr (contains(kProductTypes, dtype_of<T>())) {
      tiles[index_of(dtype_of<T>())] = []<i64... kAt>(std::integer_sequence<i64, kAt...>) {
        return TilesByShape{
            multiply_tiles<SummedAs<T>, kAt / kNarrowSide + 1, kAt % kNarrowSide + 1>...};
      }(std::make_integer_sequence<i64, kNarrowSide * kNarrowSide>());
    }
  });
  return tiles;
}();

/// Calls `body(begin, end, side)` for the range's whole tiles, and then for the short one.
template <class Body>
void in_tiles(i64 begin, i64 end, const Body& body) {
  const i64 rest = (end - begin) % kNarrowSide;
  if (begin != end - rest) body(begin, end - rest, kNarrowSide);
  if (rest != 0) body(end - rest, end, rest);
}

}  // namespace

void multiply_narrow(const ProductPlan& plan, const ProductPart& part) {
  in_tiles(part.first_row, part.end_row, [&](i64 first_row, i64 end_row, i64 rows) {
    in_tiles(0, plan.n, [&](i64 first_column, i64 end_column, i64 columns) {
      kTiles[index_of(plan.type)][(rows - 1) * kNarrowSide + columns - 1](
          plan, {part.first_item, part.end_item, first_row, end_row}, first_column, end_column);
    });
  });
}

}  // namespace hetra::engine::host
