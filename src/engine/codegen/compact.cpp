// Launches kernels/compact.cl, which counts the true elements of a mask, or picks elements by it.

#include "base/arithmetic.hpp"
#include "engine/codegen/launch.hpp"
#include "engine/codegen/primitives.hpp"

namespace hetra::engine::codegen {

void compact(const Queue& queue, const CompactPlan& plan) {
  const Variant variant(queue.device(), plan.length);
  const bool picks = plan.output != nullptr;
  const bool has_values = plan.values != nullptr;
  const auto list = [&](Parameters& parameters) {
    parameters.pointer({"mask"}, plan.mask);
    parameters.pointer({"counts"}, plan.counts);
    parameters.index({"length"}, plan.length);
    if (picks) parameters.pointer({"output"}, plan.output);
    if (has_values) parameters.pointer({"values"}, plan.values);
  };
  const auto fill = [&](Source& source) -> Holes {
    return {{"picks", picks},
            {"has_values", has_values},
            {"tile", CompactPlan::kTile},
            {"pack", source.pack(DType::uint32, 4)},
            {"type", source.type(plan.type)}};
  };
  launch(queue, "compact.cl",
         variant.key(KernelKind::compact, {picks, has_values, index_of(plan.type)}), variant,
         ceil_div(plan.length, CompactPlan::kTile), list, fill);
}

}  // namespace hetra::engine::codegen
