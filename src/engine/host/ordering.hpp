#pragma once

// Sorting and selecting rows of unsigned words in place.

#include <cstdint>
#include <span>

#include "engine/host/network_loops.hpp"
#include "engine/host/tasks.hpp"

namespace hetra::engine::host {

/// A queue's threads, or with no queue the calling thread alone, as within a task.
struct Threads {
  std::int64_t count() const {
    return queue != nullptr ? driver::host::threads_of(queue->device().impl()).size() : 1;
  }
  /// As `for_each_item`.
  template <class Body>
  void for_each(std::int64_t items, std::int64_t item_cost, const Body& body) const {
    if (queue != nullptr) return for_each_item(*queue, items, item_cost, body);
    for (std::int64_t item = 0; item < items; ++item) body(item);
  }

  const Queue* queue = nullptr;
};

/// About how many bytes a copy moves while one element is sorted.
inline constexpr std::int64_t kSortCost = 64;

/// What to do to each row. The result never depends on the number of threads.
struct Ordering {
  std::int64_t length;
  /// As in `SortPlan`.
  std::span<const std::int64_t> ranks = {};
  /// Unless it is empty, one that sorts a row.
  std::span<const Comparator> network = {};
  /// Words that differ only in so many low bits end up as neighbours if one of them is at a rank.
  int loose_bits = 0;
};

/// For 32 and 64 bits.
template <class Word>
void order_rows(Threads threads, Word* words, std::int64_t rows, const Ordering& ordering);

}  // namespace hetra::engine::host
