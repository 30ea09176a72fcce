// Launches kernels/matmul.cl, for the matrix products that no vendor's library takes.

#include <bit>

#include "base/arithmetic.hpp"
#include "engine/codegen/launch.hpp"
#include "engine/codegen/primitives.hpp"

namespace hetra::engine::codegen {
namespace {

/// What a work-item's sums may take of its registers.
constexpr std::int64_t kSumBytes = 256;
constexpr std::int64_t kPackBytes = 16;
/// Every device has twice this much local memory.
constexpr std::int64_t kStripBytes = 16 << 10;

std::int64_t span_of(const Factor& factor, std::int64_t batch, std::int64_t rows,
                     std::int64_t columns) {
  return batch * factor.batch_stride + rows * factor.row_stride() +
         columns * factor.column_stride();
}

/// The results of a work-item, in a work-group of `side` by `side`.
struct Tiling {
  std::int64_t tiles_down(const ProductPlan& plan) const { return ceil_div(plan.m, side * down); }
  std::int64_t tiles_across(const ProductPlan& plan) const {
    return ceil_div(plan.n, side * across);
  }
  std::int64_t groups(const ProductPlan& plan) const {
    return plan.batch * tiles_down(plan) * tiles_across(plan);
  }

  std::int64_t side;
  std::int64_t down;
  std::int64_t across;
};

/// A large tile reads less for each product, but may lie half empty or leave compute units idle.
Tiling choose_tiling(const ProductPlan& plan, std::int64_t side, std::int64_t compute_units) {
  const std::int64_t most = kSumBytes / size_of(plan.type);
  const std::int64_t down = most > 16 ? 8 : 4;
  const auto time = [&](const Tiling& tiling) {
    // A step's products, its reads of local memory, and its share of the fetching.
    const std::int64_t step = tiling.down * tiling.across + 2 * (tiling.down + tiling.across) + 4;
    return ceil_div(tiling.groups(plan), compute_units) * step;
  };
  return std::ranges::min(
      {Tiling{side, 1, 1}, Tiling{side, 2, 2}, Tiling{side, 4, 4}, Tiling{side, down, most / down}},
      {}, time);
}

}  // namespace

void matmul(const Queue& queue, const ProductPlan& plan) {
  Variant variant(queue.device(), std::max({plan.batch * plan.m * plan.n,
                                            span_of(plan.a, plan.batch, plan.m, plan.k),
                                            span_of(plan.b, plan.batch, plan.k, plan.n)}));
  const std::int64_t side = std::int64_t{1}
                            << std::countr_zero<std::uint64_t>(variant.group_size) / 2;
  variant.group_size = side * side;
  const DeviceInfo& info = queue.device().info();
  const Tiling tiling =
      choose_tiling(plan, side, std::max<std::int64_t>(info.max_compute_units, 1));

  const auto list = [&](Parameters& parameters) {
    parameters.pointer({"a"}, plan.a.data);
    parameters.pointer({"b"}, plan.b.data);
    parameters.pointer({"c"}, plan.c);
    for (const auto& [name, value] :
         std::to_array<Named<std::int64_t>>({{"m", plan.m},
                                             {"n", plan.n},
                                             {"k", plan.k},
                                             {"a_batch", plan.a.batch_stride},
                                             {"a_pitch", plan.a.pitch},
                                             {"b_batch", plan.b.batch_stride},
                                             {"b_pitch", plan.b.pitch}})) {
      parameters.index({name}, value);
    }
    parameters.divisor({"tiles_across"}, tiling.tiles_across(plan));
    parameters.divisor({"tiles_down"}, tiling.tiles_down(plan));
  };
  const auto fill = [&](Source& source) -> Holes {
    const std::int64_t size = size_of(plan.type);
    const std::int64_t width = std::min(kPackBytes / size, tiling.across);
    const std::int64_t step_bytes = (side * (tiling.down + tiling.across) + 2 * width) * size;
    const auto depth = std::bit_floor<std::uint64_t>(std::min(kStripBytes / step_bytes, side));
    return {{"type", source.type(plan.type)},
            {"pack", source.pack(plan.type, width)},
            {"side", side},
            {"down", tiling.down},
            {"across", tiling.across},
            {"depth", depth},
            {"width", width},
            {"a_along_k", !plan.a.is_transposed},
            {"b_along_k", plan.b.is_transposed},
            // A CPU's compiler takes seconds over that, and gains nothing.
            {"unrolls_steps", !info.has_aspect_cpu},
            {"is_complex", is_complex(plan.type)},
            {"is_integer", is_integer(plan.type)},
            {"zero", source.body("zero", plan.type)},
            {"add", source.body("op_add", plan.type)},
            {"multiply", source.body("op_multiply", plan.type)}};
  };
  launch(
      queue, "matmul.cl",
      variant.key(KernelKind::matmul, {index_of(plan.type), static_cast<std::uint64_t>(tiling.down),
                                       plan.a.is_transposed, plan.b.is_transposed}),
      variant, tiling.groups(plan), list, fill);
}

}  // namespace hetra::engine::codegen
