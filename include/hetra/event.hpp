#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "hetra/context.hpp"
#include "hetra/detail/driver_values.hpp"
#include "hetra/enums.hpp"
#include "hetra/export.hpp"

namespace hetra {
namespace runtime {
struct EventImpl;
}

/// A point in a queue's work. Copies name the same event.
class HETRA_API Event {
 public:
  /// An event of the host that is already complete.
  Event() = default;
  /// For hetra's own use.
  Event(std::shared_ptr<runtime::EventImpl> impl, std::span<const Event> dependencies);
  /// An event around a driver's own event of the context.
  static Event from_native(const Context& context, NativeHandle handle);

  /// Blocks until the work up to this point has ended.
  void wait() const;
  /// How far that work has come. Does not block.
  EventStatus status() const;
  /// The back end of its queue.
  Backend backend() const;
  /// Waits for the event. Throws unless its queue was made with `enable_profiling`.
  EventTimes times() const;
  /// The events that the command was told to wait for, without their own lists.
  std::vector<Event> wait_list() const;

  /// The driver's own handle; see NativeHandle.
  NativeHandle native() const;
  /// Null for the default event.
  runtime::EventImpl* impl() const { return impl_.get(); }
  /// Whether both name the same event.
  friend bool operator==(const Event& a, const Event& b) { return a.impl_ == b.impl_; }

 private:
  std::shared_ptr<runtime::EventImpl> impl_;
  /// Not part of `impl_`, or the last event of a long chain would keep all of it alive.
  std::vector<std::shared_ptr<runtime::EventImpl>> dependencies_;
};

/// Events of any back end for a command to wait for. For one of another context, the call itself
/// waits.
using Dependencies = std::span<const Event>;

}  // namespace hetra
