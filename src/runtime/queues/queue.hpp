#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <memory>
#include <mutex>
#include <typeindex>

#include "base/once_map.hpp"
#include "driver/driver.hpp"
#include "hetra/queue.hpp"
#include "runtime/devices/context.hpp"
#include "runtime/queues/pending_work.hpp"

namespace hetra::runtime {

class QueueImpl : Immovable, public std::enable_shared_from_this<QueueImpl> {
 public:
  /// Makes the driver's queue unless it is given one.
  QueueImpl(Context context, Device device, QueueProperties properties,
            std::unique_ptr<driver::Queue> adopted = nullptr);
  /// Waits for the queue's work, then frees the blocks that were kept for it.
  ~QueueImpl();

  driver::Queue& driver() const {
    device.impl().platform.check_process();
    if (!is_used_.load(std::memory_order_relaxed)) is_used_ = true;
    return *driver_;
  }
  Pool& pool() const { return context.impl().pool(); }

  /// Gives the device all the work that the queue holds back. The waits below do not.
  void issue_pending() const {
    PendingWork* const work = pending.load(std::memory_order_acquire);
    if (work != nullptr && work->has_work) work->issue_all();
  }

  /// Blocks until the queue is idle. An error names the device.
  void finish() const;
  /// Likewise, but an `Interruptible` may end it, so no queued work may use the caller's memory.
  void wait() const;
  /// For those who cannot throw: keeps a failure for the next wait, and returns false.
  bool settle() const noexcept;
  /// Queues a copy between host memory and `blocks`, or within those, which it has claimed.
  void copy(std::span<Block* const> blocks, void* target, const void* source, std::size_t bytes,
            driver::Done done) const;
  /// Claims the blocks, copies likewise, and blocks until the queue is idle.
  void copy_and_wait(std::span<Block* const> blocks, void* target, const void* source,
                     std::size_t bytes);
  /// Makes this queue's later work wait for the earlier work of `other`, of the same context.
  void follow(const QueueImpl& other) const;
  void follow(Dependencies dependencies) const;

  /// The queue's one `T`, made from the queue on first use, and destroyed once that is idle. It
  /// must not keep the queue.
  template <class T>
  T& attachment() {
    const auto make = [&] { return std::make_shared<T>(Queue(shared_from_this())); };
    return *static_cast<T*>(attachments_.get(typeid(T), make).get());
  }

  const Context context;
  const Device device;
  const QueueProperties properties;
  /// Tells queues apart in messages.
  const std::uint64_t number;
  KernelCache& kernels;
  /// Whether the driver's queue is known outside hetra, and so must not serve a later one.
  std::atomic<bool> is_shared;
  void* binding = nullptr;
  /// What keeps an adopted queue of the driver's in being.
  std::shared_ptr<void> keeper;
  /// Null until an operation is first held back. The queue owns it.
  std::atomic<PendingWork*> pending = nullptr;
  /// Whether the queue lives as long as the process.
  std::atomic<bool> is_cached = false;
  /// Guarded by the pool.
  FreeLists free_lists;

 private:
  bool may_have_work() const { return !device.info().has_aspect_host && is_used_; }
  void report_kept_failure() const;

  std::unique_ptr<driver::Queue> driver_;
  /// Until then there is nothing to wait for.
  mutable std::atomic<bool> is_used_;
  mutable std::mutex failure_mutex_;
  mutable std::exception_ptr kept_failure_;
  OnceMap<std::type_index, std::shared_ptr<void>> attachments_;
};

/// The cached queue of the host device.
const Queue& host_queue();

/// Blocks until all queues of `context` are idle, other libraries' too if the driver can tell.
/// Each queue keeps its failure for its next wait.
void drain(const Context& context);

/// Tells the error handler of a failure in queued work, and throws it with the devices' names.
[[noreturn]] void report_late(const Error& error, std::span<const Device> devices,
                              ErrorHandler handler);

struct EventImpl {
  EventImpl(Context context, std::unique_ptr<driver::Event> driver, bool is_timed)
      : context(std::move(context)), driver(std::move(driver)), is_timed(is_timed) {}

  Context context;
  std::unique_ptr<driver::Event> driver;
  bool is_timed;
};

}  // namespace hetra::runtime
