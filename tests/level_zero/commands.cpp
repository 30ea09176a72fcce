// Events, and immediate command lists. Each list has a thread that runs its commands.

#include <bit>
#include <condition_variable>
#include <cstring>
#include <deque>
#include <functional>
#include <limits>
#include <set>
#include <thread>

#include "test_driver.hpp"

namespace ze_test {
namespace {

constexpr ze_command_queue_flags_t kInOrder = ZE_BIT(1);

/// Told of each new command and each event that is set.
std::condition_variable& news() {
  static auto* const instance = new std::condition_variable();
  return *instance;
}

struct EventPool : Object {
  std::uint32_t count = 0;
  bool is_host_visible = false;
  std::set<std::uint32_t> taken;
};

struct Event : Object {
  EventPool& pool() const { return static_cast<EventPool&>(*parent); }

  std::uint32_t index = 0;
  bool flushes_for_host = false;
  bool is_promised = false;
  bool is_set = false;
  /// What has run once it is set.
  Progress follows;
};

struct Command {
  std::vector<const Event*> awaited;
  std::function<void()> work;
  Event* signal = nullptr;
};

struct List : Object {
  /// Runs the commands, until one without work.
  void serve() {
    auto lock = enter();
    while (true) {
      news().wait(lock, [&] { return !commands.empty(); });
      const Command command = std::move(commands.front());
      commands.pop_front();
      if (!command.work) return;
      for (const Event* event : command.awaited) news().wait(lock, [&] { return event->is_set; });
      lock.unlock();
      command.work();
      lock.lock();
      if (command.signal != nullptr) command.signal->is_set = true;
      news().notify_all();
    }
  }

