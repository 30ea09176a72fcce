#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "hetra/device_info.hpp"
#include "hetra/enums.hpp"
#include "hetra/export.hpp"
#include "hetra/native.hpp"

namespace hetra {
namespace driver {
class Device;
}

class Platform;

/// A device that can run work. Copies name the same device.
class HETRA_API Device {
 public:
  /// The default device: the one chosen by `set_default_device` or `HETRA_DEVICE`, else the first
  /// of a GPU and the host that `ONEAPI_DEVICE_SELECTOR` asks for.
  Device();
  /// The best device that matches a filter such as "gpu", "opencl:cpu:0" or "cuda,host".
  explicit Device(std::string_view filter);
  /// For hetra's own use.
  explicit Device(driver::Device& impl) : impl_(&impl) {}
  /// A device that `get_devices` lists, or a sub-device that hetra made of one.
  static Device from_native(Backend backend, NativeHandle handle);

  /// For the host, the limits of kernels in this are those of a plain loop; see `descriptor`.
  const DeviceInfo& info() const;
  /// The device whose driver builds and runs this one's kernel bundles: itself, or for the host an
  /// OpenCL CPU device if there is one. Asking starts that driver.
  Device kernel_device() const;
  /// A field of `info`, or of the `kernel_device`'s if it limits a kernel's launch.
  template <class T>
  const T& descriptor(T DeviceInfo::* field) const {
    const auto is = [&]<class Other>(Other DeviceInfo::* other) {
      if constexpr (std::is_same_v<T, Other>) {
        return field == other;
      } else {
        return false;
      }
    };
    using Info = DeviceInfo;
    const bool limits_launches =
        is(&Info::max_work_item_dims) || is(&Info::max_work_item_sizes) ||
        is(&Info::max_work_group_size) || is(&Info::max_num_sub_groups) ||
        is(&Info::sub_group_sizes) || is(&Info::sub_group_independent_forward_progress) ||
        is(&Info::max_parameter_size) || is(&Info::local_mem_type) || is(&Info::local_mem_size);
    return (limits_launches ? kernel_device() : *this).info().*field;
  }
  /// The platform that it belongs to.
  Platform platform() const;
  /// How much the default choice prefers this device; higher is better.
  int default_selector_score() const;

  /// Where `get_devices(backend, type)` lists this device, if it does.
  std::optional<std::size_t> position(Backend backend = Backend::all,
                                      DeviceType type = DeviceType::all) const;
  /// "backend:type:index", or part of it, which selects this device again. A sub-device has none.
  std::string filter_string(bool with_backend = true, bool with_type = true) const;

  // Asking for the same partition again gives the same sub-devices.

  /// As many sub-devices of `units` compute units as fit.
  std::vector<Device> partition_equally(std::size_t units) const;
  /// One sub-device for each number of compute units.
  std::vector<Device> partition_by_counts(std::span<const std::size_t> counts) const;
  /// One sub-device for each group of compute units that share a NUMA node or a cache.
  std::vector<Device> partition_by_affinity(AffinityDomain domain) const;
  /// The device that this sub-device was split from.
  std::optional<Device> parent() const;
  /// The ancestor that has no parent, which may be this device.
  Device root() const;

  /// Whether this device can use the device memory of `peer` in this way.
  bool can_access_peer(Device peer, PeerAccess access = PeerAccess::access_supported) const;
  /// Lets this device's kernels use the device memory of `peer`.
  void enable_peer_access(Device peer) const;
  /// Undoes `enable_peer_access`.
  void disable_peer_access(Device peer) const;

  /// The driver's own handle; see NativeHandle.
  NativeHandle native() const;
  /// For hetra's own use.
  driver::Device& impl() const { return *impl_; }
  /// Whether both name the same device.
  friend bool operator==(const Device&, const Device&) = default;

 private:
  driver::Device* impl_;
};

/// Names a device in messages: its filter string, or "part 1 of host:cpu:0".
HETRA_API std::string to_string(Device device);
/// The names of several devices, with commas between.
HETRA_API std::string to_string(std::span<const Device> devices);

/// The matching devices, in an order that is the same in every process.
HETRA_API std::vector<Device> get_devices(Backend backend = Backend::all,
                                          DeviceType type = DeviceType::all);

/// Why `backend` has no devices, or an empty string if it has some.
HETRA_API std::string why_no_devices(Backend backend);

}  // namespace hetra
