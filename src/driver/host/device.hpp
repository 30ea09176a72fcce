#pragma once

#include "driver/driver.hpp"
#include "driver/host/machine.hpp"
#include "driver/host/thread_pool.hpp"

namespace hetra::driver::host {

/// The machine's CPUs, or as a sub-device some of them.
class HostDevice final : public Device {
 public:
  explicit HostDevice(Platform& platform);
  HostDevice(const HostDevice& whole, const Cores& cores);

  std::vector<std::unique_ptr<Device>> partition(const Partition& request) override;

  ThreadPool threads;

 private:
  void describe_cores();

  const Cores cores_;
};

inline ThreadPool& threads_of(Device& device) { return static_cast<HostDevice&>(device).threads; }

}  // namespace hetra::driver::host
