// Enumerates devices, starting each back end only when it is asked about.

#include "runtime/registry.hpp"

#include <algorithm>
#include <array>

#include "base/immortal.hpp"
#include "base/lazy.hpp"
#include "base/settings.hpp"
#include "base/text.hpp"
#include "driver/driver.hpp"

namespace hetra {
namespace {

struct EntryPoint {
  Backend backend;
  driver::Platforms (*discover)();
};

/// In the order of enumeration.
constexpr std::array kEntryPoints{
    EntryPoint{Backend::host, driver::discover_host},
    EntryPoint{Backend::cuda, driver::discover_cuda},
    EntryPoint{Backend::opencl, driver::discover_opencl},
};

struct Discovery {
  driver::Platforms platforms;
  std::vector<Device> devices;
  std::string failure;
};

Discovery discover(const EntryPoint& entry) {
  const bool hide_fp64 = number_setting("HETRA_DISABLE_FP64", 0).value_or(0) != 0;
  Discovery found;
  try {
    found.platforms = entry.discover();
  } catch (const Error& error) {
    found.failure = error.what();
  }
  for (const auto& platform : found.platforms) {
    for (const auto& device : platform->devices) {
      // The host keeps float64, since data from NumPy passes through it.
      if (hide_fp64 && entry.backend != Backend::host) device->info.has_aspect_fp64 = false;
      found.devices.emplace_back(*device);
    }
  }
  return found;
}

/// Null for a back end that hetra has no driver for.
const Discovery* discovery_of(Backend backend) {
  auto& all = immortal<std::array<Lazy<Discovery>, kEntryPoints.size()>>();
  for (std::size_t i = 0; i < kEntryPoints.size(); ++i) {
    if (kEntryPoints[i].backend == backend) {
      return &all[i].get([&] { return discover(kEntryPoints[i]); });
    }
  }
  return nullptr;
}

}  // namespace

std::span<const Device> runtime::devices_of(Backend backend) {
  const Discovery* found = discovery_of(backend);
  return found != nullptr ? found->devices : std::span<const Device>();
}

Device runtime::host_device() { return devices_of(Backend::host).front(); }

std::vector<Device> get_devices(Backend backend, DeviceType type) {
  std::vector<Device> devices;
  for (const EntryPoint& entry : kEntryPoints) {
    if (!covers(backend, entry.backend)) continue;
    for (const Device device : runtime::devices_of(entry.backend)) {
      if (covers(type, device.info().device_type)) devices.push_back(device);
    }
  }
  return devices;
}

std::string why_no_devices(Backend backend) {
  const Discovery* found = discovery_of(backend);
  return found != nullptr ? found->failure : cat("hetra has no ", backend, " back end");
}

const DeviceInfo& Device::info() const { return impl_->info; }

std::string Device::filter_string() const {
  const auto peers = get_devices(info().backend, info().device_type);
  return cat(info().backend, ":", info().device_type, ":",
             std::ranges::find(peers, *this) - peers.begin());
}

}  // namespace hetra
