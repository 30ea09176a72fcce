#pragma once

#include <span>
#include <vector>

#include "hetra/device.hpp"
#include "hetra/report.hpp"

namespace hetra::runtime {

/// A back end's devices. The first call starts its driver.
std::span<const Device> devices_of(Backend backend);

Device host_device();

std::vector<Finding> diagnose_drivers();

/// Makes a device look as if it had no float64.
void hide_fp64(DeviceInfo& info);

/// Every sub-device that has been made.
std::vector<Device> sub_devices();

/// Whether kernels on `device` may use the device memory of `peer`.
bool has_peer_access(Device device, Device peer);

}  // namespace hetra::runtime
