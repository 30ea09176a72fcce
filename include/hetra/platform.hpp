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
  explicit Platform(driver::Platform& impl) : impl_(&impl) {}

  const PlatformInfo& info() const;
  std::vector<Device> devices(DeviceType type = DeviceType::all) const;
  Context default_context() const { return Context::default_for(devices().front()); }

  NativeHandle native() const;
  driver::Platform& impl() const { return *impl_; }
  friend bool operator==(const Platform&, const Platform&) = default;

 private:
  driver::Platform* impl_;
};

/// In the order of their devices.
HETRA_API std::vector<Platform> get_platforms();

}  // namespace hetra
