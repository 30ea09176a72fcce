// Matrix products on the host. The shapes and the type alone choose among four routes: narrow
// tiles, the loops for vectors and a few rows, panels, and OpenBLAS.

#include <algorithm>

#include "engine/host/loops.hpp"
#include "engine/host/narrow_product_loops.hpp"
#include "engine/host/panel_product_loops.hpp"
#include "engine/host/primitives.hpp"
#include "engine/host/tasks.hpp"
#include "engine/host/thin_product.hpp"
#include "engine/vendor/openblas.hpp"
#include "hetra/memory.hpp"
#include "runtime/memory/block.hpp"

namespace hetra::engine::host {
namespace {

using vendor::OpenBlas;

/// Up to this many multiplications, any other route takes longer to start.
constexpr std::int64_t kTinyProduct = 256;
/// Panels beat OpenBLAS when two of the three extents are no more than this.
constexpr std::int64_t kShortSide = 64;
/// OpenBLAS is quicker at a taller result, which leaves the cache.
constexpr std::int64_t kMostRows = 4096;

/// Whether it is a matrix times its own transpose, which is symmetric.
bool is_gram(const ProductPlan& plan) {
  return plan.a.data == plan.b.data && plan.a.is_transposed != plan.b.is_transposed &&
         plan.a.pitch == plan.b.pitch && plan.a.batch_stride == plan.b.batch_stride &&
         plan.m == plan.n;
}

/// Copies the lower triangle of each result to the upper.
void mirror(const Queue& queue, const ProductPlan& plan) {
  constexpr std::int64_t kBand = 32;
  const std::int64_t size = size_of(plan.type);
  const std::int64_t side = plan.n;
  const std::int64_t bands = ceil_div(side, kBand);
  const Copy copy = move_loops().copy[size_class(plan.type)];
  for_each_item(queue, plan.batch * bands, kBand * side * size, [&](std::int64_t task) {
    std::byte* const matrix = plan.c + task / bands * side * side * size;
    const auto transpose = [&](std::int64_t row, std::int64_t column, std::int64_t rows,
                               std::int64_t columns) {
      if (columns == 0) return;
      copy({matrix + (row * side + column) * size, side, 1},
           {matrix + (column * side + row) * size, 1, side}, rows, columns);
    };
    const std::int64_t first = task % bands * kBand;
    const std::int64_t end = std::min(first + kBand, side);
    for (std::int64_t row = first; row < end; ++row) transpose(row, row + 1, 1, end - row - 1);
    transpose(first, end, end - first, side - end);
  });
}

/// Shares whole products among the threads if they have no more than `band` rows, and otherwise
/// bands of that many.
template <class Multiply>
void for_parts(const Queue& queue, const ProductPlan& plan, std::int64_t band,
               std::int64_t row_cost, const Multiply& multiply) {
  if (plan.m <= band) {
    return for_ranges(queue, plan.batch, plan.m * row_cost,
                      [&](std::int64_t begin, std::int64_t end) {
                        multiply(ProductPart{begin, end, 0, plan.m});
                      });
  }
  const std::int64_t bands = ceil_div(plan.m, band);
  for_each_item(queue, plan.batch * bands, band * row_cost, [&](std::int64_t task) {
    const std::int64_t row = task % bands * band;
    multiply(ProductPart{task / bands, task / bands + 1, row, std::min(row + band, plan.m)});
  });
}

void by_narrow_tiles(const Queue& queue, const ProductPlan& plan) {
  constexpr std::int64_t kStepCost = 8;
  const std::int64_t row_cost = plan.n * plan.k * kStepCost * (is_complex(plan.type) ? 4 : 1);
  const std::int64_t band = round_up(ceil_div(std::int64_t{1} << 16, row_cost), kNarrowSide);
  for_parts(queue, plan, band, row_cost,
            [&](const ProductPart& part) { multiply_narrow(plan, part); });
}

void by_panels(const Queue& queue, const ProductPlan& plan) {
  constexpr std::int64_t kBand = 64;
  // With shorter sums, mirroring takes as long as it saves.
  const bool lower_only = is_gram(plan) && plan.k > kShortSide;
  const PanelProduct multiply = panel_product_loops()[index_of(plan.type)];
  const std::int64_t row_cost =
      plan.n * plan.k * size_of(plan.type) / (is_inexact(plan.type) ? 4 : 1);
  for_parts(queue, plan, kBand, row_cost,
            [&](const ProductPart& part) { multiply(plan, part, lower_only); });
  if (lower_only) mirror(queue, plan);
}

/// Equal blocks that cover a product's result.
struct Blocks {
  std::int64_t rows;
  std::int64_t columns;
};

/// One block for each thread that has enough to do, as near to square as that count allows.
Blocks blocks_for(const ProductPlan& plan, std::int64_t threads) {
  constexpr std::int64_t kLeastSteps = 1 << 19;
  constexpr std::int64_t kGrain = 16;
  const std::int64_t count =
      std::clamp<std::int64_t>(plan.m * plan.n * plan.k / kLeastSteps, 1, threads);
  // Each block packs its rows and columns anew, and packing one takes as long as some products.
  const auto cost = [](const Blocks& x) { return x.rows * x.columns + 32 * (x.rows + x.columns); };
  Blocks best{plan.m, plan.n};
  for (std::int64_t down = 1; down <= count; ++down) {
    const Blocks blocks{std::min(plan.m, round_up(ceil_div(plan.m, down), kGrain)),
                        std::min(plan.n, round_up(ceil_div(plan.n, count / down), kGrain))};
    if (cost(blocks) <= cost(best)) best = blocks;
  }
  return best;
}

// Two pools of spinning threads on the same cores take up to a millisecond to change turns. So all
// but large products are cut into blocks for hetra's own threads.
void by_blas(const OpenBlas& blas, const Queue& queue, const ProductPlan& plan) {
  // From cblas.h.
  constexpr int kRowMajor = 101;
  constexpr int kAsItIs = 111;
  constexpr int kTransposed = 112;
  constexpr int kLower = 122;
  constexpr std::int64_t kLeastThreaded = 1 << 30;
  constexpr std::int64_t kLeastThreadedGram = 1 << 22;
  const bool lower_only = is_gram(plan);
  const auto function = blas.function(lower_only ? "cblas_?syrk" : "cblas_?gemm", plan.type);
  const auto operation = [](const Factor& x) { return x.is_transposed ? kTransposed : kAsItIs; };
  const std::int64_t size = size_of(plan.type);
  const std::int64_t steps = plan.m * plan.n * plan.k;
  const bool is_whole =
      lower_only || steps >= kLeastThreaded || OpenBlas::suits_sharing(plan.batch, steps);
  const Blocks blocks =
      is_whole ? Blocks{plan.m, plan.n}
               : blocks_for(plan, driver::host::threads_of(queue.device().impl()).size());
  const std::int64_t across = ceil_div(plan.n, blocks.columns);
  const std::int64_t each = ceil_div(plan.m, blocks.rows) * across;

  const auto multiply_block = [&](std::int64_t number, auto one, auto zero) {
    const std::int64_t item = number / each;
    const std::int64_t row = number % each / across * blocks.rows;
    const std::int64_t column = number % across * blocks.columns;
    const std::byte* const a =
        plan.a.data + (item * plan.a.batch_stride + row * plan.a.row_stride()) * size;
    const std::byte* const b =
        plan.b.data + (item * plan.b.batch_stride + column * plan.b.column_stride()) * size;
    std::byte* const c = plan.c + ((item * plan.m + row) * plan.n + column) * size;
    const auto m = static_cast<int>(std::min(blocks.rows, plan.m - row));
    const auto n = static_cast<int>(std::min(blocks.columns, plan.n - column));
    const auto k = static_cast<int>(plan.k);
    const auto a_pitch = static_cast<int>(plan.a.pitch);
    const auto c_pitch = static_cast<int>(plan.n);
    if (lower_only) {
      function(kRowMajor, kLower, operation(plan.a), n, k, one, a, a_pitch, zero, c, c_pitch);
    } else {
      function(kRowMajor, operation(plan.a), operation(plan.b), m, n, k, one, a, a_pitch, b,
               static_cast<int>(plan.b.pitch), zero, c, c_pitch);
    }
  };
  const auto multiply = [&](auto one, auto zero) {
    blas.for_each_matrix(queue, plan.batch * each, blocks.rows * blocks.columns * plan.k,
                         lower_only ? kLeastThreadedGram : kLeastThreaded,
                         [&](std::int64_t number) { multiply_block(number, one, zero); });
  };
  const Element one = Scalar(1).to(plan.type);
  const Element zero;
  if (plan.type == DType::float32) multiply(1.0F, 0.0F);
  if (plan.type == DType::float64) multiply(1.0, 0.0);
  if (is_complex(plan.type)) multiply(&one, &zero);
  if (lower_only) mirror(queue, plan);
}

bool is_narrow(const ProductPlan& plan) {
  constexpr std::int64_t kShortSum = 8;
  if (plan.conjugates_a || has_long_rows(plan)) return false;
  const std::int64_t longer = std::max(plan.m, plan.n);
  if (longer <= kNarrowSide || plan.m * plan.n <= kTinyProduct / plan.k) return true;
  return plan.n <= kNarrowSide && plan.k <= kShortSum;
}

void multiply(const Queue& queue, const ProductPlan& plan) {
  if (is_narrow(plan)) return by_narrow_tiles(queue, plan);
  if (is_thin(plan)) return thin_product(queue, plan);
  const bool has_panels = !is_complex(plan.type);
  const bool is_short =
      std::max(plan.n, std::min(plan.m, plan.k)) <= kShortSide && plan.m <= kMostRows;
  const bool wants_blas = plan.suits_blas() && !(has_panels && is_short);
  if (const OpenBlas* blas = wants_blas ? OpenBlas::blas() : nullptr) {
    return by_blas(*blas, queue, plan);
  }
  (has_panels ? by_panels : by_narrow_tiles)(queue, plan);
}

/// The length of the segments to cut a product's sums into, or zero. A small result gives threads
/// nothing else to share, and short sums are more accurate.
std::int64_t segment_length(const ProductPlan& plan) {
  constexpr std::int64_t kLeastLength = 512;
  constexpr std::int64_t kMostSegments = 256;
  if (std::max(plan.m, plan.n) > 2 * kShortSide || plan.k < 4 * kLeastLength) return 0;
  if (is_narrow(plan)) return kLeastLength;
  return is_thin(plan) ? 0 : round_up(ceil_div(plan.k, kMostSegments), kLeastLength);
}

/// Makes one product a stack of those of its segments, and adds them up.
void multiply_by_segments(const Queue& queue, const ProductPlan& plan, std::int64_t item,
                          std::int64_t length) {
  const std::int64_t size = size_of(plan.type);
  const std::int64_t results = plan.m * plan.n;
  const std::int64_t segments = ceil_div(plan.k, length);
  const Memory partials(queue, UsmKind::device, segments * results * size);
  const auto multiply_from = [&](std::int64_t first, std::int64_t count, std::int64_t k) {
    const auto cut = [&](const Factor& x, std::int64_t step) {
      return Factor{x.data + (item * x.batch_stride + first * length * step) * size,
                    x.is_transposed, x.pitch, length * step};
    };
    multiply(queue,
             {plan.type, cut(plan.a, plan.a.column_stride()), cut(plan.b, plan.b.row_stride()),
              partials.impl().data + first * results * size, count, plan.m, plan.n, k});
  };
  multiply_from(0, plan.k / length, length);
  if (plan.k % length != 0) multiply_from(segments - 1, 1, plan.k % length);
  add_segments(plan.type, plan.c + item * results * size, partials.impl().data, segments, results);
}

}  // namespace

void matmul(const Queue& queue, const ProductPlan& plan) {
  const std::int64_t length = segment_length(plan);
  if (length == 0) return multiply(queue, plan);
  const auto one = [&](std::int64_t item) { multiply_by_segments(queue, plan, item, length); };
  // OpenBLAS cannot be shared out from within a thread's share.
  if (is_narrow(plan) && plan.batch >= plan.k / length) {
    return for_each_item(queue, plan.batch, plan.k * plan.m * plan.n * size_of(plan.type), one);
  }
  for (std::int64_t item = 0; item < plan.batch; ++item) one(item);
}

}  // namespace hetra::engine::host
