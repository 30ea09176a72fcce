#pragma once

#include "hetra/memory.hpp"
#include "runtime/queues/queue.hpp"

namespace hetra::engine::codegen {

/// Memory in which work-groups count, or publish their results. `bytes` is a multiple of four.
inline Memory zeroed(const Queue& queue, std::size_t bytes) {
  Memory memory(queue, UsmKind::device, bytes);
  queue.impl().driver().fill(memory.impl().data, bytes, std::array<std::byte, 4>{}, nullptr);
  return memory;
}

}  // namespace hetra::engine::codegen
