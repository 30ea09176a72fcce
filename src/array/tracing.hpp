#pragma once

// What the array functions know of a fused call. trace.cpp has the rest.

#include "hetra/memory.hpp"

namespace hetra {

class Tracing {
 public:
  /// This thread's, or null if it is in no fused call.
  static inline constinit thread_local Tracing* active = nullptr;

  /// Memory that stands for `memory` until the call ends.
  virtual Memory traced(const Queue& queue, Memory memory) = 0;
  /// Notes a queue on which the call has recorded a pass.
  virtual void note_use(const Queue& queue) = 0;

 protected:
  ~Tracing() = default;
};

}  // namespace hetra
