// Objects that must outlive queued work. They are not kept by their queue, which they may refer to.

#include "runtime/queues/keep_alive.hpp"

#include <atomic>
#include <deque>
#include <map>
#include <mutex>

#include "base/immortal.hpp"
#include "runtime/queues/queue.hpp"

namespace hetra {
namespace {

struct KeptObject {
  Event event;
  std::shared_ptr<void> object;
};

struct KeptObjects {
  std::mutex mutex;
  /// By the queue's number, and in its order, so that only the first of each need be asked about.
  std::map<std::uint64_t, std::deque<KeptObject>> by_queue;
  std::atomic<bool> any = false;
};

bool has_ended(const Event& event) {
  try {
    return event.status() == EventStatus::complete;
  } catch (const Error&) {
    return true;  // A wait reports the failure.
  }
}

}  // namespace

void Queue::keep_alive(std::shared_ptr<void> object, const Event& event) const {
  if (!has_ended(event)) {
    auto& [mutex, by_queue, any] = immortal<KeptObjects>();
    const std::scoped_lock lock(mutex);
    by_queue[impl_->number].push_back({event, std::move(object)});
    any = true;
  }
  runtime::release_kept_objects();
}

void runtime::release_kept_objects() {
  auto& [mutex, by_queue, any] = immortal<KeptObjects>();
  if (!any.load(std::memory_order_relaxed)) return;
  // Declared first, so that the objects go after the lock.
  std::vector<KeptObject> ended;
  const std::scoped_lock lock(mutex);
  for (auto& entry : by_queue) {
    for (auto& kept = entry.second; !kept.empty() && has_ended(kept.front().event);
         kept.pop_front()) {
      ended.push_back(std::move(kept.front()));
    }
  }
  std::erase_if(by_queue, [](const auto& entry) { return entry.second.empty(); });
  any = !by_queue.empty();
}

}  // namespace hetra
