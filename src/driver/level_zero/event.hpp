#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <vector>

#include "driver/driver.hpp"
#include "driver/level_zero/api.hpp"
#include "driver/level_zero/clock.hpp"

namespace hetra::driver::level_zero {

/// An event of the driver's, and host memory where a device can stamp a command's start and end.
struct Signal {
  struct Stamps {
    std::uint64_t start;
    std::uint64_t end;
  };

  ze_event_handle_t event;
  Stamps* stamps;
};

/// A context's signals. They are slow to make, and so are used again and again.
class SignalPool : Immovable {
 public:
  explicit SignalPool(ze_context_handle_t context) : context_(context) {}

  /// One that is not set. It comes back when it is let go, and no device may use it after that.
  std::shared_ptr<const Signal> take();

 private:
  struct Free {
    void operator()(Signal::Stamps* stamps) const { api().zeMemFree(context, stamps); }
    ze_context_handle_t context;
  };

  struct Batch {
    Owned<ze_event_pool_handle_t> pool;
    std::unique_ptr<Signal::Stamps, Free> stamps;
    std::vector<Owned<ze_event_handle_t>> events = {};
  };

  Batch make_batch() const;
  void add_signal();

  ze_context_handle_t context_;
  std::mutex mutex_;
  std::vector<Batch> batches_;
  std::deque<Signal> signals_;
  std::vector<const Signal*> idle_;
};

class LevelZeroEvent final : public Event {
 public:
  /// `clock` is null unless the signal's stamps are written.
  explicit LevelZeroEvent(std::shared_ptr<const Signal> signal, Clock* clock = nullptr);

  void wait() override;
  EventStatus status() override;
  EventTimes times() override;
  NativeHandle native() const override { return signal->event; }

  const std::shared_ptr<const Signal> signal;

 private:
  Clock* clock_;
  Clock::Ticks submitted_;
};

/// Throws if the device has failed.
bool is_set(ze_event_handle_t event);

}  // namespace hetra::driver::level_zero
