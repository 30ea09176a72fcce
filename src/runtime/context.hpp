#pragma once

#include <memory>
#include <span>
#include <vector>

#include "driver/driver.hpp"
#include "hetra/context.hpp"
#include "runtime/kernel_cache.hpp"
#include "runtime/pool.hpp"

namespace hetra::runtime {

class ContextImpl : Pinned {
 public:
  explicit ContextImpl(std::span<const Device> devices);

  std::span<const Device> devices() const { return devices_; }
  driver::Context& driver() const { return *driver_; }
  Pool& pool() { return pool_; }
  /// Throws unless `device` is one of the context's.
  KernelCache& kernels(Device device);

 private:
  std::vector<Device> devices_;
  std::unique_ptr<driver::Context> driver_;
  Pool pool_;
  std::vector<std::unique_ptr<KernelCache>> kernels_;
};

}  // namespace hetra::runtime
