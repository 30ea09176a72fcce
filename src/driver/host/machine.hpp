#pragma once

#include "hetra/device_info.hpp"

namespace hetra::driver::host {

/// The cores that this process may use, by its affinity and its container's quota.
unsigned usable_cores();

DeviceInfo describe_machine();

}  // namespace hetra::driver::host
