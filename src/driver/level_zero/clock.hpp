#pragma once

#include <chrono>
#include <cstdint>
#include <mutex>
#include <optional>

#include "base/immovable.hpp"
#include "driver/level_zero/api.hpp"

namespace hetra::driver::level_zero {

/// A device's timer. Its stamps wrap around, within an hour on some GPUs; ticks do not.
class Clock : Immovable {
 public:
  using Ticks = std::int64_t;

  Clock(ze_device_handle_t device, const ze_device_properties_t& properties)
      : device_(device), hertz_(properties.timerResolution), bits_(properties.timestampValidBits) {}

  Ticks now();
  /// The time of a stamp that is less than half a turn of the timer from `near`.
  Ticks unwrap(std::uint64_t stamp, Ticks near) const;
  std::uint64_t nanoseconds(Ticks ticks) const;

 private:
  struct Reading {
    Ticks ticks;
    std::chrono::steady_clock::time_point host_time;
  };

  ze_device_handle_t device_;
  std::uint64_t hertz_;
  unsigned bits_;
  std::mutex mutex_;
  std::optional<Reading> last_;
};

}  // namespace hetra::driver::level_zero
