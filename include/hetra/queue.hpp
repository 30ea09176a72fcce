#pragma once

#include <cstddef>
#include <initializer_list>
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

class Kernel;
class KernelArgument;
class Region;
struct Range;

/// The options of a new queue.
struct QueueProperties {
  /// Only reported back: every queue runs its work in order.
  bool in_order = false;
  /// Whether the queue's events have times.
  bool enable_profiling = false;
  /// Told of failures in the queue's work.
  ErrorHandler error_handler = nullptr;
};

/// An ordered stream of work for one device. Queues are equal only as copies of one queue.
///
/// A command also waits for earlier work on its memory from other queues, and that memory is not
/// reused before the command has ended.
class HETRA_API Queue {
 public:
  /// A new queue in the device's default context.
  explicit Queue(Device device, QueueProperties properties = {});
  /// A new queue in `context`, which must hold `device`.
  Queue(const Context& context, Device device, QueueProperties properties = {});
  /// For hetra's own use.
  explicit Queue(std::shared_ptr<runtime::QueueImpl> impl) : impl_(std::move(impl)) {}
  /// A queue around an in-order one of the context. `owner` is let go once the last copy has gone
  /// and its work has ended.
  static Queue from_native(const Context& context, NativeHandle handle,
                           std::shared_ptr<void> owner = nullptr);

  /// The one queue that stands for a device, on every thread. Arrays are made on it by default.
  static Queue cached(Device device = {});
  /// The one queue that stands for a device in `context`.
  static Queue cached(const Context& context, Device device);

  /// The device that runs its work.
  Device device() const;
  /// The context whose memory it can use.
  const Context& context() const;
  /// The options that it was made with.
  QueueProperties properties() const;

  /// Blocks until all work submitted so far has ended.
  void wait() const;
  /// Makes later work wait for `dependencies`. The event completes when they and all earlier work
  /// have.
  Event submit_barrier(Dependencies dependencies = {}) const;
  /// Makes later work wait for the work so far on a native queue of the context. Does not block.
  void follow_native(NativeHandle other) const;
  /// The reverse: later work on the native queue waits for this one's work so far.
  void precede_native(NativeHandle other) const;

  /// Runs `kernel`, having checked the range and the arguments against what is known of it.
  Event submit(const Kernel& kernel, std::span<const KernelArgument> arguments, const Range& range,
               Dependencies dependencies = {}) const;
  /// `submit` with the arguments in braces: `queue.submit(kernel, {x, 2.0F}, {.global = {n}})`.
  Event submit(const Kernel& kernel, std::initializer_list<KernelArgument> arguments,
               const Range& range, Dependencies dependencies = {}) const;
  /// Copies all of `source` to the start of `target`. If they overlap, or either is an allocation
  /// that this queue cannot use, the call itself waits for the copy.
  Event copy(const Region& target, const Region& source, Dependencies dependencies = {}) const;
  /// Like `copy(target, source).wait()`, but faster.
  void copy_and_wait(const Region& target, const Region& source) const;
  /// Repeats a pattern of 1, 2, 4, 8 or 16 bytes, to whose size `target` must be aligned.
  Event fill(const Region& target, std::span<const std::byte> pattern,
             Dependencies dependencies = {}) const;
  /// Hints that the device will soon use this shared memory.
  Event prefetch(const Region& region, Dependencies dependencies = {}) const;

  /// Holds `object` until `event`, of this queue, has completed. It is then let go during some
  /// later wait or call of this function, never on a driver's thread.
  void keep_alive(std::shared_ptr<void> object, const Event& event) const;

  /// The driver's own handle; see NativeHandle.
  NativeHandle native() const;
  /// For hetra's own use.
  runtime::QueueImpl& impl() const { return *impl_; }
  /// Whether both are copies of one queue.
  friend bool operator==(const Queue&, const Queue&) = default;

 private:
  std::shared_ptr<runtime::QueueImpl> impl_;
};

/// Tells queues apart in messages: "queue 2 of cuda:gpu:0".
HETRA_API std::string to_string(const Queue& queue);

/// Blocks until every queue is idle.
HETRA_API void wait_for_all_queues();

}  // namespace hetra
