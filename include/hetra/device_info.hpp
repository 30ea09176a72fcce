#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "hetra/enums.hpp"

namespace hetra {

/// What a device says of itself. `device_info.def` describes the fields.
struct DeviceInfo {
// NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): zero is the empty mask.
#define HETRA_DESCRIPTOR(type, name, description) type name{};
#include "hetra/device_info.def"
#undef HETRA_DESCRIPTOR

  bool offers(UsmKind kind) const {
    if (kind == UsmKind::device) return has_aspect_usm_device_allocations;
    return kind == UsmKind::shared ? has_aspect_usm_shared_allocations
                                   : has_aspect_usm_host_allocations;
  }
};

}  // namespace hetra
