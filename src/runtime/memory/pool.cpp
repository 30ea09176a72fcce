#include "runtime/memory/pool.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <set>

#include "base/address_space.hpp"
#include "base/blocking.hpp"
#include "base/settings.hpp"
#include "base/text.hpp"
#include "runtime/memory/directory.hpp"
#include "runtime/profiling/span.hpp"
#include "runtime/queues/live_queues.hpp"
#include "runtime/queues/queue.hpp"

namespace hetra::runtime {
namespace {

/// Each power of two is cut into 2^kStepBits classes.
constexpr int kStepBits = 5;

constexpr std::size_t kUnlimited = std::numeric_limits<std::size_t>::max();

/// The process's `address_space_limit` at the last fresh allocation.
constinit std::atomic<std::size_t> known_address_space = kUnlimited;

/// A CPU's memory is also every other program's, and running out of it is not reported. Under a
/// limit, NumPy and the others in the process would run out first.
std::size_t cache_limit(const DeviceInfo& info) {
  if (info.device_type != DeviceType::cpu) return info.global_mem_size / 2;
  return std::min<std::size_t>(info.global_mem_size / 8,
                               known_address_space.load(std::memory_order_relaxed) / 32);
}

/// The least fresh memory between two sweeps. Allocating again costs a GPU far more than a CPU.
std::size_t least_between_sweeps(const DeviceInfo& info) {
  return info.device_type == DeviceType::cpu ? std::size_t{64} << 20 : cache_limit(info) / 8;
}

/// The pattern is a large number in any type, so that no tolerance hides it.
void poison(QueueImpl& queue, const Block& block) {
  constexpr std::size_t kMostBytes = std::size_t{64} << 20;
  queue.driver().fill(block.data, std::min(block.capacity, kMostBytes), std::array{std::byte{0x7B}},
                      nullptr);
}

Block*& list_of(FreeLists& free_lists, UsmKind kind, SizeClass size) {
  std::vector<Block*>& lists = free_lists.lists[static_cast<std::size_t>(kind)];
  if (size.index >= lists.size()) lists.resize(size.index + 1);
  return lists[size.index];
}

}  // namespace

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

SizeClass::SizeClass(std::size_t bytes) {
  const std::size_t last = (std::max<std::size_t>(bytes, 1) - 1) / driver::kAlignment;
  const int shift = std::max(static_cast<int>(std::bit_width(last)) - kStepBits - 1, 0);
  index = (static_cast<std::size_t>(shift) << kStepBits) + (last >> shift);
  capacity = (((last >> shift) + 1) << shift) * driver::kAlignment;
}

Pool::Pool(driver::Context& driver)
    : driver_(driver), poisons_(number_setting("HETRA_POISON_MEMORY", 0).value_or(0) != 0) {}

Block* Pool::allocate(QueueImpl& queue, UsmKind kind, std::size_t bytes) {
  check_request(queue.device, kind, bytes);
  Block* block = nullptr;
  {
    const std::scoped_lock lock(mutex_);
    Block*& list = list_of(queue.free_lists, kind, SizeClass(bytes));
    if (list != nullptr && list->capacity >= bytes) {
      block = std::exchange(list, list->next);
      usage_.cached -= block->capacity;
      usage_.in_use += block->capacity;
    }
  }
  if (block == nullptr) block = allocate_fresh(queue, kind, bytes);
  block->note_write();
  block->size = bytes;
  block->holder.store(&queue, std::memory_order_relaxed);
  block->owner = queue.shared_from_this();
  block->references.store(1, std::memory_order_release);
  if (poisons_) [[unlikely]] {
    try {
      poison(queue, *block);
    } catch (const Error&) {
      block->references = 0;
      release(block);
      throw;
    }
  }
  return block;
}

Block* Pool::allocate_fresh(QueueImpl& queue, UsmKind kind, std::size_t bytes) {
  auto block = std::make_unique<Block>();
  block->kind = kind;
  block->device = &queue.device.impl();
  block->capacity =
      std::min<std::size_t>(SizeClass(bytes).capacity, queue.device.info().max_mem_alloc_size);
  const Span span(Activity::allocation, queue.device, cat(kind, " memory"), block->capacity);
  known_address_space = address_space_limit().value_or(kUnlimited);
  sweep_if_due(queue.device.info(), block->capacity);
  void* data = driver_.allocate(*block->device, kind, block->capacity);
  if (data == nullptr) {
    empty_all_free_lists();
    if (queue.device.info().has_aspect_cpu || kind != UsmKind::device) release_host_caches();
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
      block->exposures = 0;
      drain(queue->context);
    }
    if (block->device == &queue->device.impl() &&
        block->capacity <= cache_limit(queue->device.info())) {
      if (try_cache(*queue, block)) return;
      // What is kept may be of sizes that the program has done with; this one is current.
      empty_all_free_lists();
      if (try_cache(*queue, block)) return;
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

bool Pool::try_cache(QueueImpl& queue, Block* block) {
  const std::scoped_lock lock(mutex_);
  if (usage_.cached + block->capacity > cache_limit(queue.device.info())) return false;
  block->next =
      std::exchange(list_of(queue.free_lists, block->kind, SizeClass(block->capacity)), block);
  block->cached_at = sweeps_;
  usage_.cached += block->capacity;
  usage_.in_use -= block->capacity;
  return true;
}

Block* Pool::take_older(QueueImpl& queue, std::uint64_t sweep) noexcept {
  const std::scoped_lock lock(mutex_);
  Block* taken = nullptr;
  for (auto& lists : queue.free_lists.lists) {
    for (Block*& list : lists) {
      // The newest come first.
      Block** link = &list;
      while (*link != nullptr && (*link)->cached_at >= sweep) link = &(*link)->next;
      while (*link != nullptr) {
        Block* block = std::exchange(*link, (*link)->next);
        block->next = std::exchange(taken, block);
        usage_.cached -= block->capacity;
      }
    }
  }
  return taken;
}

bool Pool::empty_free_lists(QueueImpl& queue) noexcept {
  return free_after(queue, take_older(queue, std::numeric_limits<std::uint64_t>::max()));
}

void Pool::sweep_if_due(const DeviceInfo& info, std::size_t fresh_bytes) {
  std::uint64_t previous = 0;
  {
    const std::scoped_lock lock(mutex_);
    fresh_since_sweep_ += fresh_bytes;
    if (fresh_since_sweep_ <= std::max(least_between_sweeps(info), usage_.in_use + fresh_bytes)) {
      return;
    }
    fresh_since_sweep_ = 0;
    previous = sweeps_++;
  }
  for (const Queue& queue : live_queues()) {
    if (&queue.impl().pool() != this) continue;
    if (Block* stale = take_older(queue.impl(), previous)) free_after(queue.impl(), stale);
  }
}

void Pool::empty_all_free_lists() {
  for (const Queue& queue : live_queues()) {
    if (&queue.impl().pool() == this) empty_free_lists(queue.impl());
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

bool release_host_caches() {
  bool kept_any = false;
  for (const Queue& queue : live_queues()) {
    Pool& pool = queue.impl().pool();
    if (!queue.device().info().has_aspect_cpu || pool.usage().cached == 0) continue;
    kept_any = true;
    pool.empty_free_lists(queue.impl());
  }
  return kept_any;
}

bool make_room(std::size_t bytes) {
  return !address_space_limit() || can_map(bytes) || (release_host_caches() && can_map(bytes));
}

}  // namespace hetra::runtime

namespace hetra {

PoolUsage pool_usage(const std::optional<Context>& context) {
  runtime::issue_all_queues();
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
  // A wait lets go of what was held for queued work, perhaps into another queue's free lists.
  for (const Queue& queue : queues) queue.wait();
  for (const Queue& queue : queues) queue.impl().pool().empty_free_lists(queue.impl());
}

}  // namespace hetra
