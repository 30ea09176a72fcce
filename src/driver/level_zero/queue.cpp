#include "driver/level_zero/queue.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <deque>
#include <utility>
#include <vector>

#include "base/blocking.hpp"
#include "driver/level_zero/kernel.hpp"
#include "driver/level_zero/memory.hpp"

namespace hetra::driver::level_zero {
namespace {

// From version 1.7, which older headers lack.
constexpr unsigned kInOrderSince = 7;
constexpr ze_command_queue_flags_t kInOrder = ZE_BIT(1);

Owned<ze_command_list_handle_t> create_list(ze_context_handle_t context,
                                            const LevelZeroDevice& device, bool in_order) {
  auto description = blank<ze_command_queue_desc_t>(ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC);
  description.ordinal = device.engine;
  description.flags = in_order ? kInOrder : 0;
  description.mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS;
  return create<ze_command_list_handle_t>("create a queue", api().zeCommandListCreateImmediate,
                                          context, device.handle, &description);
}

/// Keeps what a list's commands use until a signal shows that they have run.
class InFlight {
 public:
  /// Called for each command, with null if it uses nothing that could go.
  void hold(std::shared_ptr<const void> object) {
    if (latest_.empty() || latest_.back() != object) latest_.push_back(std::move(object));
  }
  /// `event` is held, and follows every command so far.
  void close(ze_event_handle_t event) { stretches_.push_back({event, std::exchange(latest_, {})}); }
  void release_finished() {
    while (!stretches_.empty() && is_set(stretches_.front().end)) stretches_.pop_front();
  }
  bool is_idle() const { return stretches_.empty() && latest_.empty(); }

 private:
  using Objects = std::vector<std::shared_ptr<const void>>;

  struct Stretch {
    ze_event_handle_t end;
    Objects objects;
  };

  std::deque<Stretch> stretches_;
  Objects latest_;
};

class LevelZeroQueue final : public Queue {
 public:
  LevelZeroQueue(std::shared_ptr<CommandList> list, SignalPool& signals, bool profiling)
      : list_(std::move(list)),
        handle_(list_->handle),
        signals_(signals),
        clock_(profiling ? &list_->device.clock : nullptr) {}

  ~LevelZeroQueue() override {
    try {
      if (!in_flight_.is_idle()) finish();
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a failed device runs nothing more.
    }
  }

  void copy(void* target, const void* source, std::size_t bytes, Done done) override {
    if (!may_use(target) || !may_use(source)) return copy_by_host(target, source, bytes, done);
    enqueue(done, nullptr, [&](ze_event_handle_t signal) {
      check(api().zeCommandListAppendMemoryCopy(handle_, target, source, bytes, signal, 0, nullptr),
            "copy memory");
    });
  }

  void fill(void* target, std::size_t bytes, std::span<const std::byte> pattern,
            Done done) override {
    // The specification does not say when the driver reads the pattern.
    const auto kept = std::make_shared<Element>();
    std::ranges::copy(pattern, kept->bytes.begin());
    enqueue(done, kept, [&](ze_event_handle_t signal) {
      check(api().zeCommandListAppendMemoryFill(handle_, target, kept.get(), pattern.size(), bytes,
                                                signal, 0, nullptr),
            "fill memory");
    });
  }

  void launch(Kernel& kernel, const Grid& grid, std::span<const Argument> arguments,
              Done done) override {
    const auto& function = static_cast<LevelZeroKernel&>(kernel).on(list_->device);
    enqueue(done, function,
            [&](ze_event_handle_t signal) { function->launch(handle_, grid, arguments, signal); });
  }

  void prefetch(const void* shared, std::size_t bytes) override {
    enqueue(nullptr, nullptr, [&](ze_event_handle_t) {
      check(api().zeCommandListAppendMemoryPrefetch(handle_, shared, bytes), "prefetch memory");
    });
  }

  std::unique_ptr<Event> record() override { return mark(clock_); }

  void wait_for(Event& event) override {
    const auto& awaited = static_cast<LevelZeroEvent&>(event).signal;
    enqueue(nullptr, awaited, [&](ze_event_handle_t) {
      ze_event_handle_t handle = awaited->event;
      check(api().zeCommandListAppendBarrier(handle_, nullptr, 1, &handle), "order two queues");
    });
  }

