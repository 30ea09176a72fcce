#pragma once

#include <span>

#include "hetra/device.hpp"

namespace hetra::runtime {

/// A back end's devices. The first call starts its driver.
std::span<const Device> devices_of(Backend backend);

Device host_device();

}  // namespace hetra::runtime
