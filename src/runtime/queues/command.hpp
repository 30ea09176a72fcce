#pragma once

#include <memory>
#include <span>

#include "hetra/region.hpp"
#include "runtime/memory/block.hpp"
#include "runtime/queues/queue.hpp"

namespace hetra::runtime {

/// Like `Region::data`, for uses that hetra orders itself.
inline std::byte* address_of(const Region& region) {
  return region.memory().impl().data + region.offset();
}

/// Puts a command on `queue`, after its dependencies and the earlier uses of its blocks.
/// `enqueue(driver queue, done)` issues it; if it leaves `done` empty, a marker stands for it.
template <class Enqueue>
Event enqueue_command(const Queue& queue, std::span<Block* const> blocks, Dependencies dependencies,
                      const Enqueue& enqueue) {
  QueueImpl& impl = queue.impl();
  impl.follow(dependencies);
  std::unique_ptr<driver::Event> done;
  use_blocks(impl, blocks, [&] { enqueue(impl.driver(), &done); });
  if (done == nullptr) done = impl.driver().record();
  return {
      std::make_shared<EventImpl>(impl.context, std::move(done), impl.properties.enable_profiling),
      dependencies};
}

/// Likewise for a user's command, whose event must also stand for the queue's pending work.
template <class Enqueue>
Event run_command(const Queue& queue, std::span<Block* const> blocks, Dependencies dependencies,
                  const Enqueue& enqueue) {
  queue.impl().issue_pending();
  return enqueue_command(queue, blocks, dependencies, enqueue);
}

}  // namespace hetra::runtime
