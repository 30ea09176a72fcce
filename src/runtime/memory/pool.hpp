#pragma once

#include <array>
#include <cstddef>
#include <mutex>
#include <vector>

#include "driver/driver.hpp"
#include "runtime/memory/block.hpp"

namespace hetra::runtime {

/// The size to which a request is rounded up: by under 64 bytes, or by at most 1/32.
struct SizeClass {
  explicit SizeClass(std::size_t bytes);

  std::size_t index;
  std::size_t capacity;
};

/// Throws if the device could never give such memory.
void check_request(Device device, UsmKind kind, std::size_t bytes);

/// The free blocks that one queue used last. Being in order, it can reuse them at once.
struct FreeLists {
  /// By kind and size class.
  std::array<std::vector<Block*>, 3> lists;
};

/// A context's allocator. Going to the driver is slow and may stall the device, so freed blocks are
/// kept, up to a share of the device's memory.
///
/// A program that keeps asking for new sizes has done with the old ones. So whenever fresh
/// allocations add up to the memory in use, a sweep frees the blocks that have lain idle since the
/// sweep before. A loop that finds all its sizes in the free lists causes none.
class Pool : Immovable {
 public:
  explicit Pool(driver::Context& driver);

  /// A block with one reference, owned by `queue`. If the driver has no memory left, frees every
  /// kept block and tries once more.
  Block* allocate(QueueImpl& queue, UsmKind kind, std::size_t bytes);
  /// Takes back a block that has no references.
  void release(Block* block) noexcept;
  /// Waits for `queue`, then frees the blocks in its free lists. Returns whether its work
  /// succeeded.
  bool empty_free_lists(QueueImpl& queue) noexcept;

  PoolUsage usage();

 private:
  Block* allocate_fresh(QueueImpl& queue, UsmKind kind, std::size_t bytes);
  bool try_cache(QueueImpl& queue, Block* block);
  void empty_all_free_lists();
  void sweep_if_due(const DeviceInfo& info, std::size_t fresh_bytes);
  /// Takes the blocks that were cached before this sweep out of the queue's free lists, as one
  /// list.
  Block* take_older(QueueImpl& queue, std::uint64_t sweep) noexcept;
  bool free_after(QueueImpl& queue, Block* list) noexcept;

  driver::Context& driver_;
  /// From `HETRA_POISON_MEMORY`.
  const bool poisons_;
  std::mutex mutex_;
  PoolUsage usage_;
  std::uint64_t sweeps_ = 0;
  std::size_t fresh_since_sweep_ = 0;
};

/// Frees what the pools of CPUs keep, since that is the process's own memory. Returns whether they
/// kept any.
bool release_host_caches();

/// For a library that cannot fail gracefully: whether the process may map `bytes` more, once the
/// pools have given way if need be.
bool make_room(std::size_t bytes);

}  // namespace hetra::runtime
