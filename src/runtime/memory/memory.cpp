#include "hetra/memory.hpp"

#include "base/text.hpp"
#include "hetra/embedding.hpp"
#include "runtime/memory/block.hpp"
#include "runtime/memory/directory.hpp"
#include "runtime/queues/command.hpp"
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
  block->references.store(1, std::memory_order_relaxed);
  block->holder.store(&queue.impl(), std::memory_order_relaxed);
  block->owner = queue.impl().shared_from_this();
  return block;
}

[[gnu::noinline]] void discard(runtime::Block* unpooled) noexcept {
  const std::unique_ptr<runtime::Block> block(unpooled);
  const Memory backing(block->backing.load(std::memory_order_relaxed));
  if (block->is_imported) runtime::remove_block(*block);
  if (block->keeper == nullptr) return;
  try {
    const Queue queue(block->owner);
    // Work that is still pending does not use the block, since that would have kept it.
    queue.keep_alive(block->keeper,
                     runtime::enqueue_command(queue, {}, {}, [](driver::Queue&, driver::Done) {}));
  } catch (const std::exception&) {
    block->owner->settle();
  }
}

/// What a block that only stands for another has as its address.
constinit std::byte no_address{};

/// Lets go of a reference. Returns whether it was the last.
bool drop_reference(runtime::Block& block) {
  return block.references.fetch_sub(1, std::memory_order_acq_rel) == 1;
}

/// Likewise, for the last reference besides that of pending work. Such work keeps its queue, which
/// would otherwise live for ever if the program has done with it.
[[gnu::noinline]] bool drop_watched_reference(runtime::Block& block) noexcept {
  const auto queue = runtime::queue_pending_on(block);
  const bool was_last = drop_reference(block);
  if (queue != nullptr) queue->pending.load()->drop_if_unwanted();
  return was_last;
}

[[gnu::noinline]] runtime::Block& make_ready(const Memory& memory) {
  runtime::Block& handle = runtime::behind_proxy(memory).handle();
  if (handle.pending.load(std::memory_order_acquire) != nullptr) runtime::issue_for(handle);
  runtime::Block& block = handle.allocated();
  if (!block.is_exposed() || block.is_borrowed()) return block;
  if (const std::vector<Queue>* const readers = runtime::PendingWork::readers_of_exposed) {
    for (const Queue& queue : *readers) queue.impl().pending.load()->issue(std::array{&block});
  }
  return block;
}

/// The real block, once `mark` has exposed it and no work on it is pending.
template <class Mark>
runtime::Block& expose(const Memory& memory, const Mark& mark) {
  const runtime::Block& handle = runtime::behind_proxy(memory).handle();
  // The caller may have waited for the device by other means, which did not cover pending work.
  const auto catch_up = [&] {
    if (handle.pending != nullptr) memory.queue().impl().wait();
  };
  catch_up();
  runtime::Block& block = memory.impl();
  block.escaped = true;
  mark(block.exposures);
  catch_up();  // Another thread may have recorded more just before the mark.
  return block;
}

}  // namespace

runtime::Block& runtime::Block::allocate_backing() {
  Block* const fresh = owner->pool().allocate(*owner, kind, size);
  Block* earlier = nullptr;
  if (backing.compare_exchange_strong(earlier, fresh)) return *fresh;
  const Memory unneeded(fresh);
  return *earlier;
}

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

Memory runtime::placeholder_memory(const Queue& queue, UsmKind kind, std::size_t bytes) {
  check_request(queue.device(), kind, bytes);
  Block* block = unpooled_block(queue, kind, &no_address, bytes);
  block->is_placeholder = true;
  return Memory(block);
}

Memory runtime::proxy_memory(const Queue& queue, const Memory& model,
                             std::shared_ptr<Proxy> proxy) {
  Block* block = unpooled_block(queue, model.kind(), &no_address, model.size());
  block->proxy = std::move(proxy);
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
  if (block_ != nullptr) block_->references.fetch_add(1, std::memory_order_relaxed);
}

Memory::~Memory() {
  if (block_ == nullptr) return;
  const bool must_tell =
      block_->is_watched.load(std::memory_order_relaxed) && block_->references == 2;
  if (!(must_tell ? drop_watched_reference(*block_) : drop_reference(*block_))) return;
  if (block_->is_pooled()) {
    block_->owner->pool().release(block_);
  } else {
    discard(block_);
  }
}

std::byte* Memory::data() const {
  return expose(*this, [](auto& exposures) { exposures |= runtime::Block::kForEver; }).data;
}

Export::Export(const Memory& memory)
    : memory_(runtime::behind_proxy(memory)),
      data_(expose(memory_, [](auto& exposures) { ++exposures; }).data) {}

Export::~Export() { --memory_.handle().real()->exposures; }

runtime::Block& runtime::readable(const Memory& memory) {
  Block& block = memory.handle();
  return block.is_ready() && !block.is_exposed() ? block : make_ready(memory);
}

runtime::Block& Memory::impl() const {
  runtime::behind_proxy(*this).handle().note_write();
  return runtime::readable(*this);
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
