#pragma once

#include <memory>

#include "runtime/queues/queue.hpp"

namespace hetra::runtime {

/// Whether this thread is within an `Interruptible`.
bool is_interruptible();

/// Calls this thread's check, if it has one.
void check_for_interruption();

/// Returns once the event has completed or failed, unless this thread's check throws first.
void await_interruptibly(const std::shared_ptr<EventImpl>& event);

}  // namespace hetra::runtime
