#include "driver/opencl/added_drivers.hpp"

#include <mutex>

#include "base/immortal.hpp"
#include "base/packages.hpp"
#include "base/settings.hpp"
#include "hetra/hooks.hpp"

namespace hetra {
namespace {

struct AddedDrivers {
  std::mutex mutex;
  std::vector<std::string> libraries;
};

}  // namespace

void add_opencl_driver(std::string library) {
  auto& [mutex, libraries] = immortal<AddedDrivers>();
  const std::scoped_lock lock(mutex);
  libraries.push_back(std::move(library));
}

std::vector<std::string> driver::opencl::added_drivers() {
  if (text_setting("OCL_ICD_VENDORS")) return {};
  std::vector<std::string> found;
  for (const std::filesystem::path& packages : package_folders()) {
    // Intel's driver for CPUs goes to the environment's own lib, or with `pip --target` to the
    // target's.
    for (const char* place : {"../../libintelocl.so", "lib/libintelocl.so"}) {
      const std::filesystem::path driver = (packages / place).lexically_normal();
      if (std::error_code ignored; is_regular_file(driver, ignored)) found.push_back(driver);
    }
  }
  auto& [mutex, libraries] = immortal<AddedDrivers>();
  const std::scoped_lock lock(mutex);
  found.insert(found.end(), libraries.begin(), libraries.end());
  return found;
}

std::vector<cl_platform_id> driver::opencl::platforms_of(const SharedLibrary& driver) {
  void* (*address_of)(const char*) = nullptr;
  driver.require("clGetExtensionFunctionAddress", address_of);
  const auto get_ids =
      reinterpret_cast<decltype(&clGetPlatformIDs)>(address_of("clIcdGetPlatformIDsKHR"));
  return get_ids != nullptr ? list_ids<cl_platform_id>(get_ids) : std::vector<cl_platform_id>();
}

}  // namespace hetra
