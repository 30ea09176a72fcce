#pragma once

#include <memory>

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

  void wait() const;
  EventStatus status() const;
  Backend backend() const;

 private:
  friend class Queue;
  std::shared_ptr<runtime::EventImpl> impl_;
};

}  // namespace hetra
