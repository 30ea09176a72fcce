#pragma once

#include <vector>

#include "hetra/device_info.hpp"

namespace hetra::driver::host {

/// The numbers by which the system knows some CPUs.
using Cores = std::vector<int>;

/// The cores of this thread's affinity, but no more than its container's quota allows.
Cores usable_cores();

/// `cores` in groups that share a NUMA node or a cache; one group if the system does not tell.
std::vector<Cores> group_by(const Cores& cores, AffinityDomain domain);

/// All but what depends on a device's cores.
DeviceInfo describe_machine();

}  // namespace hetra::driver::host
