#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "hetra/dtype.hpp"
#include "hetra/enums.hpp"
#include "hetra/export.hpp"

namespace hetra {

/// What a platform says of itself.
struct PlatformInfo {
  /// The kind of its driver.
  Backend backend;
  /// The driver's name for it.
  std::string name;
  /// Who made the driver.
  std::string vendor;
  /// The driver's version text.
  std::string version;
};

/// What a device says of itself. `device_info.def` and `aspects.def` describe the fields.
struct HETRA_API DeviceInfo {
// NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): zero means unknown.
#define HETRA_DESCRIPTOR(type, name, c_name, description) type name{};
#define HETRA_DESCRIPTOR_LIST(type, name, c_name, description) std::vector<type> name;
#include "hetra/device_info.def"
#define HETRA_ASPECT(name, description) bool has_aspect_##name = false;
#include "hetra/aspects.def"
#undef HETRA_ASPECT

  /// The largest work-group along each dimension, the fastest last. A range of fewer dimensions
  /// has the last ones.
  std::array<std::size_t, 3> max_work_item_sizes{};
  /// What its own driver builds kernel bundles from.
  std::vector<Language> languages;
  /// What Intel's drivers tell of the architecture, such as "gpu_eu_count".
  std::map<std::string, std::uint64_t> intel_details;

  /// Whether the device has an aspect.
  bool has(Aspect aspect) const;
  /// Whether it builds kernel bundles from `language`; for the host, whether its `kernel_device`
  /// does.
  bool can_compile(Language language) const;
  /// The `preferred_vector_width_...` of a type. A complex number takes two lanes.
  std::uint32_t preferred_vector_width(DType dtype) const;

  /// Whether it can allocate this kind of memory.
  bool offers(UsmKind kind) const {
    if (kind == UsmKind::device) return has_aspect_usm_device_allocations;
    return kind == UsmKind::shared ? has_aspect_usm_shared_allocations
                                   : has_aspect_usm_host_allocations;
  }
};

}  // namespace hetra
