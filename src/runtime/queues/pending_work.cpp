#include "runtime/queues/pending_work.hpp"

#include <pthread.h>

#include <algorithm>

#include "base/blocking.hpp"
#include "base/text.hpp"
#include "hetra/embedding.hpp"
#include "runtime/memory/block.hpp"
#include "runtime/queues/live_queues.hpp"
#include "runtime/queues/queue.hpp"

namespace hetra::runtime {
namespace {

/// The host's queues go on working in a forked child. So their work is done once, beforehand, and
/// no other thread may be half way through a change to it. This is a bare pointer, since a
/// fork may come after the thread's destructors.
constinit thread_local std::vector<Queue>* locked_for_fork = nullptr;

void watch_forks() {
  [[maybe_unused]] static const int kWatching =
      pthread_atfork(pause_for_fork, resume_after_fork, resume_after_fork);
}

}  // namespace

PendingWork::PendingWork(QueueImpl& queue) : queue(queue) { watch_forks(); }

void PendingWork::lock() {
  queue.device.impl().platform.check_process();
  if (try_lock()) return;
  if (holder_.load(std::memory_order_relaxed) == std::this_thread::get_id()) {
    fail(Errc::value, "a signal handler or a finalizer used an array while this thread was ",
         "issuing the work of its queue; use the array afterwards");
  }
  const BlockingScope blocking;
  mutex_.lock();
  holder_.store(std::this_thread::get_id(), std::memory_order_relaxed);
}

bool PendingWork::try_lock() {
  const std::thread::id self = std::this_thread::get_id();
  if (holder_.load(std::memory_order_relaxed) == self || !mutex_.try_lock()) return false;
  holder_.store(self, std::memory_order_relaxed);
  return true;
}

void PendingWork::unlock() {
  holder_.store({}, std::memory_order_relaxed);
  mutex_.unlock();
}

std::shared_ptr<QueueImpl> queue_pending_on(Block& block) {
  // The mark is cleared under this lock, and until then the work keeps its queue.
  const std::scoped_lock lock(block.mutex);
  const PendingWork* const work = block.pending;
  return work != nullptr ? work->queue.shared_from_this() : nullptr;
}

void issue_for(Block& block) {
  if (const auto queue = queue_pending_on(block)) queue->pending.load()->issue(std::array{&block});
}

void issue_all_queues() {
  for (const Queue& queue : live_queues()) {
    if (queue.device().impl().platform.is_usable()) queue.impl().issue_pending();
  }
}

}  // namespace hetra::runtime

namespace hetra {

void pause_for_fork() noexcept {
  runtime::watch_forks();
  std::vector<Queue>*& locked = runtime::locked_for_fork;
  if (locked == nullptr) locked = std::make_unique<std::vector<Queue>>().release();
  for (const Queue& queue : runtime::live_queues()) {
    runtime::PendingWork* const work = queue.impl().pending;
    if (work == nullptr || !queue.device().impl().capabilities.is_in_process) continue;
    if (std::ranges::count(*locked, queue) != 0) continue;
    try {
      work->issue_all();
    } catch (...) {  // NOLINT(bugprone-empty-catch): it stays pending, in both processes.
    }
    try {
      work->lock();
      locked->push_back(queue);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): this thread has the lock.
    }
  }
}

void resume_after_fork() noexcept {
  const std::unique_ptr<std::vector<Queue>> queues(
      std::exchange(runtime::locked_for_fork, nullptr));
  if (queues == nullptr) return;
  for (const Queue& queue : *queues) queue.impl().pending.load()->unlock();
}

}  // namespace hetra
