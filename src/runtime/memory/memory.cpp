#include "hetra/memory.hpp"

#include "base/text.hpp"
#include "runtime/memory/block.hpp"
#include "runtime/memory/directory.hpp"
#include "runtime/queues/queue.hpp"

namespace hetra {
namespace {

/// A block for memory that was allocated elsewhere.
runtime::Block* unpooled_block(const Queue& queue, UsmKind kind, void* data, std::size_t bytes) {
  auto* block = new runtime::Block;
  block->data = static_cast<std::byte*>(data);
  block->size = bytes;
  block->kind = kind;
  block->device = &queue.device().impl();
  block->references = 1;
  block->holder = &queue.impl();
  block->owner = queue.impl().shared_from_this();
  return block;
}

[[gnu::noinline]] void discard(runtime::Block* unpooled) noexcept {
  const std::unique_ptr<runtime::Block> block(unpooled);
  if (block->is_imported) runtime::remove_block(*block);
  if (block->keeper == nullptr) return;
  try {
    const Queue queue(block->owner);
    queue.keep_alive(block->keeper, queue.submit_barrier());
  } catch (const std::exception&) {
    block->owner->settle();
  }
}

}  // namespace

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

Memory runtime::placeholder_memory(const Queue& queue, UsmKind kind, std::size_t bytes,
                                   std::shared_ptr<Placeholder> placeholder) {
  Block* block = unpooled_block(queue, kind, placeholder.get(), bytes);
  block->placeholder = std::move(placeholder);
  return Memory(block);
}

Memory::Memory(const Queue& queue, UsmKind kind, std::size_t bytes)
    : block_(queue.impl().pool().allocate(queue.impl(), kind, bytes)) {}

Memory Memory::borrow_host(void* data, std::size_t bytes) {
  return Memory(unpooled_block(runtime::host_queue(), UsmKind::host, data, bytes));
}

Memory Memory::from_native(const Queue& queue, UsmKind kind, void* data, std::size_t bytes,
                           std::shared_ptr<void> owner) {
  if (data == nullptr && bytes != 0) fail(Errc::value, "the native memory's address is null");
  Memory memory(unpooled_block(queue, kind, data, bytes));
  memory.block_->is_imported = true;
  memory.block_->keeper = std::move(owner);
  runtime::enter_block(*memory.block_);
  return memory;
}

Memory::Memory(const Memory& other) noexcept : block_(other.block_) {
  block_->references.fetch_add(1, std::memory_order_relaxed);
}

Memory::~Memory() {
  if (block_ == nullptr || block_->references.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
  if (block_->is_pooled()) {
    block_->owner->pool().release(block_);
  } else {
    discard(block_);
  }
}

std::byte* Memory::data() const {
  runtime::Block& block = impl();
  block.escaped = true;
  return block.data;
}

runtime::Block& Memory::impl() const {
  return block_->placeholder == nullptr ? *block_ : *block_->placeholder->materialize().block_;
}

std::size_t Memory::size() const { return block_->size; }
UsmKind Memory::kind() const { return block_->kind; }
Device Memory::device() const { return Device(*block_->device); }

bool Memory::is_usable_on(const Queue& queue) const { return block_->is_usable_on(queue.impl()); }

Queue Memory::queue() const {
  runtime::Block& block = impl();
  const std::scoped_lock lock(block.mutex);
  return Queue(block.owner);
}

std::optional<UsmKind> usm_kind_at(Device device, const void* address) {
  return device.impl().kind_at(address);
}

}  // namespace hetra
