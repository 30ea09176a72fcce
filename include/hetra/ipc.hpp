#pragma once

// Device memory shared between processes, where a device has the aspect `ext_oneapi_ipc_memory`.

#include <string>
#include <string_view>

#include "hetra/export.hpp"
#include "hetra/region.hpp"

namespace hetra {

/// Bytes from which another process can open `region`, once the work on it so far has ended. The
/// memory must stay allocated for as long as that process uses it.
HETRA_API std::string export_ipc_handle(const Region& region);

/// The exported memory, for use on `queue`. The mapping closes with its last reference.
HETRA_API Region open_ipc_handle(const Queue& queue, std::string_view handle);

}  // namespace hetra
