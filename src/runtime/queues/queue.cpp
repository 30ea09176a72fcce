#include "runtime/queues/queue.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>

#include "base/blocking.hpp"
#include "base/immortal.hpp"
#include "base/once_map.hpp"
#include "base/text.hpp"
#include "hetra/embedding.hpp"
#include "hetra/placement.hpp"
#include "runtime/devices/registry.hpp"
#include "runtime/profiling/span.hpp"
#include "runtime/queues/command.hpp"
#include "runtime/queues/interruption.hpp"
#include "runtime/queues/keep_alive.hpp"
#include "runtime/queues/live_queues.hpp"

namespace hetra {
namespace {

std::atomic<std::uint64_t> queues_made = 0;

using ContextAndDevice = std::pair<const runtime::ContextImpl*, const driver::Device*>;

struct HashOfDevice {
  std::size_t operator()(const ContextAndDevice& key) const {
    return std::hash<const void*>()(key.second);
  }
};

template <class Result>
Result blocking_call(const runtime::QueueImpl& queue, Result (driver::Queue::*method)()) {
  driver::Queue& driver = queue.driver();
  const BlockingScope blocking;
  try {
    return (driver.*method)();
  } catch (const Error& error) {
    const ErrorHandler own = queue.properties.error_handler;
    runtime::report_late(error, {&queue.device, 1},
                         own != nullptr ? own : queue.context.impl().error_handler);
  }
}

/// What a profile calls a copy.
std::string_view direction_of(Device device, std::span<runtime::Block* const> blocks,
                              const void* target, const void* source) {
  if (!runtime::is_profiling() || device.info().has_aspect_host) return "on host";
  const auto is_ours = [&](const void* address) {
    return std::ranges::any_of(blocks, [&](const runtime::Block* block) {
      return address >= block->data && address < block->data + block->size;
    });
  };
  return !is_ours(target) ? "to host" : is_ours(source) ? "on device" : "from host";
}

}  // namespace

namespace runtime {

QueueImpl::QueueImpl(Context context, Device device, QueueProperties properties,
                     std::unique_ptr<driver::Queue> adopted)
    : context(std::move(context)),
      device(device),
      properties(properties),
      number(++queues_made),
      kernels(this->context.impl().kernels(device)),
      is_shared(adopted != nullptr),
      driver_(adopted != nullptr
                  ? std::move(adopted)
                  : this->context.impl().take_queue(device, properties.enable_profiling)),
      is_used_(is_shared.load()) {}

QueueImpl::~QueueImpl() {
  delete pending.load();
  const bool is_sound = pool().empty_free_lists(*this);
  if (is_sound && !is_shared) {
    context.impl().keep_queue(device, properties.enable_profiling, std::move(driver_));
  }
}

void QueueImpl::copy(std::span<Block* const> blocks, void* target, const void* source,
                     std::size_t bytes, driver::Done done) const {
  const Span span(Activity::copy, *this, direction_of(device, blocks, target, source), bytes);
  driver().copy(target, source, bytes, done);
}

void QueueImpl::copy_and_wait(std::span<Block* const> blocks, void* target, const void* source,
                              std::size_t bytes) {
  // A CPU's memory is the host's, and its driver's threads take longer to wake than this to copy.
  constexpr std::size_t kMostForOneThread = std::size_t{256} << 10;
  const DeviceInfo& info = device.info();
  const bool is_by_hand =
      info.has_aspect_cpu && info.offers(UsmKind::shared) && bytes <= kMostForOneThread;
  for (Block* block : blocks) block->claim(*this);
  if (is_by_hand || is_interruptible()) wait();
  if (is_by_hand) {
    const Span span(Activity::copy, device, direction_of(device, blocks, target, source), bytes);
    std::memcpy(target, source, bytes);
    return;
  }
  const SpanOrigin origin;
  const BlockingScope blocking;
  use_blocks(*this, blocks, [&] { copy(blocks, target, source, bytes, nullptr); });
  finish();
}

void report_late(const Error& error, std::span<const Device> devices, ErrorHandler handler) {
  if (handler != nullptr) handler(static_cast<int>(error.code()));
  std::string names;
  for (const Device device : devices) append(names, names.empty() ? "" : " or ", device);
  fail(error.code(), "on ", names, ", ", error.what());
}

void QueueImpl::finish() const {
  if (!may_have_work()) return;
  blocking_call(*this, &driver::Queue::finish);
  report_kept_failure();
}

bool QueueImpl::settle() const noexcept {
  try {
    finish();
    return true;
  } catch (const std::exception&) {
    const std::scoped_lock lock(failure_mutex_);
    kept_failure_ = std::current_exception();
    return false;
  }
}

void QueueImpl::report_kept_failure() const {
  const std::scoped_lock lock(failure_mutex_);
  if (kept_failure_) std::rethrow_exception(std::exchange(kept_failure_, nullptr));
}

void QueueImpl::wait() const {
  if (may_have_work() && is_interruptible()) {
    if (blocking_call(*this, &driver::Queue::finish_if_soon)) return report_kept_failure();
    await_interruptibly(
        std::make_shared<EventImpl>(context, blocking_call(*this, &driver::Queue::record), false));
  }
  finish();
}

void QueueImpl::follow(const QueueImpl& other) const {
  driver().wait_for(*other.driver().record());
  // The driver has forgotten a failure that it has reported, but what this queue reads is as bad.
  const std::scoped_lock lock(failure_mutex_, other.failure_mutex_);
  if (!kept_failure_) kept_failure_ = other.kept_failure_;
}

void QueueImpl::follow(Dependencies dependencies) const {
  for (const Event& dependency : dependencies) {
    if (dependency.impl() != nullptr && dependency.impl()->context == context) {
      driver().wait_for(*dependency.impl()->driver);
    } else {
      dependency.wait();
    }
  }
}

const Queue& host_queue() {
  return immortal<Lazy<Queue>>().get([] { return Queue::cached(host_device()); });
}

void drain(const Context& context) {
  for (const Queue& queue : live_queues()) {
    if (queue.context() == context) queue.impl().settle();
  }
  if (context.backend() == Backend::host) return;
  const BlockingScope blocking;
  context.impl().driver().finish_foreign_work();
}

}  // namespace runtime

Queue::Queue(Device device, QueueProperties properties)
    : impl_(
          std::make_shared<runtime::QueueImpl>(Context::default_for(device), device, properties)) {
  runtime::note_queue(impl_);
}

Queue::Queue(const Context& context, Device device, QueueProperties properties)
    : impl_(std::make_shared<runtime::QueueImpl>(context, device, properties)) {
  runtime::note_queue(impl_);
}

Queue Queue::from_native(const Context& context, NativeHandle handle, std::shared_ptr<void> owner) {
  auto adopted = context.impl().driver().adopt_queue(handle);
  if (adopted.is_per_thread) {
    fail(Errc::queue_creation, "the per-thread default stream is another stream on each thread, ",
         "but any thread may use a queue; create a stream and pass that");
  }
  const std::vector<Device> devices = context.impl().members_among(adopted.devices);
  if (devices.empty()) {
    fail(Errc::queue_creation, "the native queue is of none of ", context.devices());
  }
  auto impl = std::make_shared<runtime::QueueImpl>(
      context, devices[0], QueueProperties{true, adopted.profiling}, std::move(adopted.object));
  impl->keeper = std::move(owner);
  runtime::note_queue(impl);
  return Queue(std::move(impl));
}

namespace {

const Queue& cached_queue(const Context& context, Device device) {
  return immortal<OnceMap<ContextAndDevice, Queue, HashOfDevice>>().get(
      {&context.impl(), &device.impl()}, [&] {
        Queue queue(context, device);
        queue.impl().is_cached = true;
        return queue;
      });
}

}  // namespace

Queue Queue::cached(Device device) {
  // Every new array asks, nearly always for the same device, and a search takes two locks.
  static constinit thread_local const Queue* last = nullptr;
  if (last == nullptr || last->device() != device) {
    last = &cached_queue(Context::default_for(device), device);
  }
  return *last;
}

Queue Queue::cached(const Context& context, Device device) { return cached_queue(context, device); }

Device Queue::device() const { return impl_->device; }
const Context& Queue::context() const { return impl_->context; }
QueueProperties Queue::properties() const { return impl_->properties; }

NativeHandle Queue::native() const {
  impl_->issue_pending();
  impl_->is_shared = true;
  return impl_->driver().native();
}

void Queue::wait() const {
  impl_->issue_pending();
  impl_->wait();
  runtime::release_kept_objects();
}

Event Queue::submit_barrier(Dependencies dependencies) const {
  return runtime::run_command(*this, {}, dependencies, [](driver::Queue&, driver::Done) {});
}

void Queue::follow_native(NativeHandle other) const {
  const auto adopted = context().impl().driver().adopt_queue(other);
  impl_->driver().wait_for(*adopted.object->record());
}

void Queue::precede_native(NativeHandle other) const {
  impl_->issue_pending();
  const auto adopted = context().impl().driver().adopt_queue(other);
  adopted.object->wait_for(*impl_->driver().record());
}

std::string to_string(const Queue& queue) {
  return cat("queue ", queue.impl().number, " of ", queue.device());
}

void*& binding_slot(const Queue& queue) { return queue.impl().binding; }

void wait_for_all_queues() {
  for (const Queue& queue : runtime::live_queues()) queue.wait();
}

std::optional<Queue> get_execution_queue(std::span<const Queue> queues) {
  const auto differs = [&](const Queue& queue) { return queue != queues[0]; };
  if (queues.empty() || std::ranges::any_of(queues, differs)) return std::nullopt;
  return queues[0];
}

}  // namespace hetra
