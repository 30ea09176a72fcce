#include "driver/level_zero/clock.hpp"

#include <algorithm>

namespace hetra::driver::level_zero {

Clock::Ticks Clock::now() {
  const std::scoped_lock lock(mutex_);
  std::uint64_t host_stamp = 0;
  std::uint64_t stamp = 0;
  check(api().zeDeviceGetGlobalTimestamps(device_, &host_stamp, &stamp), "read the device's timer");
  const auto host_time = std::chrono::steady_clock::now();
  auto ticks = static_cast<Ticks>(stamp);
  if (last_) {
    // The host's clock tells how many turns have passed since the last reading.
    const std::chrono::duration<double> seconds = host_time - last_->host_time;
    ticks = unwrap(stamp, last_->ticks + static_cast<Ticks>(seconds.count() * hertz_));
  }
  last_ = {ticks, host_time};
  return ticks;
}

Clock::Ticks Clock::unwrap(std::uint64_t stamp, Ticks near) const {
  const unsigned unused = 64 - std::clamp(bits_, 1U, 64U);
  return near + (static_cast<Ticks>((stamp - near) << unused) >> unused);
}

std::uint64_t Clock::nanoseconds(Ticks ticks) const {
  constexpr std::uint64_t kPerSecond = std::nano::den;
  const std::uint64_t count = std::max<Ticks>(ticks, 0);
  return count / hertz_ * kPerSecond + count % hertz_ * kPerSecond / hertz_;
}

}  // namespace hetra::driver::level_zero
