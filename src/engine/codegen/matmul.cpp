// Launches kernels/matmul.cl, for the matrix products that no vendor's library takes.

#include <bit>

#include "base/arithmetic.hpp"
#include "engine/codegen/launch.hpp"
#include "engine/codegen/primitives.hpp"

namespace hetra::engine::codegen {
namespace {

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
    parameters.pointer({"a"}, plan.a.data);
    parameters.pointer({"b"}, plan.b.data);
    parameters.pointer({"c"}, plan.c);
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
  const auto fill = [&](Source& source) -> Holes {
    return {{"type", source.type(plan.type)},
            {"side", side},
            {"each", each},
            {"zero", source.body("zero", plan.type)},
            {"add", source.body("op_add", plan.type)},
            {"multiply", source.body("op_multiply", plan.type)}};
  };
  launch(queue, "matmul.cl",
         variant.key(KernelKind::matmul, {index_of(plan.type), static_cast<std::uint64_t>(each)}),
         variant, plan.batch * down * across, list, fill);
}

}  // namespace hetra::engine::codegen
