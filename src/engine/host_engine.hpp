#pragma once

#include "hetra/device.hpp"

namespace hetra::engine {

/// Whether the device's plans run in the host's loops, on the calling thread. Besides the host,
/// that holds for a whole CPU that another driver offers, unless `HETRA_CPU_KERNELS` is set: the
/// generated kernels are shaped for GPUs.
bool uses_host_engine(Device device);

}  // namespace hetra::engine
