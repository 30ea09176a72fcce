#pragma once

#include <vector>

#include "hetra/context.hpp"
#include "hetra/device.hpp"
#include "hetra/export.hpp"

namespace hetra {
namespace driver {
class Platform;
}

/// The devices of one driver that can share a context. Copies name the same platform.
class HETRA_API Platform {
 public:
  /// For hetra's own use.
  explicit Platform(driver::Platform& impl) : impl_(&impl) {}

  /// Its name, vendor and version.
  const PlatformInfo& info() const;
  /// Its devices of a type.
  std::vector<Device> devices(DeviceType type = DeviceType::all) const;
  /// The context that its devices' queues share unless given another.
  Context default_context() const { return Context::default_for(devices().front()); }

  /// The driver's own handle; see NativeHandle.
  NativeHandle native() const;
  /// For hetra's own use.
  driver::Platform& impl() const { return *impl_; }
  /// Whether both name the same platform.
  friend bool operator==(const Platform&, const Platform&) = default;

 private:
  driver::Platform* impl_;
};

/// Every platform, in the order of their devices.
HETRA_API std::vector<Platform> get_platforms();

}  // namespace hetra
