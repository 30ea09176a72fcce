#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "hetra/device_info.hpp"
#include "hetra/enums.hpp"
#include "hetra/export.hpp"

namespace hetra {
namespace driver {
class Device;
}

/// A device that can run work. Copies name the same device.
class HETRA_API Device {
 public:
  /// The default device: the one chosen by `set_default_device` or `HETRA_DEVICE`, else the first
  /// of a CUDA GPU, an OpenCL GPU and the host.
  Device();
  /// The best device that matches a filter such as "gpu", "opencl:cpu:0" or "cuda,host".
  explicit Device(std::string_view filter);
  explicit Device(driver::Device& impl) : impl_(&impl) {}

  const DeviceInfo& info() const;
  /// "backend:type:index", which selects this device again.
  std::string filter_string() const;
  /// How much the default choice prefers this device; higher is better.
  int default_selector_score() const;

  driver::Device& impl() const { return *impl_; }
  friend bool operator==(const Device&, const Device&) = default;

 private:
  driver::Device* impl_;
};

/// The matching devices, in an order that is the same in every process.
HETRA_API std::vector<Device> get_devices(Backend backend = Backend::all,
                                          DeviceType type = DeviceType::all);

HETRA_API void set_default_device(Device device);
/// Undoes `set_default_device`.
HETRA_API void reset_default_device();

/// Why `backend` has no devices, or an empty string if it has some.
HETRA_API std::string why_no_devices(Backend backend);

}  // namespace hetra
