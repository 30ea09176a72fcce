#include "hetra/memory.hpp"

#include "runtime/block.hpp"
#include "runtime/queue.hpp"
#include "runtime/registry.hpp"

namespace hetra {

void runtime::Block::hand_over(QueueImpl& queue) {
  // Declared first so that it goes last: a queue's destructor may block, and must not hold the
  // lock.
  std::shared_ptr<QueueImpl> previous;
  const std::scoped_lock lock(mutex);
  if (owner.get() != &queue) {
    holder = nullptr;
    queue.follow(*owner);
    previous = std::exchange(owner, queue.shared_from_this());
  }
  holder = &queue;
}

bool runtime::Block::is_usable_on(const QueueImpl& queue) {
  const std::scoped_lock lock(mutex);
  return owner->context == queue.context &&
         (kind == UsmKind::host || device == &queue.device.impl() ||
          queue.context.impl().driver().shares_device_memory());
}

Memory::Memory(const Queue& queue, UsmKind kind, std::size_t bytes)
    : block_(queue.impl().pool().allocate(queue.impl(), kind, bytes)) {}

Memory Memory::borrow_host(void* data, std::size_t bytes) {
  const Queue queue = Queue::cached(runtime::host_device());
  auto* block = new runtime::Block;
  block->data = static_cast<std::byte*>(data);
  block->size = bytes;
  block->kind = UsmKind::host;
  block->device = &queue.device().impl();
  block->references = 1;
  block->holder = &queue.impl();
  block->owner = queue.impl().shared_from_this();
  return Memory(block);
}

Memory::Memory(const Memory& other) noexcept : block_(other.block_) {
  block_->references.fetch_add(1, std::memory_order_relaxed);
}

Memory::~Memory() {
  if (block_ == nullptr || block_->references.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
  if (block_->capacity == 0) {
    delete block_;
  } else {
    block_->owner->pool().release(block_);
  }
}

std::byte* Memory::data() const {
  block_->escaped = true;
  return block_->data;
}

std::size_t Memory::size() const { return block_->size; }
UsmKind Memory::kind() const { return block_->kind; }

}  // namespace hetra
