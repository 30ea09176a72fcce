#include "driver/level_zero/event.hpp"

#include <algorithm>
#include <limits>

namespace hetra::driver::level_zero {
namespace {

constexpr std::uint32_t kBatchSize = 256;

}  // namespace

std::shared_ptr<const Signal> SignalPool::take() {
  std::unique_lock lock(mutex_);
  if (idle_.empty()) add_signal();
  const Signal* idle = idle_.back();
  idle_.pop_back();
  lock.unlock();
  std::shared_ptr<const Signal> taken(idle, [this](const Signal* signal) {
    const std::scoped_lock returning(mutex_);
    idle_.push_back(signal);
  });
  check(api().zeEventHostReset(taken->event), "reset an event");
  return taken;
}

SignalPool::Batch SignalPool::make_batch() const {
  auto events = blank<ze_event_pool_desc_t>(ZE_STRUCTURE_TYPE_EVENT_POOL_DESC);
  events.flags = ZE_EVENT_POOL_FLAG_HOST_VISIBLE;
  events.count = kBatchSize;
  auto pool = create<ze_event_pool_handle_t>("create events", api().zeEventPoolCreate, context_,
                                             &events, 0, nullptr);
  const auto host = blank<ze_host_mem_alloc_desc_t>(ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC);
  void* stamps = nullptr;
  check(api().zeMemAllocHost(context_, &host, kBatchSize * sizeof(Signal::Stamps), kAlignment,
                             &stamps),
        "create events");
  return {std::move(pool), {static_cast<Signal::Stamps*>(stamps), Free{context_}}};
}

void SignalPool::add_signal() {
  if (batches_.empty() || batches_.back().events.size() == kBatchSize) {
    idle_.reserve(signals_.size() + kBatchSize);  // So that giving one back cannot fail.
    batches_.push_back(make_batch());
  }
  Batch& batch = batches_.back();
  auto description = blank<ze_event_desc_t>(ZE_STRUCTURE_TYPE_EVENT_DESC);
  description.index = batch.events.size();
  // Whoever waits, the host or any device, then sees all that was written before.
  description.signal = description.wait = ZE_EVENT_SCOPE_FLAG_HOST;
  batch.events.push_back(create<ze_event_handle_t>("create an event", api().zeEventCreate,
                                                   batch.pool.get(), &description));
  signals_.push_back({batch.events.back().get(), batch.stamps.get() + description.index});
  idle_.push_back(&signals_.back());
}

LevelZeroEvent::LevelZeroEvent(std::shared_ptr<const Signal> signal, Clock* clock)
    : signal(std::move(signal)), clock_(clock), submitted_(clock != nullptr ? clock->now() : 0) {}

void LevelZeroEvent::wait() {
  check(api().zeEventHostSynchronize(signal->event, std::numeric_limits<std::uint64_t>::max()),
        "finish queued work");
}

EventStatus LevelZeroEvent::status() {
  return is_set(signal->event) ? EventStatus::complete : EventStatus::submitted;
}

EventTimes LevelZeroEvent::times() {
  const Clock::Ticks start = clock_->unwrap(signal->stamps->start, submitted_);
  const Clock::Ticks end = clock_->unwrap(signal->stamps->end, start);
  // A driver may only estimate its timer from the host's.
  return {clock_->nanoseconds(std::min(submitted_, start)), clock_->nanoseconds(start),
          clock_->nanoseconds(end)};
}

bool is_set(ze_event_handle_t event) {
  const ze_result_t result = api().zeEventQueryStatus(event);
  if (result == ZE_RESULT_NOT_READY) return false;
  check(result, "finish queued work");
  return true;
}

}  // namespace hetra::driver::level_zero
