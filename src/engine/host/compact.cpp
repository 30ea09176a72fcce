// Counting the true elements of a mask on the host, and moving elements by it.

#include <algorithm>

#include "engine/host/mask_loops.hpp"
#include "engine/host/primitives.hpp"
#include "engine/host/tasks.hpp"

namespace hetra::engine::host {

void compact(const Queue& queue, const CompactPlan& plan) {
  constexpr std::int64_t kTile = CompactPlan::kTile;
  const MaskLoops& loops = mask_loops();
  const std::int64_t size = size_of(plan.type);
  const std::int64_t tiles = ceil_div(plan.length, kTile);
  if (tiles == 0) return;
  const auto end_of = [&](std::int64_t tile) { return std::min((tile + 1) * kTile, plan.length); };
  if (plan.output == nullptr) {
    return for_each_item(queue, tiles, kTile / 2, [&](std::int64_t tile) {
      plan.counts[tile] = loops.count_true(plan.mask + tile * kTile, end_of(tile) - tile * kTile);
    });
  }
  auto* const values = const_cast<std::byte*>(plan.values);
  std::byte* const vector = plan.expands ? values : plan.output;
  std::byte* const full = plan.expands ? plan.output : values;
  const MaskLoops::Move move =
      values == nullptr ? loops.pick_positions
                        : (plan.expands ? loops.expand : loops.pick)[size_class(plan.type)];
  const std::int64_t cost = kTile + plan.counts[tiles - 1] / tiles * size;
  for_each_item(queue, tiles, cost, [&](std::int64_t tile) {
    const std::int64_t before = tile != 0 ? plan.counts[tile - 1] : 0;
    if (plan.counts[tile] == before) return;
    move(vector + before * size, full, plan.mask, tile * kTile, end_of(tile));
  });
}

}  // namespace hetra::engine::host
