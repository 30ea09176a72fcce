#pragma once

// The kernels in which a work-group waits for earlier ones, which only CUDA allows.

#include "engine/codegen/primitives.hpp"
#include "engine/codegen/zeroed.hpp"
#include "runtime/queues/queue.hpp"

namespace hetra::engine::codegen {

inline bool has_forward_progress(const Queue& queue) {
  return queue.device().impl().capabilities.has_forward_progress;
}

/// For contiguous lines of a real type.
Scan running_sum;

/// The counts in a radix sort have 30 bits.
inline constexpr std::int64_t kLongestRadixRow = (std::int64_t{1} << 30) - 1;
Sort radix_sort;

}  // namespace hetra::engine::codegen
