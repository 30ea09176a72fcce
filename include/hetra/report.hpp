#pragma once

// Descriptions of the machine, for people to read.

#include <string>
#include <vector>

#include "hetra/detail/driver_values.hpp"
#include "hetra/export.hpp"
#include "hetra/platform.hpp"

namespace hetra {

/// A few lines: name, driver version, vendor and filter string.
HETRA_API std::string describe(Device device);
/// The name and version; with `verbosity` 1 also the other facts, and with 2 the devices too.
HETRA_API std::string describe(Platform platform, int verbosity);

/// Opens every driver and library that hetra can use.
HETRA_API std::vector<Finding> diagnose();

}  // namespace hetra
