#include "runtime/pool.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "base/blocking.hpp"
#include "base/text.hpp"
#include "runtime/directory.hpp"
#include "runtime/live_queues.hpp"
#include "runtime/queue.hpp"
#include "runtime/span.hpp"

namespace hetra::runtime {
namespace {

/// Each power of two is cut into 2^kStepBits classes.
constexpr int kStepBits = 5;

/// A CPU's memory is also every other program's, and running out of it is not reported.
std::size_t cache_limit(const DeviceInfo& info) {
  return info.global_mem_size / (info.device_type == DeviceType::cpu ? 8 : 2);
}

Block*& list_of(Shelf& shelf, UsmKind kind, SizeClass size) {
  std::vector<Block*>& lists = shelf.lists[static_cast<std::size_t>(kind)];
  if (size.index >= lists.size()) lists.resize(size.index + 1);
  return lists[size.index];
}

void check_request(Device device, UsmKind kind, std::size_t bytes) {
  device.impl().platform.check_process();
  const DeviceInfo& info = device.info();
  if (!info.offers(kind)) {
    fail(Errc::allocation, device, " has no ", kind, " memory; ",
         info.offers(UsmKind::device) ? "use usm_type='device'" : "use another device");
  }
  if (bytes > info.max_mem_alloc_size) {
    fail(Errc::allocation, "cannot allocate ", bytes, " bytes on ", device,
         ", whose max_mem_alloc_size is ", info.max_mem_alloc_size, "; split the data");
  }
}

}  // namespace

SizeClass::SizeClass(std::size_t bytes) {
  const std::size_t last = (std::max<std::size_t>(bytes, 1) - 1) / driver::kAlignment;
  const int shift = std::max(static_cast<int>(std::bit_width(last)) - kStepBits - 1, 0);
  index = (static_cast<std::size_t>(shift) << kStepBits) + (last >> shift);
  capacity = (((last >> shift) + 1) << shift) * driver::kAlignment;
}

Block* Pool::allocate(QueueImpl& queue, UsmKind kind, std::size_t bytes) {
  check_request(queue.device, kind, bytes);
  Block* block = nullptr;
  {
    const std::scoped_lock lock(mutex_);
    Block*& list = list_of(queue.shelf, kind, SizeClass(bytes));
    if (list != nullptr && list->capacity >= bytes) {
      block = std::exchange(list, list->next);
      usage_.cached -= block->capacity;
      usage_.in_use += block->capacity;
    }
  }
  if (block == nullptr) block = allocate_fresh(queue, kind, bytes);
  block->size = bytes;
  block->holder.store(&queue, std::memory_order_relaxed);
  block->owner = queue.shared_from_this();
  block->references.store(1, std::memory_order_release);
  return block;
}

Block* Pool::allocate_fresh(QueueImpl& queue, UsmKind kind, std::size_t bytes) {
  auto block = std::make_unique<Block>();
  block->kind = kind;
  block->device = &queue.device.impl();
  block->capacity =
      std::min<std::size_t>(SizeClass(bytes).capacity, queue.device.info().max_mem_alloc_size);
  const Span span(Activity::allocation, queue.device, cat(kind, " memory"), block->capacity);
  void* data = driver_.allocate(*block->device, kind, block->capacity);
  if (data == nullptr) {
    empty_all_shelves();
    data = driver_.allocate(*block->device, kind, block->capacity);
  }
  if (data == nullptr) {
    const PoolUsage now = usage();
    fail(Errc::allocation, queue.device, " has no room for ", bytes, " bytes of ", kind,
         " memory, with ", now.in_use, " bytes in use and ", now.cached,
         " cached; delete arrays or work in smaller pieces");
  }
  block->data = static_cast<std::byte*>(data);
  enter_block(*block);
  const std::scoped_lock lock(mutex_);
  usage_.in_use += block->capacity;
  return block.release();
}

void Pool::release(Block* block) noexcept {
  // This may be the last reference to the queue, and through it to this pool.
  const std::shared_ptr<QueueImpl> queue = std::move(block->owner);
  try {
    if (block->escaped.load(std::memory_order_relaxed)) {
      block->escaped = false;
      drain(queue->context);
    }
    if (block->device == &queue->device.impl() &&
        block->capacity <= cache_limit(queue->device.info())) {
      if (try_shelve(*queue, block)) return;
      // What is kept may be of sizes that the program has done with; this one is current.
      empty_all_shelves();
      if (try_shelve(*queue, block)) return;
    }
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the block is freed instead.
  }
  {
    const std::scoped_lock lock(mutex_);
    usage_.in_use -= block->capacity;
  }
  block->next = nullptr;
  free_after(*queue, block);
}

bool Pool::try_shelve(QueueImpl& queue, Block* block) {
  const std::scoped_lock lock(mutex_);
  if (usage_.cached + block->capacity > cache_limit(queue.device.info())) return false;
  block->next = std::exchange(list_of(queue.shelf, block->kind, SizeClass(block->capacity)), block);
  usage_.cached += block->capacity;
  usage_.in_use -= block->capacity;
  return true;
}

bool Pool::empty_shelf(QueueImpl& queue) noexcept {
  Block* all = nullptr;
  {
    const std::scoped_lock lock(mutex_);
    for (auto& lists : queue.shelf.lists) {
      for (Block*& list : lists) {
        while (list != nullptr) {
          Block* block = std::exchange(list, list->next);
          block->next = std::exchange(all, block);
          usage_.cached -= block->capacity;
        }
      }
    }
  }
  return free_after(queue, all);
}

void Pool::empty_all_shelves() {
  for (const Queue& queue : live_queues()) {
    if (&queue.impl().pool() == this) empty_shelf(queue.impl());
  }
}

bool Pool::free_after(QueueImpl& queue, Block* list) noexcept {
  const bool succeeded = queue.settle();
  if (list == nullptr || !queue.device.impl().platform.is_usable()) return succeeded;
  const BlockingScope blocking;
  while (list != nullptr) {
    const std::unique_ptr<Block> block(std::exchange(list, list->next));
    remove_block(*block);
    driver_.free(block->data, block->kind, block->capacity);
  }
  return succeeded;
}

PoolUsage Pool::usage() {
  const std::scoped_lock lock(mutex_);
  return usage_;
}

}  // namespace hetra::runtime

namespace hetra {

PoolUsage pool_usage(const std::optional<Context>& context) {
  if (context) return context->impl().pool().usage();
  // A pool holds nothing once its queues have gone.
  const std::vector<Queue> queues = runtime::live_queues();
  std::set<runtime::Pool*> pools;
  for (const Queue& queue : queues) pools.insert(&queue.impl().pool());
  PoolUsage total;
  for (runtime::Pool* pool : pools) {
    const PoolUsage usage = pool->usage();
    total.in_use += usage.in_use;
    total.cached += usage.cached;
  }
  return total;
}

void release_cached(const std::optional<Context>& context) {
  std::vector<Queue> queues = runtime::live_queues();
  std::erase_if(queues, [&](const Queue& queue) { return context && queue.context() != *context; });
  // A wait lets go of what was held for queued work, perhaps onto another queue's shelf.
  for (const Queue& queue : queues) queue.wait();
  for (const Queue& queue : queues) queue.impl().pool().empty_shelf(queue.impl());
}

}  // namespace hetra
