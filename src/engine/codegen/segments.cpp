// Launches kernels/scatter_segments.cl.

#include "engine/codegen/segments.hpp"

#include "base/arithmetic.hpp"
#include "base/text.hpp"
#include "engine/codegen/launch.hpp"
#include "engine/codegen/primitives.hpp"
#include "expr/ops.hpp"
#include "hetra/memory.hpp"

namespace hetra::engine::codegen {
namespace {

/// The values that a work-item takes.
constexpr std::int64_t kRun = 16;

Memory allocate(const Queue& queue, std::int64_t count, DType type) {
  return {queue, UsmKind::device, static_cast<std::size_t>(count * size_of(type))};
}

}  // namespace

void SegmentMerge::run(const Segments& segments) const {
  const Variant variant(queue.device(), segments.count * columns);
  const bool has_keys = segments.keys != nullptr;
  const bool has_order = segments.order != nullptr;
  const std::int64_t runs = ceil_div(segments.count, kRun);
  const Memory carries = allocate(queue, runs * columns, type);
  const Memory carry_keys = allocate(queue, runs, key_type);
  const auto list = [&](Parameters& parameters) {
    parameters.pointer({"values"}, segments.values);
    parameters.index({"count"}, segments.count);
    parameters.divisor({"columns"}, columns);
    if (has_order) parameters.pointer({"order"}, segments.order);
    if (has_keys) parameters.pointer({"keys"}, segments.keys);
    if (!has_keys) parameters.divisor({"length"}, segments.length);
    parameters.pointer({"bins"}, bins);
    parameters.pointer({"carries"}, carries.impl().data);
    parameters.pointer({"carry_keys"}, carry_keys.impl().data);
    parameters.index({"runs"}, runs);
  };
  const auto fill = [&](Source& source) -> Holes {
    return {{"type", source.type(type)},
            {"key_type", source.type(key_type)},
            {"run", kRun},
            {"has_keys", has_keys},
            {"has_order", has_order},
            {"merge", source.body(cat("op_", expr::info(op).name), type)}};
  };
  launch(queue, "scatter_segments.cl",
         variant.key(KernelKind::scatter_segments, {static_cast<std::uint64_t>(op), index_of(type),
                                                    index_of(key_type), has_keys, has_order}),
         variant, ceil_div(runs * columns, variant.group_size), list, fill);
  if (runs > 1) run({carries.impl().data, runs, carry_keys.impl().data});
}

void SegmentMerge::sort_and_run(const std::byte* values, const std::byte* keys,
                                std::int64_t count) const {
  const Memory order = allocate(queue, count, DType::int64);
  sort(queue, {key_type, false, true, keys, order.impl().data, 1, count});
  run({values, count, keys, order.impl().data});
}

void take(const Queue& queue, const TakePlan& plan) {
  const Memory keys = allocate(queue, plan.count, DType::int32);
  auto* const offsets = reinterpret_cast<std::byte*>(const_cast<std::int64_t*>(plan.offsets));
  plan::Space space(Dims{plan.count});
  expr::Graph graph;
  const expr::Value offset =
      graph.load(DType::int64, space.add({offsets, 0, DType::int64}, Dims{1}));
  graph.store(graph.cast(offset, DType::int32),
              space.add({keys.impl().data, 0, DType::int32}, Dims{1}));
  map(queue, graph, {space, false});
  const SegmentMerge merge{
      queue, plan.merge.value_or(Op::add), plan.type, DType::int32, plan.array, plan.run};
  merge.sort_and_run(plan.dense, keys.impl().data, plan.count);
}

}  // namespace hetra::engine::codegen
