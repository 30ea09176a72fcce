#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

#include "hetra/enums.hpp"
#include "hetra/export.hpp"
#include "hetra/queue.hpp"

namespace hetra {
namespace runtime {
struct Block;
}

/// A block of unified shared memory. Copies share it, and the last one returns it to the pool.
class HETRA_API Memory {
 public:
  /// Allocates `bytes` uninitialised bytes, aligned to 64, for use on `queue`.
  Memory(const Queue& queue, UsmKind kind, std::size_t bytes);
  /// Stands for the caller's host memory, which must outlive every copy.
  static Memory borrow_host(void* data, std::size_t bytes);
  /// Stands for memory of the queue's context that was allocated elsewhere. `owner` is let go once
  /// the last copy has gone and hetra's work on the memory has ended.
  static Memory from_native(const Queue& queue, UsmKind kind, void* data, std::size_t bytes,
                            std::shared_ptr<void> owner = nullptr);

  /// Takes over one reference.
  explicit Memory(runtime::Block* block) : block_(block) {}
  /// Shares the block.
  Memory(const Memory& other) noexcept;
  /// Takes the block, and leaves `other` with none.
  Memory(Memory&& other) noexcept : block_(std::exchange(other.block_, nullptr)) {}
  /// Lets go of its block, and shares that of `other`.
  Memory& operator=(Memory other) noexcept {
    std::swap(block_, other.block_);
    return *this;
  }
  /// Lets go of the block.
  ~Memory();

  /// The address, for use outside hetra. hetra cannot see such uses, so from now on the block is
  /// reused only after all queues of its context have drained, and operations on it are not
  /// deferred. If some have been, this first waits for them.
  std::byte* data() const;
  /// Its size in bytes.
  std::size_t size() const;
  /// Whether it is device, shared or host memory.
  UsmKind kind() const;
  /// The device that it was allocated for.
  Device device() const;
  /// The queue that used it last. Once that is idle, so is the memory.
  Queue queue() const;
  /// Whether kernels on `queue` can use it.
  bool is_usable_on(const Queue& queue) const;

  /// For hetra's own use. It issues the pending work on the memory.
  runtime::Block& impl() const;
  /// For hetra's own use. It issues nothing.
  runtime::Block& handle() const { return *block_; }
  /// Whether both share one block.
  friend bool operator==(const Memory&, const Memory&) = default;

 private:
  runtime::Block* block_;
};

/// The kind of memory at an address that any library allocated for `device`. Only CUDA can tell.
HETRA_API std::optional<UsmKind> usm_kind_at(Device device, const void* address);

/// What a memory pool holds, in bytes.
struct PoolUsage {
  /// Allocated, and not yet freed.
  std::size_t in_use = 0;
  /// Freed, and kept for later allocations.
  std::size_t cached = 0;
};

/// What the pool of one context holds, or those of all contexts.
HETRA_API PoolUsage pool_usage(const std::optional<Context>& context = {});
/// Waits for the queues of one context, or of all, and returns what is cached to the driver.
HETRA_API void release_cached(const std::optional<Context>& context = {});

}  // namespace hetra
