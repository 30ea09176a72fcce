// Enumerates devices, starting each back end only when it is asked about.

#include "runtime/devices/registry.hpp"

#include <algorithm>
#include <array>

#include "base/immortal.hpp"
#include "base/lazy.hpp"
#include "base/settings.hpp"
#include "base/text.hpp"
#include "driver/driver.hpp"
#include "hetra/platform.hpp"
#include "runtime/devices/visibility.hpp"

namespace hetra {
namespace {

struct EntryPoint {
  Backend backend;
  driver::Platforms (*discover)();
  std::vector<Finding> (*diagnose)();
};

/// In the order of enumeration.
constexpr std::array kEntryPoints{
    EntryPoint{Backend::host, driver::discover_host, nullptr},
    EntryPoint{Backend::cuda, driver::discover_cuda, driver::diagnose_cuda},
    EntryPoint{Backend::opencl, driver::discover_opencl, driver::diagnose_opencl},
    EntryPoint{Backend::level_zero, driver::discover_level_zero, driver::diagnose_level_zero},
};

struct Discovery {
  driver::Platforms platforms;
  std::vector<Device> devices;
  std::string failure;
};

/// The host is never hidden. It also keeps float64, since data from NumPy passes through it.
void apply_settings(const runtime::Visibility& visibility, Backend backend, Discovery& found) {
  const bool without_fp64 = number_setting("HETRA_DISABLE_FP64", 0).value_or(0) != 0;
  std::int64_t index = 0;
  for (const auto& platform : found.platforms) {
    for (auto& device : platform->devices) {
      if (without_fp64) runtime::hide_fp64(device->info);
      if (!visibility.shows(backend, device->info.device_type, index++)) device.reset();
    }
    std::erase(platform->devices, nullptr);
  }
  std::erase_if(found.platforms, [](const auto& platform) { return platform->devices.empty(); });
}

Discovery discover(const EntryPoint& entry) {
  const bool is_host = entry.backend == Backend::host;
  const std::string selector = is_host ? "" : text_setting("ONEAPI_DEVICE_SELECTOR").value_or("");
  const runtime::Visibility visibility(selector);
  Discovery found;
  try {
    if (visibility.may_show(entry.backend)) found.platforms = entry.discover();
  } catch (const Error& error) {
    found.failure = error.what();
  }
  if (!is_host) apply_settings(visibility, entry.backend, found);
  if (found.platforms.empty() && found.failure.empty()) {
    found.failure =
        cat("ONEAPI_DEVICE_SELECTOR=", selector, " hides the ", entry.backend, " devices");
  }
  for (const auto& platform : found.platforms) {
    for (const auto& device : platform->devices) found.devices.emplace_back(*device);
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

void runtime::hide_fp64(DeviceInfo& info) {
  info.has_aspect_fp64 = false;
  info.preferred_vector_width_double = info.native_vector_width_double = 0;
  info.double_fp_config.clear();
}

std::vector<Platform> get_platforms() {
  std::vector<Platform> platforms;
  for (const Device device : get_devices()) {
    if (platforms.empty() || platforms.back() != device.platform()) {
      platforms.push_back(device.platform());
    }
  }
  return platforms;
}

const PlatformInfo& Platform::info() const { return impl_->info; }
NativeHandle Platform::native() const { return impl_->native(); }

std::vector<Device> Platform::devices(DeviceType type) const {
  std::vector<Device> devices;
  for (const auto& device : impl_->devices) {
    if (covers(type, device->info.device_type)) devices.emplace_back(*device);
  }
  return devices;
}

std::vector<Finding> runtime::diagnose_drivers() {
  std::vector<Finding> findings;
  for (const EntryPoint& entry : kEntryPoints) {
    if (entry.diagnose == nullptr) continue;
    // The loader goes first, so that its drivers are seen as it leaves them.
    const std::string failure = why_no_devices(entry.backend);
    const std::vector<Finding> found = entry.diagnose();
    findings.insert(findings.end(), found.begin(), found.end());
    if (!failure.empty() && std::ranges::all_of(found, &Finding::works)) {
      findings.push_back({cat(entry.backend, " devices"), false, failure});
    }
  }
  return findings;
}

}  // namespace hetra
