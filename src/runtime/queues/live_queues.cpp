#include "runtime/queues/live_queues.hpp"

#include <mutex>

#include "base/immortal.hpp"

namespace hetra::runtime {
namespace {

struct LiveQueues {
  std::mutex mutex;
  std::vector<std::weak_ptr<QueueImpl>> queues;
};

}  // namespace

void note_queue(const std::shared_ptr<QueueImpl>& queue) {
  auto& [mutex, queues] = immortal<LiveQueues>();
  const std::scoped_lock lock(mutex);
  if (queues.size() == queues.capacity()) {
    std::erase_if(queues, [](const auto& entry) { return entry.expired(); });
  }
  queues.push_back(queue);
}

std::vector<Queue> live_queues() {
  std::vector<Queue> live;
  auto& [mutex, queues] = immortal<LiveQueues>();
  const std::scoped_lock lock(mutex);
  live.reserve(queues.size());
  for (const auto& entry : queues) {
    if (auto queue = entry.lock()) live.emplace_back(std::move(queue));
  }
  return live;
}

}  // namespace hetra::runtime
