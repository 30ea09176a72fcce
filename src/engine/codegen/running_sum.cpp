// Launches kernels/running_sum.cl, which gives running sums in one pass on CUDA.

#include "base/arithmetic.hpp"
#include "engine/codegen/cuda_kernels.hpp"
#include "engine/codegen/launch.hpp"
#include "hetra/memory.hpp"

namespace hetra::engine::codegen {
namespace {

constexpr std::int64_t kPackBytes = 16;
constexpr std::int64_t kDepth = 8;

}  // namespace

void running_sum(const Queue& queue, const ScanPlan& plan) {
  const Variant variant(queue.device(), plan.outer * plan.length);
  const DType type = is_inexact(plan.type) ? plan.type : DType::uint64;
  const std::int64_t width = kPackBytes / size_of(type);
  const std::int64_t tiles = ceil_div(plan.length, variant.group_size * kDepth * width);
  const bool aligned = is_aligned(plan.input, kPackBytes) && is_aligned(plan.output, kPackBytes) &&
                       (plan.outer == 1 || plan.length % width == 0);
  const std::int64_t status_bytes = plan.outer * tiles * 16;
  const Memory status = zeroed(queue, status_bytes + 4);

  const auto list = [&](Parameters& parameters) {
    parameters.pointer({"input"}, plan.input);
    parameters.pointer({"output"}, plan.output);
    parameters.pointer({"tile_status"}, status.impl().data);
    parameters.pointer({"groups_started"}, status.impl().data + status_bytes);
    parameters.index({"length"}, plan.length);
    parameters.index({"is_aligned"}, aligned ? 1 : 0);
    parameters.divisor({"tiles"}, tiles);
  };
  const auto fill = [&](Source& source) -> Holes {
    return {{"type", source.type(type)},
            {"pack", source.pack(type, width)},
            {"is_real", is_inexact(type)},
            {"width", width},
            {"depth", kDepth}};
  };
  launch(queue, "running_sum.cl", variant.key(KernelKind::running_sum, {index_of(type)}), variant,
         plan.outer * tiles, list, fill);
}

}  // namespace hetra::engine::codegen
