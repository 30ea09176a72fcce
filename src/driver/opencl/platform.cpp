// Finds OpenCL's platforms and describes their devices.

#include <algorithm>
#include <tuple>

#include "base/text.hpp"
#include "driver/opencl/context.hpp"

namespace hetra::driver {
namespace opencl {
namespace {

/// Calls a `clGet...IDs` function. Failure means that there are none.
template <class Id, class Get, class... Arguments>
std::vector<Id> list(Get function, Arguments... arguments) {
  cl_uint count = 0;
  if (function(arguments..., 0, nullptr, &count) != CL_SUCCESS) return {};
  std::vector<Id> ids(count);
  if (function(arguments..., count, ids.data(), nullptr) != CL_SUCCESS) return {};
  return ids;
}

template <class T>
T get(cl_device_id device, cl_device_info name) {
  return query<T>(api().clGetDeviceInfo, device, name);
}

bool has_extension(cl_device_id device, std::string_view name) {
  const auto extensions = get<std::string>(device, CL_DEVICE_EXTENSIONS);
  return std::ranges::count(split(extensions, ' '), name) != 0;
}

DeviceType type_of(cl_device_id device) {
  const auto type = get<cl_device_type>(device, CL_DEVICE_TYPE);
  if ((type & CL_DEVICE_TYPE_GPU) != 0) return DeviceType::gpu;
  if ((type & CL_DEVICE_TYPE_CPU) != 0) return DeviceType::cpu;
  return (type & CL_DEVICE_TYPE_ACCELERATOR) != 0 ? DeviceType::accelerator : DeviceType::custom;
}

DeviceInfo describe(cl_device_id device, const Usm& usm) {
  DeviceInfo info{
      .backend = Backend::opencl,
      .device_type = type_of(device),
      .name = get<std::string>(device, CL_DEVICE_NAME),
      .vendor = get<std::string>(device, CL_DEVICE_VENDOR),
      .driver_version = get<std::string>(device, CL_DRIVER_VERSION),
      .max_compute_units = get<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS),
      .max_work_group_size = get<std::size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE),
      .global_mem_size = get<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_SIZE),
      .global_mem_cache_size = get<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE),
      .local_mem_size = get<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE),
      .max_mem_alloc_size = get<cl_ulong>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
      .has_aspect_fp16 = has_extension(device, "cl_khr_fp16"),
      .has_aspect_fp64 = has_extension(device, "cl_khr_fp64"),
  };
  // Pointers came with OpenCL 2.0; asking an older driver about them can hang it.
  if (!usm.is_svm() || !get<std::string>(device, CL_DEVICE_VERSION).starts_with("OpenCL 1.")) {
    usm.describe(device, info);
  }
  return info;
}

class OpenClPlatform final : public Platform {
 public:
  OpenClPlatform(cl_platform_id id, const std::vector<cl_device_id>& members)
      : id_(id), usm_(id, std::ranges::all_of(members, [](cl_device_id device) {
                        return has_extension(device, "cl_intel_unified_shared_memory");
                      })) {
    for (cl_device_id member : members) {
      devices.push_back(std::make_unique<OpenClDevice>(*this, member, describe(member, usm_)));
    }
  }

  std::unique_ptr<Context> create_context(std::span<Device* const> members) override {
    return opencl::create_context(id_, usm_, members);
  }

 private:
  cl_platform_id id_;
  Usm usm_;
};

Platforms discover() {
  auto ids = list<cl_platform_id>(api().clGetPlatformIDs);
  // The loader's order depends on the file system.
  std::ranges::stable_sort(ids, {}, [](cl_platform_id id) {
    return std::tuple(query<std::string>(api().clGetPlatformInfo, id, CL_PLATFORM_NAME),
                      query<std::string>(api().clGetPlatformInfo, id, CL_PLATFORM_VERSION));
  });

  Platforms platforms;
  std::string reason = "OpenCL has no driver with a device; for a CPU: apt install pocl-opencl-icd";
  for (cl_platform_id id : ids) {
    const auto members = list<cl_device_id>(api().clGetDeviceIDs, id, CL_DEVICE_TYPE_ALL);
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
