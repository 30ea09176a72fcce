// No driver's wait can be interrupted. So a short one is polled, and a long one is left to another
// thread.

#include "runtime/queues/interruption.hpp"

#include <chrono>
#include <future>
#include <stdexcept>
#include <thread>
#include <utility>

#include "base/blocking.hpp"
#include "hetra/embedding.hpp"

namespace hetra {
namespace {

using Clock = std::chrono::steady_clock;

/// Polling would take a core from a CPU device, and takes nothing from a GPU.
constexpr std::chrono::microseconds kPollingOnCpu{50};
constexpr std::chrono::milliseconds kBetweenChecks{50};

constinit thread_local Interruptible::Check current_check = nullptr;

bool completes_soon(const runtime::EventImpl& event) {
  const bool is_cpu = event.context.devices()[0].info().has_aspect_cpu;
  const auto deadline = Clock::now() + (is_cpu ? kPollingOnCpu : driver::kShortWait);
  while (event.driver->status() != EventStatus::complete) {
    if (Clock::now() > deadline) return false;
    if (is_cpu) std::this_thread::yield();
  }
  return true;
}

/// The future is not valid if there is nothing more to wait for, or no thread to be had.
std::future<void> start_waiting(const std::shared_ptr<runtime::EventImpl>& event) {
  const BlockingScope blocking;
  try {
    if (completes_soon(*event)) return {};
    std::packaged_task<void()> task([event] { event->driver->wait(); });
    std::future<void> ended = task.get_future();
    std::thread(std::move(task)).detach();
    return ended;
  } catch (const std::runtime_error&) {
    return {};  // The caller's own wait follows, and reports a failure.
  }
}

bool ends_before_next_check(const std::future<void>& ended) {
  const BlockingScope blocking;
  return ended.wait_for(kBetweenChecks) == std::future_status::ready;
}

}  // namespace

Interruptible::Interruptible(Check check) noexcept : outer_(std::exchange(current_check, check)) {}
Interruptible::~Interruptible() { current_check = outer_; }

bool runtime::is_interruptible() { return current_check != nullptr; }

void runtime::check_for_interruption() {
  const Interruptible::Check check = current_check;
  const Interruptible not_within_the_check(nullptr);
  if (check != nullptr) check();
}

void runtime::await_interruptibly(const std::shared_ptr<EventImpl>& event) {
  const std::future<void> ended = start_waiting(event);
  while (ended.valid() && !ends_before_next_check(ended)) check_for_interruption();
}

}  // namespace hetra