  int number = 0;
  const Device* device = nullptr;
  bool is_in_order = false;
  /// Whether a command has had no barrier after it.
  bool is_open = false;
  bool is_entered = false;
  std::deque<Command> commands;
  std::thread thread;
};

enum class Kind : std::uint8_t { work, barrier, hint };

struct Events {
  ze_event_handle_t signal;
  std::uint32_t count;
  ze_event_handle_t* awaited;
};

/// `prepare` checks the command's arguments, and gives its work.
ze_result_t append(ze_command_list_handle_t handle, Kind kind, Events events,
                   const std::function<std::function<void()>(const Use&)>& prepare) {
  auto lock = enter();
  auto& list = object<List>(handle);
  require(!list.is_entered, "one thread at a time appends to a list");
  list.is_entered = true;
  lock.unlock();
  lock.lock();
  list.is_entered = false;
  if (state().is_lost) return ZE_RESULT_ERROR_DEVICE_LOST;

  if (kind == Kind::work) {
    require(list.is_in_order || !list.is_open, "a barrier parts commands that must not overlap");
    list.is_open = true;
  } else if (kind == Kind::barrier && events.count == 0) {
    list.is_open = false;  // One that waits for events does not wait for earlier commands.
  }

  list.uses.advance(list.number);
  const Use use{list.context, *list.device, list.uses};
  Command& command = list.commands.emplace_back();
  command.work = prepare(use);
  for (std::uint32_t i = 0; i < events.count; ++i) {
    auto& event = object<Event>(events.awaited[i]);
    require(event.is_promised, "something will set an event that is waited for");
    list.uses.merge(event.follows);
    use.note(event);
    command.awaited.push_back(&event);
  }
  if (events.signal != nullptr) {
    command.signal = &object<Event>(events.signal);
    require(!command.signal->is_promised, "an event is reset before it is set again");
    command.signal->is_promised = true;
    command.signal->follows = list.uses;
    use.note(*command.signal);
  }
  news().notify_all();
  return kSuccess;
}

ze_result_t create_list(ze_context_handle_t context, ze_device_handle_t device,
                        const ze_command_queue_desc_t* description,
                        ze_command_list_handle_t* handle) {
  static int lists_made = 0;
  const auto lock = enter();
  require_type(description, ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC);
  require(description->ordinal == kComputeEngine && description->index == 0,
          "a list for kernels is of an engine that computes");
  auto& list = make<List>(&object<Context>(context), handle);
  list.number = ++lists_made;
  list.device = &device_of(device);
  list.is_in_order = (description->flags & kInOrder) != 0;
  require(!list.is_in_order || is_at_least(7), "a flag is of the driver's version");
  list.thread = std::thread(&List::serve, &list);
  return kSuccess;
}

ze_result_t destroy_list(ze_command_list_handle_t handle) {
  auto lock = enter();
  auto& list = object<List>(handle);
  require_idle(list);
  list.commands.emplace_back();
  news().notify_all();
  lock.unlock();
  list.thread.join();
  lock.lock();
  return destroy(list);
}

ze_result_t synchronize(ze_event_handle_t handle, std::uint64_t timeout) {
  auto lock = enter();
  const auto& event = object<Event>(handle);
  require(event.pool().is_host_visible, "the host asks only about events that it can see");
  if (timeout == std::numeric_limits<std::uint64_t>::max()) {
    require(event.is_promised, "something will set an event that is waited for");
    news().wait(lock, [&] { return event.is_set; });
  }
  if (state().is_lost) return ZE_RESULT_ERROR_DEVICE_LOST;
  if (!event.is_set) return ZE_RESULT_NOT_READY;
  require(event.flushes_for_host, "an event flushes the caches if the host is to see the results");
  state().seen.merge(event.follows);
  return kSuccess;
}

}  // namespace

extern "C" {

ZE_DLLEXPORT ze_result_t zeGetCommandListProcAddrTable(ze_api_version_t,
                                                       ze_command_list_dditable_t* table) {
  table->pfnCreateImmediate = create_list;
  table->pfnDestroy = destroy_list;
  table->pfnAppendBarrier = [](auto list, auto... events) {
    return append(list, Kind::barrier, {events...}, [](const Use&) { return [] {}; });
  };
  table->pfnAppendMemoryPrefetch = [](auto list, const void* address, std::size_t bytes) {
    return append(list, Kind::hint, {}, [&](const Use& use) {
      require(use.usm(address, bytes) == address, "what is prefetched is shared memory");
      return [] {};
    });
  };
  table->pfnAppendMemoryCopy = [](auto list, void* target, const void* source, std::size_t bytes,
                                  auto... events) {
    return append(list, Kind::work, {events...}, [&](const Use& use) {
      auto* to = static_cast<std::byte*>(use.memory(target, bytes));
      const auto* from = static_cast<std::byte*>(use.memory(source, bytes));
      require(to + bytes <= from || from + bytes <= to, "the sides of a copy do not overlap");
      return [=] { std::memcpy(to, from, bytes); };
    });
  };
  table->pfnAppendMemoryFill = [](auto list, void* target, const void* pattern, std::size_t size,
                                  std::size_t bytes, auto... events) {
    return append(list, Kind::work, {events...}, [&](const Use& use) {
      require(std::has_single_bit(size) && size <= kMaxPattern && bytes % size == 0 &&
                  reinterpret_cast<std::uintptr_t>(target) % size == 0,
              "a pattern's size is a power of two that divides the address and the length");
      // The pattern is read as late as can be.
      return [=, to = static_cast<std::byte*>(use.usm(target, bytes))] {
        for (std::size_t at = 0; at < bytes; at += size) std::memcpy(to + at, pattern, size);
      };
    });
  };
  table->pfnAppendWriteGlobalTimestamp = [](auto list, std::uint64_t* place, auto... events) {
    return append(list, Kind::work, {events...}, [&](const Use& use) {
      require(reinterpret_cast<std::uintptr_t>(place) % 8 == 0, "a stamp is aligned");
      return [to = static_cast<std::uint64_t*>(use.usm(place, 8))] { *to = read_timer(); };
    });
  };
  table->pfnAppendLaunchKernel = [](auto list, auto kernel, auto* groups, auto... events) {
    return append(list, Kind::work, {events...}, [&](const Use& use) -> std::function<void()> {
      state().is_lost = has_fault("device_lost");
      if (state().is_lost) return [] {};
      return Launch(use, kernel, *groups);
    });
  };
  return kSuccess;
}

ZE_DLLEXPORT ze_result_t zeGetEventPoolProcAddrTable(ze_api_version_t,
                                                     ze_event_pool_dditable_t* table) {
  table->pfnCreate = [](auto context, auto* description, auto count, auto*, auto* handle) {
    const auto lock = enter();
    require_type(description, ZE_STRUCTURE_TYPE_EVENT_POOL_DESC);
    require(count == 0, "a pool that all devices use names none");
    auto& pool = make<EventPool>(&object<Context>(context), handle);
    pool.count = description->count;
    pool.is_host_visible = (description->flags & ZE_EVENT_POOL_FLAG_HOST_VISIBLE) != 0;
    return kSuccess;
  };
  table->pfnDestroy = [](auto pool) {
    const auto lock = enter();
    return destroy(object<EventPool>(pool));
  };
  return kSuccess;
}

ZE_DLLEXPORT ze_result_t zeGetEventProcAddrTable(ze_api_version_t, ze_event_dditable_t* table) {
  table->pfnCreate = [](auto pool_handle, auto* description, auto* handle) {
    const auto lock = enter();
    auto& pool = object<EventPool>(pool_handle);
    require_type(description, ZE_STRUCTURE_TYPE_EVENT_DESC);
    require(description->index < pool.count && pool.taken.insert(description->index).second,
            "an event has a place of its own in its pool");
    auto& event = make<Event>(&pool, handle);
    event.index = description->index;
    event.flushes_for_host = (description->signal & ZE_EVENT_SCOPE_FLAG_HOST) != 0;
    return kSuccess;
  };
  table->pfnDestroy = [](auto handle) {
    const auto lock = enter();
    const auto& event = object<Event>(handle);
    event.pool().taken.erase(event.index);
    return destroy(event);
  };
  table->pfnHostReset = [](auto handle) {
    const auto lock = enter();
    auto& event = object<Event>(handle);
    require_idle(event);
    event.is_promised = event.is_set = false;
    return kSuccess;
  };
  table->pfnHostSynchronize = synchronize;
  table->pfnQueryStatus = [](auto event) { return synchronize(event, 0); };
  return kSuccess;
}

}  // extern "C"

}  // namespace ze_test
