#pragma once

#include "driver/driver.hpp"
#include "driver/opencl/api.hpp"

namespace hetra::driver::opencl {

/// Which parameters are pointers or local memory, and of the others as much as the driver tells.
Signature signature_of(cl_kernel kernel);

KernelFacts facts_of(cl_kernel kernel, const Device& device);

}  // namespace hetra::driver::opencl
