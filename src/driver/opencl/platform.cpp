// Finds OpenCL's platforms.

#include <algorithm>
#include <array>
#include <tuple>

#include "base/text.hpp"
#include "driver/opencl/added_drivers.hpp"
#include "driver/opencl/context.hpp"
#include "driver/opencl/device.hpp"

namespace hetra::driver {
namespace opencl {
namespace {

PlatformInfo describe(cl_platform_id id) {
  const auto text = [&](cl_platform_info name) {
    return query<std::string>(api().clGetPlatformInfo, id, name);
  };
  return {Backend::opencl, text(CL_PLATFORM_NAME), text(CL_PLATFORM_VENDOR),
          text(CL_PLATFORM_VERSION)};
}

class OpenClPlatform final : public Platform {
 public:
  OpenClPlatform(cl_platform_id id, const std::vector<cl_device_id>& members)
      : Platform(describe(id)),
        id_(id),
        usm_(id, std::ranges::all_of(members, [](cl_device_id device) {
               return has_extension(device, kUsmExtension);
             })) {
    for (cl_device_id member : members) {
      devices.push_back(std::make_unique<OpenClDevice>(*this, member, usm_));
    }
  }

  std::unique_ptr<Context> create_context(std::span<Device* const> members) override {
    const std::vector<cl_device_id> ids = ids_of(members);
    const std::array<cl_context_properties, 3> properties{
        CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(id_), 0};
    // A loader may refuse to be given a platform that it has not listed itself.
    const bool is_listed =
        std::ranges::count(list_ids<cl_platform_id>(api().clGetPlatformIDs), id_) != 0;
    return wrap_context(
        create("create a context", api().clCreateContext, is_listed ? properties.data() : nullptr,
               static_cast<cl_uint>(ids.size()), ids.data(), nullptr, nullptr),
        usm_);
  }

  Adopted<Context> adopt_context(NativeHandle handle) override {
    Owned<cl_context> context = retain(api().clRetainContext, handle);
    const auto ids = devices_of(context.get());
    if (ids.empty() || device_fact<cl_platform_id>(ids[0], CL_DEVICE_PLATFORM) != id_) return {};
    return {wrap_context(std::move(context), usm_), {ids.begin(), ids.end()}};
  }

  // ROCm makes all SVM fine-grained, which is host memory, once a context has two devices.
  bool keeps_memory_on_devices() const override {
    constexpr std::uint32_t kAmd = 0x1002;
    return !usm_.is_svm() || std::ranges::none_of(devices, [](const auto& device) {
      return device->info.has_aspect_gpu && device->info.vendor_id == kAmd;
    });
  }

  NativeHandle native() const override { return id_; }

 private:
  cl_platform_id id_;
  Usm usm_;
};

Platforms discover() {
  std::string reason = "OpenCL has no driver with a device; for a CPU: apt install pocl-opencl-icd";
  auto ids = list_ids<cl_platform_id>(api().clGetPlatformIDs);
  for (const std::string& library : added_drivers()) {
    try {
      for (cl_platform_id id : platforms_of(SharedLibrary({library}, {}, "reinstall the driver"))) {
        // The system may have this driver too.
        const auto is_same = [&](cl_platform_id other) {
          return describe(other).name == describe(id).name;
        };
        if (std::ranges::none_of(ids, is_same)) ids.push_back(id);
      }
    } catch (const Error& error) {
      reason = error.what();
    }
  }
  // The loader's order depends on the file system.
  std::ranges::stable_sort(ids, {}, [](cl_platform_id id) {
    const PlatformInfo info = describe(id);
    return std::tuple(info.name, info.version);
  });

  Platforms platforms;
  for (cl_platform_id id : ids) {
    const auto members = list_ids<cl_device_id>(api().clGetDeviceIDs, id, CL_DEVICE_TYPE_ALL);
    try {
      if (!members.empty()) platforms.push_back(std::make_unique<OpenClPlatform>(id, members));
    } catch (const Error& error) {
      reason = error.what();  // A broken driver hides its own devices only.
    }
  }
  if (platforms.empty()) fail(Errc::driver, reason);
  return platforms;
}

}  // namespace
}  // namespace opencl

Platforms discover_opencl() { return opencl::discover(); }

}  // namespace hetra::driver
