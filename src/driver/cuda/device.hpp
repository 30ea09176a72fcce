#pragma once

#include "base/lazy.hpp"
#include "driver/cuda/api.hpp"
#include "driver/cuda/clock.hpp"
#include "driver/cuda/nvrtc.hpp"
#include "driver/driver.hpp"

namespace hetra::driver::cuda {

/// A GPU, and what all of hetra's contexts on it share. Each is made on first use.
class CudaDevice final : public Device {
 public:
  CudaDevice(Platform& platform, int handle);

  /// The primary context, which other CUDA libraries use too.
  CUctx_st* context();
  const Nvrtc& compiler();
  Clock& clock();
  /// Its `newest_release`.
  int release() const;

  bool can_access(Device& peer, PeerAccess access) override;
  void set_peer_access(Device& peer, bool enabled) override;
  std::optional<UsmKind> kind_at(const void* address) override;
  NativeHandle native() const override;

  const int handle;

 private:
  Lazy<CUctx_st*> context_;
  Lazy<Nvrtc> compiler_;
  Lazy<std::unique_ptr<Clock>> clock_;
};

/// Such as 13000 for CUDA 13.0.
int driver_version();
/// Such as "13.0".
std::string driver_version_text();

}  // namespace hetra::driver::cuda
