#pragma once

#include <cstdint>
#include <memory>

#include "driver/driver.hpp"
#include "hetra/queue.hpp"
#include "runtime/context.hpp"

namespace hetra::runtime {

class QueueImpl : Pinned, public std::enable_shared_from_this<QueueImpl> {
 public:
  QueueImpl(Context context, Device device, QueueProperties properties);
  /// Waits for the queue's work, then frees the blocks that were kept for it.
  ~QueueImpl();

  driver::Queue& driver() const { return *driver_; }
  Pool& pool() const { return context.impl().pool(); }

  /// Blocks until the queue is idle. An error names the device.
  void finish() const;
  /// Makes this queue's later work wait for the earlier work of `other`, of the same context.
  void follow(const QueueImpl& other) const;

  const Context context;
  const Device device;
  const QueueProperties properties;
  /// Tells queues apart in messages.
  const std::uint64_t number;
  KernelCache& kernels;
  /// Guarded by the pool.
  Shelf shelf;

 private:
  std::unique_ptr<driver::Queue> driver_;
};

/// Blocks until all queues of `context` are idle.
void drain(const Context& context);

struct EventImpl {
  Context context;
  std::unique_ptr<driver::Event> driver;
};

}  // namespace hetra::runtime
