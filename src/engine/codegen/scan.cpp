// Launches kernels/scan.cl. A long line is cut into chunks: one launch gives their totals, those
// are scanned, and a second launch scans each chunk on from the total before it.

#include <algorithm>

#include "base/arithmetic.hpp"
#include "engine/codegen/cuda_kernels.hpp"
#include "engine/codegen/launch.hpp"
#include "engine/codegen/primitives.hpp"
#include "hetra/memory.hpp"

namespace hetra::engine::codegen {
namespace {

constexpr std::int64_t kRun = 4;
constexpr std::int64_t kLeastGroupLine = 128;
constexpr std::int64_t kLeastOnePassLine = 2048;
/// Work-items are given chunks of at least this length, until there are enough of them.
constexpr std::int64_t kLeastSpan = 64;
constexpr std::int64_t kMostSpan = 4096;
constexpr std::int64_t kItemsPerUnit = 2048;

void scan_in_chunks(const Queue& queue, const ScanPlan& plan, bool of_states) {
  const std::int64_t lines = plan.outer * plan.inner;
  const Variant variant(queue.device(), lines * plan.length);
  const bool by_group = plan.inner == 1 && plan.length >= kLeastGroupLine;
  const std::int64_t wanted = 1 + kItemsPerUnit * queue.device().info().max_compute_units / lines;
  const std::int64_t span = by_group
                                ? variant.group_size * kRun
                                : std::clamp(ceil_div(plan.length, wanted), kLeastSpan, kMostSpan);
  const std::int64_t chunks = ceil_div(plan.length, span);
  const std::int64_t all_chunks = lines * chunks;

  const auto run = [&](std::byte* totals, bool totals_only) {
    const auto list = [&](Parameters& parameters) {
      parameters.pointer({"input"}, plan.input);
      parameters.pointer({"output"}, plan.output);
      parameters.pointer({"total_bytes"}, totals);
      parameters.index({"totals_only"}, totals_only ? 1 : 0);
      parameters.index({"all_chunks"}, all_chunks);
      parameters.index({"length"}, plan.length);
      parameters.index({"span"}, span);
      parameters.divisor({"inner"}, plan.inner);
      parameters.divisor({"chunks"}, chunks);
    };
    const auto fill = [&](Source& source) -> Holes {
      const expr::ReducerInfo& bodies = expr::info(plan.reducer);
      return {{"by_group", by_group},
              {"of_states", of_states},
              {"run", kRun},
              {"type", source.type(plan.type)},
              {"state", source.result_type_of(bodies.start, plan.type)},
              {"lift", source.body(bodies.lift, plan.type)},
              {"finish", source.body(bodies.finish, plan.type)},
              {"start", source.body(bodies.start, plan.type)},
              {"merge", source.body(bodies.merge, plan.type)}};
    };
    launch(queue, "scan.cl",
           variant.key(KernelKind::scan, {static_cast<std::uint64_t>(plan.reducer),
                                          index_of(plan.type), by_group, of_states}),
           variant, by_group ? all_chunks : ceil_div(all_chunks, variant.group_size), list, fill);
  };

  if (chunks == 1) return run(plan.output, false);
  const Memory memory(queue, UsmKind::device, all_chunks * expr::kMaxStateSize);
  std::byte* totals = memory.impl().data;
  run(totals, true);
  scan_in_chunks(queue, {plan.reducer, plan.type, totals, totals, plan.outer, chunks, plan.inner},
                 true);
  run(totals, false);
}

}  // namespace

void scan(const Queue& queue, const ScanPlan& plan) {
  if (has_forward_progress(queue) && plan.reducer == expr::Reducer::sum && !is_complex(plan.type) &&
      plan.inner == 1 && plan.length >= kLeastOnePassLine) {
    return running_sum(queue, plan);
  }
  scan_in_chunks(queue, plan, false);
}

}  // namespace hetra::engine::codegen
