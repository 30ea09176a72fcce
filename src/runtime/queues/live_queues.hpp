#pragma once

#include <memory>
#include <vector>

#include "hetra/queue.hpp"

namespace hetra::runtime {

void note_queue(const std::shared_ptr<QueueImpl>& queue);

/// Every queue that still exists.
std::vector<Queue> live_queues();

}  // namespace hetra::runtime
