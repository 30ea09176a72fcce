#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "driver/driver.hpp"
#include "driver/level_zero/api.hpp"
#include "driver/level_zero/clock.hpp"

namespace hetra::driver::level_zero {

/// One of the drivers that the loader found.
class Driver {
 public:
  /// Throws if the driver is too old.
  explicit Driver(ze_driver_handle_t handle);

  /// Whether it implements version 1.`minor` of the specification.
  bool is_at_least(unsigned minor) const;
  bool has_extension(std::string_view name) const;
  std::string api_version() const;
  std::string version() const;

  ze_driver_handle_t handle;

 private:
  ze_api_version_t api_version_ = ZE_API_VERSION_1_0;
  std::vector<ze_driver_extension_properties_t> extensions_;
};

class LevelZeroDevice final : public Device {
 public:
  /// Throws unless the device has an engine for all of a queue's commands.
  LevelZeroDevice(Platform& platform, const Driver& driver, ze_device_handle_t handle);

  std::vector<std::unique_ptr<Device>> partition(const Partition& request) override;
  NativeHandle native() const override { return handle; }

  const Driver& driver;
  ze_device_handle_t handle;
  const ze_device_properties_t properties;
  const ze_device_compute_properties_t limits;
  const ze_device_module_properties_t modules;
  /// The group of engines that its queues use.
  const std::uint32_t engine;
  Clock clock;
};

inline LevelZeroDevice& ours(Device& device) { return static_cast<LevelZeroDevice&>(device); }

/// With the timer's resolution in hertz.
ze_device_properties_t properties_of(ze_device_handle_t device, void* extension = nullptr);

std::string vendor_of(const ze_device_properties_t& properties);

}  // namespace hetra::driver::level_zero
