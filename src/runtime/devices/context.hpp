#pragma once

#include <array>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "driver/driver.hpp"
#include "hetra/context.hpp"
#include "runtime/kernels/kernel_cache.hpp"
#include "runtime/memory/pool.hpp"

namespace hetra::runtime {

class ContextImpl : Immovable {
 public:
  ContextImpl(std::span<const Device> devices, std::unique_ptr<driver::Context> driver,
              ErrorHandler handler);

  std::span<const Device> devices() const { return devices_; }
  const driver::Platform& platform() const { return devices_[0].impl().platform; }
  driver::Context& driver() const {
    platform().check_process();
    return *driver_;
  }
  Pool& pool() { return pool_; }
  /// The devices that these native handles stand for.
  std::vector<Device> members_among(std::span<const NativeHandle> handles) const;
  /// Throws unless `device` is one of the context's.
  KernelCache& kernels(Device device);

  /// A driver's queue. Making one is slow, so a few idle ones are kept.
  std::unique_ptr<driver::Queue> take_queue(Device device, bool profiling);
  void keep_queue(Device device, bool profiling, std::unique_ptr<driver::Queue> idle) noexcept;

  const ErrorHandler error_handler;

 private:
  std::vector<Device> devices_;
  std::unique_ptr<driver::Context> driver_;
  Pool pool_;
  std::vector<std::unique_ptr<KernelCache>> kernels_;

  struct SpareQueue {
    const driver::Device* device = nullptr;
    bool profiling = false;
    std::unique_ptr<driver::Queue> queue;
  };
  std::mutex spares_mutex_;
  std::array<SpareQueue, 8> spares_;
};

}  // namespace hetra::runtime
