#pragma once

#include <memory>
#include <span>
#include <string>
#include <utility>

#include "hetra/context.hpp"
#include "hetra/device.hpp"
#include "hetra/event.hpp"
#include "hetra/export.hpp"

namespace hetra {
namespace runtime {
class QueueImpl;
}

struct QueueProperties {
  /// Only reported back: every queue runs its work in order.
  bool in_order = false;
  bool enable_profiling = false;
};

/// An ordered stream of work for one device. Queues are equal only as copies of one queue.
class HETRA_API Queue {
 public:
  /// A new queue in the device's default context.
  explicit Queue(Device device, QueueProperties properties = {});
  /// A new queue in `context`, which must hold `device`.
  Queue(const Context& context, Device device, QueueProperties properties = {});
  explicit Queue(std::shared_ptr<runtime::QueueImpl> impl) : impl_(std::move(impl)) {}

  /// The one queue that stands for a device, on every thread. Arrays are made on it by default.
  static Queue cached(Device device = {});
  static Queue cached(const Context& context, Device device);

  Device device() const;
  const Context& context() const;
  QueueProperties properties() const;

  /// Blocks until all work submitted so far has ended.
  void wait() const;
  /// Makes later work wait for `dependencies`, which may be of any back end. The event completes
  /// when they and all earlier work have.
  Event submit_barrier(std::span<const Event> dependencies = {}) const;

  runtime::QueueImpl& impl() const { return *impl_; }
  friend bool operator==(const Queue&, const Queue&) = default;

 private:
  std::shared_ptr<runtime::QueueImpl> impl_;
};

/// Tells queues apart in messages: "queue 2 of cuda:gpu:0".
HETRA_API std::string to_string(const Queue& queue);

/// Blocks until every queue is idle.
HETRA_API void wait_for_all_queues();

}  // namespace hetra
