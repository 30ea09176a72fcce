#include "driver/cuda/clock.hpp"

#include <cmath>

namespace hetra::driver::cuda {
namespace {

using HostClock = std::chrono::steady_clock;

/// A float of this many milliseconds is still exact to a tenth of a microsecond.
constexpr std::chrono::milliseconds kEpochLength{1000};

}  // namespace

Marker::Marker(CUctx_st* context, CUstream_st* stream, bool timed) : Held(context) {
  const Current current(context);
  api().check(api().cuEventCreate(&handle, timed ? 0 : kEventDisableTiming), "create an event");
  api().check(api().cuEventRecord(handle, stream), "record an event");
}

void Marker::wait() const {
  const Current current(context);
  api().check(api().cuEventSynchronize(handle), "finish queued work");
}

std::uint64_t Clock::Epoch::time_of(const Marker& later) const {
  const Current current(marker.context);
  float milliseconds = 0;
  api().check(api().cuEventElapsedTime(&milliseconds, marker.handle, later.handle),
              "time an event");
  return time + std::llround(1e6 * milliseconds);
}

std::uint64_t Clock::Epoch::now() const {
  return time + std::chrono::nanoseconds(HostClock::now() - host_time).count();
}

Clock::Clock(CUctx_st* context) : stream_(context) {
  const Current current(context);
  api().check(api().cuStreamCreate(&stream_.handle, kStreamNonBlocking), "create a stream");
}

std::shared_ptr<const Clock::Epoch> Clock::recent_epoch() {
  const std::scoped_lock lock(mutex_);
  if (epoch_ == nullptr || HostClock::now() - epoch_->host_time > kEpochLength) {
    const std::shared_ptr<Epoch> next(new Epoch{Marker(stream_.context, stream_.handle, true)});
    next->marker.wait();
    next->host_time = HostClock::now();
    next->time = epoch_ != nullptr
                     ? epoch_->time_of(next->marker)
                     : std::chrono::nanoseconds(next->host_time.time_since_epoch()).count();
    epoch_ = next;
  }
  return epoch_;
}

}  // namespace hetra::driver::cuda
