#pragma once

// The kernels in which a work-group waits for earlier ones, which only CUDA allows.

#include "engine/codegen/primitives.hpp"
#include "hetra/memory.hpp"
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

/// Memory in which work-groups publish their results to later ones. `bytes` is a multiple of four.
inline Memory zeroed(const Queue& queue, std::size_t bytes) {
  Memory memory(queue, UsmKind::device, bytes);
  queue.impl().driver().fill(memory.impl().data, bytes, std::array<std::byte, 4>{}, nullptr);
  return memory;
}

}  // namespace hetra::engine::codegen
