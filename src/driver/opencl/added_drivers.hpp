#pragma once

// Drivers that the loader has not been told of, such as one that pip installed. The loader passes a
// call on by its first handle, so it serves their platforms too.

#include <string>
#include <vector>

#include "base/shared_library.hpp"
#include "driver/opencl/api.hpp"

namespace hetra::driver::opencl {

/// pip's, and the libraries given to `add_opencl_driver`; none while `OCL_ICD_VENDORS` is set.
std::vector<std::string> added_drivers();

/// Asks a driver itself.
std::vector<cl_platform_id> platforms_of(const SharedLibrary& driver);

}  // namespace hetra::driver::opencl
