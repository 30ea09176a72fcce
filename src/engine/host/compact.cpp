// Counting the true elements of a mask on the host, and picking elements by it.

#include <algorithm>

#include "engine/host/loops.hpp"
#include "engine/host/primitives.hpp"
#include "engine/host/tasks.hpp"

namespace hetra::engine::host {

void compact(const Queue& queue, const CompactPlan& plan) {
  constexpr std::int64_t kTile = CompactPlan::kTile;
  const MoveLoops& loops = move_loops();
  const std::int64_t size = size_of(plan.type);
  const std::int64_t cost = plan.output != nullptr ? 8 * kTile : kTile;
  for_each_item(queue, ceil_div(plan.length, kTile), cost, [&](std::int64_t tile) {
    const std::int64_t first = tile * kTile;
    if (plan.output == nullptr) {
      plan.counts[tile] = loops.count_true(plan.mask + first, std::min(kTile, plan.length - first));
      return;
    }
    const std::int64_t begin = tile != 0 ? plan.counts[tile - 1] : 0;
    const auto pick =
        plan.values != nullptr ? loops.pick[size_class(plan.type)] : loops.pick_positions;
    pick(plan.output + begin * size, plan.counts[tile] - begin, plan.mask, plan.values, first);
  });
}

}  // namespace hetra::engine::host
