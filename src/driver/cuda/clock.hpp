#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <mutex>

#include "driver/cuda/api.hpp"

namespace hetra::driver::cuda {

/// A CUevent that is recorded as it is made.
class Marker : public Held<CUevent_st, &Api::cuEventDestroy> {
 public:
  using Held::Held;
  Marker(CUctx_st* context, CUstream_st* stream, bool timed);

  void wait() const;
};

/// A GPU's time in nanoseconds.
///
/// CUDA only tells the time between two events, as a float. That is too coarse over a long run, so
/// an event is measured from an epoch that is never much older than itself.
class Clock : Immovable {
 public:
  struct Epoch {
    /// The time of a timed marker that has completed.
    std::uint64_t time_of(const Marker& later) const;
    /// What the GPU's clock reads now, going by the host's.
    std::uint64_t now() const;

    Marker marker;
    std::uint64_t time = 0;
    std::chrono::steady_clock::time_point host_time = {};
  };

  explicit Clock(CUctx_st* context);

  std::shared_ptr<const Epoch> recent_epoch();

 private:
  /// Has no other work, so that an epoch's marker completes at once.
  Held<CUstream_st, &Api::cuStreamDestroy> stream_;
  std::mutex mutex_;
  std::shared_ptr<const Epoch> epoch_;
};

}  // namespace hetra::driver::cuda