  void finish() override {
    backlog_.store(0, std::memory_order_relaxed);
    mark(nullptr)->wait();
    const std::scoped_lock lock(list_->mutex);
    in_flight_.release_finished();
  }

  NativeHandle native() const override { return handle_; }

 private:
  static constexpr unsigned kMaxBacklog = 4096;

  bool may_use(const void* address) const {
    return !is_off_limits(address, list_->context, list_->device);
  }

  /// The host moves the side that the list may not use, through a buffer that the list may.
  void copy_by_host(void* target, const void* source, std::size_t bytes, Done done) {
    const BlockingScope blocking;
    const auto buffer = std::make_unique_for_overwrite<std::byte[]>(bytes);
    const auto move = [&](void* to, const void* from) {
      const bool is_command = may_use(to) && may_use(from);
      if (is_command) copy(to, from, bytes, nullptr);
      finish();
      if (!is_command) std::memcpy(to, from, bytes);
    };
    move(buffer.get(), source);
    move(target, buffer.get());
    if (done != nullptr) *done = record();
  }

  /// `command` appends itself, and takes the event to set when it ends, or null. `used` is kept
  /// until then.
  template <class Command>
  void enqueue(Done done, std::shared_ptr<const void> used, const Command& command) {
    // What is held, here and in the driver, must not grow without bound.
    if (backlog_.fetch_add(1, std::memory_order_relaxed) >= kMaxBacklog) {
      const BlockingScope blocking;
      finish();
    }
    const std::scoped_lock lock(list_->mutex);
    in_flight_.hold(std::move(used));
    if (done == nullptr) return in_order(command, nullptr);
    *done = with_event(clock_, [&](ze_event_handle_t signal) { in_order(command, signal); });
  }

  std::unique_ptr<Event> mark(Clock* clock) {
    const std::scoped_lock lock(list_->mutex);
    return with_event(clock, [&](ze_event_handle_t signal) { barrier(signal); });
  }

  /// With a clock, the command goes between two stamps.
  template <class Command>
  std::unique_ptr<Event> with_event(Clock* clock, const Command& command) {
    in_flight_.release_finished();
    auto event = std::make_unique<LevelZeroEvent>(signals_.take(), clock);
    const Signal& signal = *event->signal;
    in_flight_.hold(event->signal);
    if (clock == nullptr) {
      command(signal.event);
    } else {
      stamp(signal.stamps->start, nullptr);
      command(nullptr);
      stamp(signal.stamps->end, signal.event);
    }
    in_flight_.close(signal.event);
    return event;
  }

  template <class Command>
  void in_order(const Command& command, ze_event_handle_t signal) const {
    if (list_->is_in_order) return command(signal);
    command(nullptr);
    barrier(signal);
  }

  void barrier(ze_event_handle_t signal) const {
    check(api().zeCommandListAppendBarrier(handle_, signal, 0, nullptr), "order queued work");
  }

  void stamp(std::uint64_t& place, ze_event_handle_t signal) const {
    const auto write = [&](ze_event_handle_t written) {
      check(api().zeCommandListAppendWriteGlobalTimestamp(handle_, &place, written, 0, nullptr),
            "time an event");
    };
    in_order(write, signal);
  }

  /// Before the list, so that a list that failed goes before what it used.
  InFlight in_flight_;
  std::shared_ptr<CommandList> list_;
  ze_command_list_handle_t handle_;
  SignalPool& signals_;
  /// Null unless the queue is profiling.
  Clock* clock_;
  std::atomic<unsigned> backlog_ = 0;
};

}  // namespace

CommandList::CommandList(ze_context_handle_t context, LevelZeroDevice& device)
    : context(context),
      device(device),
      is_in_order(device.driver.is_at_least(kInOrderSince)),
      owned(create_list(context, device, is_in_order)),
      handle(owned.get()) {}

CommandList::CommandList(ze_context_handle_t context, LevelZeroDevice& device,
                         ze_command_list_handle_t borrowed)
    : context(context), device(device), is_in_order(false), handle(borrowed) {
  // Its owner's commands come first.
  check(api().zeCommandListAppendBarrier(handle, nullptr, 0, nullptr), "adopt a command list");
}

std::unique_ptr<Queue> wrap_list(std::shared_ptr<CommandList> list, SignalPool& signals,
                                 bool profiling) {
  return std::make_unique<LevelZeroQueue>(std::move(list), signals, profiling);
}

}  // namespace hetra::driver::level_zero
