// Finds Level Zero's GPUs. Each driver is a platform.

#include <algorithm>

#include "base/text.hpp"
#include "driver/level_zero/context.hpp"
#include "driver/level_zero/ocloc.hpp"

namespace hetra::driver {
namespace level_zero {
namespace {

constexpr const char* kRemedy =
    "an Intel GPU needs its driver (apt install intel-opencl-icd, or libze-intel-gpu1 where that "
    "is a package of its own) and access to /dev/dri";

class LevelZeroPlatform final : public Platform {
 public:
  LevelZeroPlatform(Driver driver, const std::vector<ze_device_handle_t>& gpus)
      : Platform({Backend::level_zero, "Level Zero", vendor_of(properties_of(gpus[0])),
                  driver.api_version()}),
        driver_(std::move(driver)) {
    for (ze_device_handle_t gpu : gpus) {
      devices.push_back(std::make_unique<LevelZeroDevice>(*this, driver_, gpu));
    }
  }

  std::unique_ptr<Context> create_context(std::span<Device* const> members) override {
    return open_context(driver_, members);
  }

  /// A context tells nothing of itself. It is taken to hold all of its driver's devices.
  Adopted<Context> adopt_context(NativeHandle handle) override {
    if (handle == nullptr) return {};
    if (!is_alone) {
      fail(Errc::value, "hetra cannot tell which of Level Zero's drivers this context is of; ",
           "name one in ZE_ENABLE_ALT_DRIVERS");
    }
    Adopted<Context> adopted;
    std::vector<Device*> members;
    for (const auto& device : devices) {
      members.push_back(device.get());
      adopted.devices.push_back(device->native());
    }
    adopted.object = borrow_context(static_cast<ze_context_handle_t>(handle), members);
    return adopted;
  }

  NativeHandle native() const override { return driver_.handle; }

  /// Whether no other driver has a GPU.
  bool is_alone = false;

 private:
  Driver driver_;
};

std::vector<ze_device_handle_t> gpus_of(ze_driver_handle_t driver) {
  auto devices = query_list(ze_device_handle_t{}, api().zeDeviceGet, driver);
  std::erase_if(devices, [](ze_device_handle_t device) {
    return properties_of(device).type != ZE_DEVICE_TYPE_GPU;
  });
  return devices;
}

Platforms discover() {
  std::string reason = cat("Level Zero has no driver with a GPU; ", kRemedy);
  const ze_result_t started = api().zeInit(ZE_INIT_FLAG_GPU_ONLY);
  if (started == ZE_RESULT_ERROR_UNINITIALIZED) fail(Errc::driver, reason);
  check(started, "start");

  Platforms platforms;
  // The loader lists its drivers in a fixed order.
  for (ze_driver_handle_t handle : query_list(ze_driver_handle_t{}, api().zeDriverGet)) {
    try {
      Driver driver(handle);
      if (const auto gpus = gpus_of(handle); !gpus.empty()) {
        platforms.push_back(std::make_unique<LevelZeroPlatform>(std::move(driver), gpus));
      }
    } catch (const Error& error) {
      reason = error.what();  // A broken driver hides its own devices only.
    }
  }
  if (platforms.empty()) fail(Errc::driver, reason);
  static_cast<LevelZeroPlatform&>(*platforms[0]).is_alone = platforms.size() == 1;
  return platforms;
}

}  // namespace
}  // namespace level_zero

Platforms discover_level_zero() { return level_zero::discover(); }

std::vector<Finding> diagnose_level_zero() {
  using level_zero::ocloc;
  std::vector<Finding> findings;
  // Each is of use only with the one before.
  const auto works = [&](const char* name, const auto& open) {
    return findings.emplace_back(try_opening(name, open)).works;
  };
  if (works("Level Zero loader", [] { return level_zero::api().path; }) &&
      works("Level Zero driver",
            [] { return level_zero::discover()[0]->devices[0]->info.driver_version; })) {
    works("ocloc", [] { return cat(ocloc().path, ", ", ocloc().version); });
  }
  return findings;
}

}  // namespace hetra::driver
