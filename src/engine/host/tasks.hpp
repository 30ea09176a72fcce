#pragma once

#include <algorithm>
#include <cstdint>

#include "base/arithmetic.hpp"
#include "driver/host/device.hpp"
#include "hetra/queue.hpp"

namespace hetra::engine::host {

/// Calls `body(begin, end)` on the queue's threads for ranges that cover `count` items. `item_cost`
/// is the bytes that a copy could move in the time of one item.
template <class Body>
void for_ranges(const Queue& queue, std::int64_t count, std::int64_t item_cost, const Body& body) {
  // Below this, handing work to another thread costs more than it saves.
  constexpr std::int64_t kLeastTaskCost = std::int64_t{128} << 10;
  // Enough that a thread that starts late or runs slowly holds up little.
  constexpr std::int64_t kTasksPerThread = 16;
  if (count * item_cost < 2 * kLeastTaskCost) return body(0, count);
  driver::host::ThreadPool& threads = driver::host::threads_of(queue.device().impl());
  const std::int64_t length =
      std::max(ceil_div(kLeastTaskCost, item_cost), count / (kTasksPerThread * threads.size()));
  threads.parallel_for(ceil_div(count, length), [&](std::int64_t task) {
    body(task * length, std::min(count, (task + 1) * length));
  });
}

/// Likewise, calling `body(item)`.
template <class Body>
void for_each_item(const Queue& queue, std::int64_t count, std::int64_t item_cost,
                   const Body& body) {
  for_ranges(queue, count, item_cost, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t item = begin; item < end; ++item) body(item);
  });
}

}  // namespace hetra::engine::host
