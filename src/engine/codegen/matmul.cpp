// Matrix products: cuBLAS where it applies, and otherwise a tiled kernel.

#include <bit>

#include "base/arithmetic.hpp"
#include "base/text.hpp"
#include "engine/codegen/parameters.hpp"
#include "engine/codegen/primitives.hpp"

namespace hetra::engine::codegen {
namespace {

// A group is a square of work-items, each of which sums a square of results in registers.
constexpr std::string_view kKernel = R"(
typedef ${type} T;
#define SIDE ${side}
#define EACH ${each}
#define TILE (SIDE * EACH)
LOCAL T a_tile[SIDE][TILE + 1];
LOCAL T b_tile[SIDE][TILE + 1];
const int x = (int)LOCAL_ID % SIDE, y = (int)LOCAL_ID / SIDE;
idx item = (idx)GROUP_ID;
TAKE(tile_column, item, tiles_across);
TAKE(tile_row, item, tiles_down);
a += item * a_batch;
b += item * b_batch;
T sums[EACH][EACH];
UNROLL for (int i = 0; i < EACH; ++i) UNROLL for (int j = 0; j < EACH; ++j) sums[i][j] = ${zero}();
for (idx depth = 0; depth < k; depth += SIDE) {
  UNROLL for (int i = 0; i < EACH; ++i) {
    const idx row = tile_row * TILE + i * SIDE + y, column = tile_column * TILE + i * SIDE + x;
    a_tile[x][i * SIDE + y] = row < m && depth + x < k ? a[row * a_row + (depth + x) * a_column] : ${zero}();
    b_tile[y][i * SIDE + x] = column < n && depth + y < k ? b[(depth + y) * b_row + column * b_column] : ${zero}();
  }
  BARRIER();
  for (int step = 0; step < SIDE; ++step) {
    UNROLL for (int i = 0; i < EACH; ++i) UNROLL for (int j = 0; j < EACH; ++j) {
      sums[i][j] = ${add}(sums[i][j], ${multiply}(a_tile[step][i * SIDE + y], b_tile[step][j * SIDE + x]));
    }
  }
  BARRIER();
}
UNROLL for (int i = 0; i < EACH; ++i) UNROLL for (int j = 0; j < EACH; ++j) {
  const idx row = tile_row * TILE + i * SIDE + y, column = tile_column * TILE + j * SIDE + x;
  if (row < m && column < n) c[(item * m + row) * n + column] = sums[i][j];
}
)";

std::int64_t span_of(const Factor& factor, std::int64_t batch, std::int64_t rows,
                     std::int64_t columns) {
  return batch * factor.batch_stride + rows * factor.row_stride() +
         columns * factor.column_stride();
}

}  // namespace

void matmul(const Queue& queue, const ProductPlan& plan) {
  Variant variant(queue.device(), std::max({plan.batch * plan.m * plan.n,
                                            span_of(plan.a, plan.batch, plan.m, plan.k),
                                            span_of(plan.b, plan.batch, plan.k, plan.n)}));
  const std::int64_t side = std::int64_t{1}
                            << std::countr_zero<std::uint64_t>(variant.group_size) / 2;
  variant.group_size = side * side;
  // The two tiles fit in the 32 KiB of local memory that every device has.
  const std::int64_t each = std::min(plan.m, plan.n) <= side ? 1 : size_of(plan.type) <= 8 ? 4 : 2;
  const std::int64_t across = ceil_div(plan.n, side * each);
  const std::int64_t down = ceil_div(plan.m, side * each);

  const auto list = [&](Parameters& parameters) {
    parameters.pointer({"a"}, plan.type, plan.a.data);
    parameters.pointer({"b"}, plan.type, plan.b.data);
    parameters.pointer({"c"}, plan.type, plan.c);
    for (const auto& [name, value] :
         std::to_array<Named<std::int64_t>>({{"m", plan.m},
                                             {"n", plan.n},
                                             {"k", plan.k},
                                             {"a_batch", plan.a.batch_stride},
                                             {"a_row", plan.a.row_stride()},
                                             {"a_column", plan.a.column_stride()},
                                             {"b_batch", plan.b.batch_stride},
                                             {"b_row", plan.b.row_stride()},
                                             {"b_column", plan.b.column_stride()}})) {
      parameters.index({name}, value);
    }
    parameters.divisor({"tiles_across"}, across);
    parameters.divisor({"tiles_down"}, down);
  };
  const auto write = [&](Source& source) {
    return substitute(kKernel, {{"type", source.type(plan.type)},
                                {"side", cat(side)},
                                {"each", cat(each)},
                                {"zero", source.body("zero", plan.type)},
                                {"add", source.body("op_add", plan.type)},
                                {"multiply", source.body("op_multiply", plan.type)}});
  };
  launch(queue,
         variant.key(KernelKind::matmul, {index_of(plan.type), static_cast<std::uint64_t>(each)}),
         variant, plan.batch * down * across, list, write);
}

}  // namespace hetra::engine::codegen
