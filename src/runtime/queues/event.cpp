#include "hetra/event.hpp"

#include "base/blocking.hpp"
#include "base/text.hpp"
#include "runtime/queues/interruption.hpp"
#include "runtime/queues/keep_alive.hpp"
#include "runtime/queues/queue.hpp"

namespace hetra {

Event::Event(std::shared_ptr<runtime::EventImpl> impl, std::span<const Event> dependencies)
    : impl_(std::move(impl)) {
  dependencies_.reserve(dependencies.size());
  for (const Event& dependency : dependencies) dependencies_.push_back(dependency.impl_);
}

Event Event::from_native(const Context& context, NativeHandle handle) {
  auto adopted = context.impl().driver().adopt_event(handle);
  return {
      std::make_shared<runtime::EventImpl>(context, std::move(adopted.object), adopted.profiling),
      {}};
}

void Event::wait() const {
  if (backend() != Backend::host) {
    impl_->context.impl().platform().check_process();
    if (runtime::is_interruptible()) runtime::await_interruptibly(impl_);
    const BlockingScope blocking;
    try {
      impl_->driver->wait();
    } catch (const Error& error) {
      runtime::report_late(error, impl_->context.devices(), impl_->context.impl().error_handler);
    }
  }
  runtime::release_kept_objects();
}

EventStatus Event::status() const {
  if (impl_ == nullptr) return EventStatus::complete;
  impl_->context.impl().platform().check_process();
  return impl_->driver->status();
}

Backend Event::backend() const {
  return impl_ != nullptr ? impl_->context.backend() : Backend::host;
}

EventTimes Event::times() const {
  if (impl_ == nullptr || !impl_->is_timed) {
    fail(Errc::value, "this event has no times; make its queue with the property enable_profiling");
  }
  wait();
  return impl_->driver->times();
}

std::vector<Event> Event::wait_list() const {
  std::vector<Event> events;
  events.reserve(dependencies_.size());
  for (const auto& dependency : dependencies_) events.emplace_back(dependency, Dependencies());
  return events;
}

NativeHandle Event::native() const { return impl_ != nullptr ? impl_->driver->native() : nullptr; }

}  // namespace hetra
