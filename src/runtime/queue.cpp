#include "runtime/queue.hpp"

#include <algorithm>
#include <atomic>

#include "base/blocking.hpp"
#include "base/immortal.hpp"
#include "base/once_map.hpp"
#include "base/text.hpp"
#include "hetra/placement.hpp"
#include "runtime/live_queues.hpp"

namespace hetra {
namespace {

std::atomic<std::uint64_t> queues_made = 0;

using ContextAndDevice = std::pair<const runtime::ContextImpl*, const driver::Device*>;

struct HashOfDevice {
  std::size_t operator()(const ContextAndDevice& key) const {
    return std::hash<const void*>()(key.second);
  }
};

}  // namespace

namespace runtime {

QueueImpl::QueueImpl(Context context, Device device, QueueProperties properties)
    : context(std::move(context)),
      device(device),
      properties(properties),
      number(++queues_made),
      kernels(this->context.impl().kernels(device)),
      driver_(
          this->context.impl().driver().create_queue(device.impl(), properties.enable_profiling)) {}

QueueImpl::~QueueImpl() { pool().empty_shelf(*this); }

void QueueImpl::finish() const {
  if (device.info().backend == Backend::host) return;
  const BlockingScope blocking;
  try {
    driver_->finish();
  } catch (const Error& error) {
    fail(error.code(), "on ", device.filter_string(), ", ", error.what());
  }
}

void QueueImpl::follow(const QueueImpl& other) const {
  driver_->wait_for(*other.driver_->record());
}

void drain(const Context& context) {
  for (const Queue& queue : live_queues()) {
    if (queue.context() == context) queue.wait();
  }
}

}  // namespace runtime

Queue::Queue(Device device, QueueProperties properties)
    : Queue(Context::default_for(device), device, properties) {}

Queue::Queue(const Context& context, Device device, QueueProperties properties)
    : impl_(std::make_shared<runtime::QueueImpl>(context, device, properties)) {
  runtime::note_queue(impl_);
}

Queue Queue::cached(Device device) { return cached(Context::default_for(device), device); }

Queue Queue::cached(const Context& context, Device device) {
  return immortal<OnceMap<ContextAndDevice, Queue, HashOfDevice>>().get(
      {&context.impl(), &device.impl()}, [&] { return Queue(context, device); });
}

Device Queue::device() const { return impl_->device; }
const Context& Queue::context() const { return impl_->context; }
QueueProperties Queue::properties() const { return impl_->properties; }
void Queue::wait() const { impl_->finish(); }

Event Queue::submit_barrier(std::span<const Event> dependencies) const {
  for (const Event& dependency : dependencies) {
    if (dependency.impl_ != nullptr && dependency.impl_->context == context()) {
      impl_->driver().wait_for(*dependency.impl_->driver);
    } else {
      dependency.wait();
    }
  }
  Event event;
  event.impl_ =
      std::make_shared<runtime::EventImpl>(runtime::EventImpl{context(), impl_->driver().record()});
  return event;
}

std::string to_string(const Queue& queue) {
  return cat("queue ", queue.impl().number, " of ", queue.device().filter_string());
}

void wait_for_all_queues() {
  for (const Queue& queue : runtime::live_queues()) queue.wait();
}

std::optional<Queue> get_execution_queue(std::span<const Queue> queues) {
  const auto differs = [&](const Queue& queue) { return queue != queues[0]; };
  if (queues.empty() || std::ranges::any_of(queues, differs)) return std::nullopt;
  return queues[0];
}

void Event::wait() const {
  if (impl_ == nullptr) return;
  const BlockingScope blocking;
  impl_->driver->wait();
}

EventStatus Event::status() const {
  return impl_ != nullptr ? impl_->driver->status() : EventStatus::complete;
}

Backend Event::backend() const {
  return impl_ != nullptr ? impl_->context.devices()[0].info().backend : Backend::host;
}

}  // namespace hetra
