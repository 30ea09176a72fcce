#include "runtime/profiling/recording.hpp"

#include <algorithm>
#include <chrono>

#include "base/blocking.hpp"
#include "base/immortal.hpp"
#include "base/text.hpp"

namespace hetra::runtime {
namespace {

/// Beyond so many, the events of finished work go back to the driver.
constexpr std::size_t kMostDrafts = 256;

struct Running {
  std::mutex mutex;
  std::shared_ptr<Recording> recording;
};

std::int64_t now() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

std::int64_t time_of(const Stamp& stamp) {
  if (stamp.event == nullptr) return stamp.time;
  stamp.event->wait();
  return stamp.time + static_cast<std::int64_t>(stamp.event->times().end);
}

bool has_ended(const PendingRecord& draft) {
  driver::Event* const last = draft.stamps.back().event.get();
  return last == nullptr || last->status() == EventStatus::complete;
}

}  // namespace

Stopwatch::Stopwatch(const QueueImpl& queue)
    : context_(queue.context), timed_(context_.impl().take_queue(queue.device, true)) {
  const std::int64_t on_device = time_of({0, timed_->record()});
  offset_ = now() - on_device;
}

Stamp Stopwatch::stamp(const QueueImpl& queue) {
  if (queue.properties.enable_profiling) return {offset_, queue.driver().record()};
  timed_->wait_for(*queue.driver().record());
  Stamp stamp{offset_, timed_->record()};
  queue.driver().wait_for(*stamp.event);
  return stamp;
}

std::shared_ptr<Recording> Recording::start() {
  auto& [mutex, recording] = immortal<Running>();
  const std::scoped_lock lock(mutex);
  if (recording != nullptr) fail(Errc::value, "a profile is already running; end that one first");
  recording = std::make_shared<Recording>();
  profile_runs = true;
  return recording;
}

std::shared_ptr<Recording> Recording::running() {
  auto& [mutex, recording] = immortal<Running>();
  const std::scoped_lock lock(mutex);
  return recording;
}

void Recording::stop() noexcept {
  auto& [mutex, recording] = immortal<Running>();
  const std::scoped_lock lock(mutex);
  if (recording.get() != this) return;
  profile_runs = false;
  recording = nullptr;
}

std::vector<ProfileRecord> Recording::finish() {
  const BlockingScope blocking;
  const std::scoped_lock lock(mutex_);
  while (!drafts_.empty()) settle_oldest();
  std::ranges::stable_sort(records_, {}, &ProfileRecord::start);
  return std::exchange(records_, {});
}

Stamp Recording::stamp(const QueueImpl* queue) {
  if (queue == nullptr) return {now()};
  const BlockingScope blocking;
  const std::scoped_lock lock(mutex_);
  return stopwatches_.try_emplace(queue->number, *queue).first->second.stamp(*queue);
}

std::string Recording::name_this_thread() {
  const std::scoped_lock lock(mutex_);
  const auto entry = threads_.try_emplace(std::this_thread::get_id(), threads_.size() + 1).first;
  return cat("thread ", entry->second);
}

void Recording::add(PendingRecord draft) {
  const std::scoped_lock lock(mutex_);
  drafts_.push_back(std::move(draft));
  while (drafts_.size() > kMostDrafts && has_ended(drafts_.front())) settle_oldest();
}

void Recording::settle_oldest() {
  PendingRecord draft = std::move(drafts_.front());
  drafts_.pop_front();
  std::int64_t duration = 0;
  std::int64_t end = 0;
  for (std::size_t i = 0; i < draft.stamps.size(); i += 2) {
    end = time_of(draft.stamps[i + 1]);
    duration += std::max<std::int64_t>(end - time_of(draft.stamps[i]), 0);
  }
  // What interrupts work, compiling and allocating for it, comes before nearly all of it.
  draft.record.start = 1e-9 * static_cast<double>(end - duration - origin_);
  draft.record.duration = 1e-9 * static_cast<double>(duration);
  records_.push_back(std::move(draft.record));
}

}  // namespace hetra::runtime
