#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>

#include "base/immovable.hpp"
#include "base/reallocated.hpp"
#include "driver/driver.hpp"
#include "hetra/memory.hpp"

namespace hetra::runtime {

class PendingWork;
class QueueImpl;

/// Memory that is allocated only once something needs its address. It throws now if the device
/// could never give that much.
Memory placeholder_memory(const Queue& queue, UsmKind kind, std::size_t bytes);

/// Stands between an array and its memory, and so can refuse a use of it.
class Proxy {
 public:
  virtual ~Proxy() = default;
  virtual const Memory& target() = 0;
};

/// Memory that stands for the target of `proxy`, which is like `model`.
Memory proxy_memory(const Queue& queue, const Memory& model, std::shared_ptr<Proxy> proxy);

/// One allocation, and the queue whose order governs it.
///
/// No event is kept per operation. Instead the block belongs to the queue that used it last, and
/// another queue takes it over by waiting for all of that queue's work so far.
///
/// An array's handle may instead be a block that only stands for one: a placeholder, or that of a
/// proxy. `Memory::impl` gives the real one.
struct Block final : Immovable, Reallocated<Block> {
  /// Orders `queue`'s later work after every earlier use of the block.
  void claim(QueueImpl& queue) {
    if (holder.load() != &queue) [[unlikely]] {
      hand_over(queue);
    }
  }
  void hand_over(QueueImpl& queue);

  /// Whether kernels on `queue` can use the block.
  bool is_usable_on(const QueueImpl& queue);

  /// This block, or for a placeholder the one that it stands for, which is null until `allocated`.
  Block* real() { return is_placeholder ? backing.load(std::memory_order_acquire) : this; }
  Block& allocated() {
    Block* const block = real();
    return block != nullptr ? *block : allocate_backing();
  }
  Block& allocate_backing();
  /// Call this on an array's handle before anything that may write to its memory.
  void note_write() { version.store(0, std::memory_order_relaxed); }
  /// Whether `data` is the memory's address, and no pending work uses it.
  bool is_ready() const {
    return !is_placeholder && proxy == nullptr &&
           pending.load(std::memory_order_acquire) == nullptr;
  }

  // These are for a real block.

  bool is_pooled() const { return capacity != 0; }
  /// Whether this stands for host memory that the caller keeps alive.
  bool is_borrowed() const { return !is_pooled() && !is_imported; }
  /// Whether others may read or write it without hetra's knowing.
  bool is_exposed() const { return !is_pooled() || exposures != 0; }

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
  /// If either is set, `data` is not null but means nothing.
  bool is_placeholder = false;
  std::shared_ptr<Proxy> proxy;
  /// What a placeholder has been given, with one reference.
  std::atomic<Block*> backing = nullptr;

  /// The pending work that uses the block, and has one of its references. It is cleared under the
  /// lock. `pending_entry` is that work's own.
  std::atomic<PendingWork*> pending = nullptr;
  void* pending_entry = nullptr;
  /// Whether that work writes it. If not, it can be read with the work left pending.
  std::atomic<bool> awaits_write = false;
  /// Whether that work must be told when its reference is the last.
  std::atomic<bool> is_watched = false;

  /// Zero, or a number that no other contents have had. Whoever wants to remember something about
  /// the contents gives them one, and `note_write` takes it away.
  std::atomic<std::uint64_t> version = 0;

  std::atomic<std::uint32_t> references = 0;
  /// Set once the address has left hetra, which then no longer knows who uses it.
  std::atomic<bool> escaped = false;
  /// The living `Export`s, and `kForEver` once a bare address has been given out.
  std::atomic<std::uint32_t> exposures = 0;
  static constexpr std::uint32_t kForEver = 1U << 31;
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

/// `memory`, or the target of its proxy.
inline const Memory& behind_proxy(const Memory& memory) {
  return memory.handle().proxy != nullptr ? memory.handle().proxy->target() : memory;
}
const Memory& behind_proxy(const Memory&&) = delete;

/// `memory.impl()`, for a caller who will not write to it.
Block& readable(const Memory& memory);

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
