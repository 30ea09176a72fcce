#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>

#include "base/immovable.hpp"
#include "driver/driver.hpp"
#include "hetra/memory.hpp"

namespace hetra::runtime {

class QueueImpl;

/// Memory that is yet to be made.
class Placeholder {
 public:
  virtual ~Placeholder() = default;
  /// Gives the same each time.
  virtual const Memory& materialize() = 0;
};

/// Memory whose `impl` is that of what the placeholder gives.
Memory placeholder_memory(const Queue& queue, UsmKind kind, std::size_t bytes,
                          std::shared_ptr<Placeholder> placeholder);

/// One allocation, and the queue whose order governs it.
///
/// No event is kept per operation. Instead the block belongs to the queue that used it last, and
/// another queue takes it over by waiting for all of that queue's work so far.
struct Block : Immovable {
  /// Orders `queue`'s later work after every earlier use of the block.
  void claim(QueueImpl& queue) {
    if (holder.load() != &queue) [[unlikely]] {
      hand_over(queue);
    }
  }
  void hand_over(QueueImpl& queue);

  /// Whether kernels on `queue` can use the block.
  bool is_usable_on(const QueueImpl& queue);

  bool is_pooled() const { return capacity != 0; }
  /// Whether this stands for host memory that the caller keeps alive.
  bool is_borrowed() const { return !is_pooled() && !is_imported; }

  /// Memory from elsewhere may lie within any other block.
  bool may_overlap(const Block& other) const {
    return this == &other || !is_pooled() || !other.is_pooled();
  }

  std::byte* data = nullptr;
  /// The bytes asked for.
  std::size_t size = 0;
  /// The bytes allocated; zero for memory that was allocated elsewhere.
  std::size_t capacity = 0;
  UsmKind kind = UsmKind::device;
  driver::Device* device = nullptr;
  /// For `Memory::from_native`: that it is one, and what keeps it allocated.
  bool is_imported = false;
  std::shared_ptr<void> keeper;
  /// If this is set, `data` is not null but means nothing.
  std::shared_ptr<Placeholder> placeholder;

  std::atomic<std::uint32_t> references = 0;
  /// Set once the address has left hetra, which then no longer knows who uses it.
  std::atomic<bool> escaped = false;
  /// `owner.get()`, readable without the lock; null during a hand-over.
  std::atomic<QueueImpl*> holder = nullptr;
  std::mutex mutex;
  /// Null while the block is in a free list.
  std::shared_ptr<QueueImpl> owner;
  /// The next block in its free list.
  Block* next = nullptr;
  /// How many sweeps the pool had made when the block entered its free list.
  std::uint64_t cached_at = 0;
};

/// Runs `submit`, which puts work on `queue` that uses `blocks`, after their earlier uses.
template <class Submit>
void use_blocks(QueueImpl& queue, std::span<Block* const> blocks, const Submit& submit) {
  for (Block* block : blocks) block->claim(queue);
  submit();
  // Another thread may have taken a block over just before our work went in, and so not wait for
  // it.
  for (Block* block : blocks) block->claim(queue);
}

}  // namespace hetra::runtime
