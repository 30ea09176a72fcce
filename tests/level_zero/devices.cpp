// The driver and its devices. Their figures are made up, and mostly differ, so that a test sees a
// descriptor that is read from the wrong field.

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <string>

#include "test_driver.hpp"

namespace ze_test {
namespace {

constexpr std::uint64_t kMiB = 1 << 20;
constexpr std::uint64_t kTickNanoseconds = 80;
constexpr unsigned kTimerBits = 36;

// ocloc needs numbers that it knows: those of a GPU with float64, and of one without.
const Device kLarge{"Large test GPU", 0x0BD5, ZE_DEVICE_TYPE_GPU, 4, 12288 * kMiB, true};
const Device kSmall{"Small test GPU", 0x9A49, ZE_DEVICE_TYPE_GPU, 1, 256 * kMiB, false};
const Device kOther{"Test FPGA", 0, ZE_DEVICE_TYPE_FPGA, 1, kMiB, false};
const Device kTile{kLarge.name, kLarge.id, kLarge.type, 2, kLarge.memory / 2, true, &kLarge};
const std::array kTiles{kTile, kTile};
const std::array kRoots{&kLarge, &kOther, &kSmall};

struct Extension {
  const char* name;
  unsigned since;
};

// In order of version.
constexpr Extension kProgram{ZE_MODULE_PROGRAM_EXP_NAME, 3};
constexpr Extension kUnitCount{ZE_EU_COUNT_EXT_NAME, 4};
constexpr Extension kCacheLine{"ZE_extension_device_cache_line_size", 13};
constexpr std::array kExtensions{kProgram, kUnitCount, kCacheLine};

struct CacheLine {
  std::uint32_t stype;
  const void* next;
  std::size_t bytes;
};

ze_device_handle_t handle_of(const Device& device) {
  return reinterpret_cast<ze_device_handle_t>(const_cast<Device*>(&device));
}

void require_driver(ze_driver_handle_t driver) {
  require(static_cast<void*>(driver) == &state(), "a driver's handle is one that zeDriverGet gave");
}

bool open_cpu() {
  std::array<cl_platform_id, 16> platforms{};
  cl_uint count = 0;
  clGetPlatformIDs(platforms.size(), platforms.data(), &count);
  for (cl_uint i = 0; i < count && state().opencl == nullptr; ++i) {
    std::array<char, 256> vendor{};
    clGetPlatformInfo(platforms.at(i), CL_PLATFORM_VENDOR, vendor.size(), vendor.data(), nullptr);
    if (std::string_view(vendor.data()).starts_with("Intel") &&
        clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_CPU, 1, &state().cpu, nullptr) == CL_SUCCESS) {
      state().opencl = clCreateContext(nullptr, 1, &state().cpu, nullptr, nullptr, nullptr);
    }
  }
  return state().opencl != nullptr;
}

ze_result_t get_properties(ze_device_handle_t handle, ze_device_properties_t* out) {
  const Device& device = device_of(handle);
  const bool in_hertz = out->stype == ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2;
  if (!in_hertz) require_type(out, ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES);
  require(!in_hertz || is_at_least(2), "a structure is of the driver's version");
  std::snprintf(out->name, sizeof out->name, "%s", device.name);
  out->type = device.type;
  out->vendorId = 0x8086;
  out->deviceId = device.id;
  out->flags =
      &device == &kSmall ? ZE_DEVICE_PROPERTY_FLAG_INTEGRATED : ZE_DEVICE_PROPERTY_FLAG_ECC;
  if (device.root != nullptr) out->flags |= ZE_DEVICE_PROPERTY_FLAG_SUBDEVICE;
  out->coreClockRate = 1600;
  out->maxMemAllocSize = device.memory / 2;
  out->numThreadsPerEU = 7;
  out->physicalEUSimdWidth = 16;
  out->numEUsPerSubslice = 2;
  out->numSubslicesPerSlice = 3;
  out->numSlices = device.slices;
  out->timerResolution = in_hertz ? std::nano::den / kTickNanoseconds : kTickNanoseconds;
  out->timestampValidBits = kTimerBits;
  out->kernelTimestampValidBits = 32;
  if (auto* units = static_cast<ze_eu_count_ext_t*>(out->pNext)) {
    require(is_at_least(kUnitCount.since), "an extension is one that the driver lists");
    require_type(units, ZE_STRUCTURE_TYPE_EU_COUNT_EXT);
    units->numTotalEUs = 5 * device.slices;
  }
  return kSuccess;
}

ze_result_t get_compute_properties(ze_device_handle_t, ze_device_compute_properties_t* out) {
  require_type(out, ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES);
  out->maxTotalGroupSize = out->maxGroupSizeX = kMaxGroup;
  out->maxGroupSizeY = kMaxGroup / 2;
  out->maxGroupSizeZ = kMaxGroup / 8;
  out->maxGroupCountX = kMaxGroupCount.groupCountX;
  out->maxGroupCountY = kMaxGroupCount.groupCountY;
  out->maxGroupCountZ = kMaxGroupCount.groupCountZ;
  out->maxSharedLocalMemory = kLocalMemory;
  out->numSubGroupSizes = 2;
  out->subGroupSizes[0] = 16;
  out->subGroupSizes[1] = 32;
  return kSuccess;
}

ze_result_t get_module_properties(ze_device_handle_t handle, ze_device_module_properties_t* out) {
  require_type(out, ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES);
  const bool has_fp64 = device_of(handle).has_fp64;
  out->spirvVersionSupported = ZE_MAKE_VERSION(1, 2);
  out->flags = ZE_DEVICE_MODULE_FLAG_FP16 | ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS;
  if (has_fp64) out->flags |= ZE_DEVICE_MODULE_FLAG_FP64;
  out->fp16flags = ZE_DEVICE_FP_FLAG_INF_NAN | ZE_DEVICE_FP_FLAG_ROUND_TO_NEAREST;
  out->fp32flags =
      out->fp16flags | ZE_DEVICE_FP_FLAG_DENORM | ZE_DEVICE_FP_FLAG_ROUNDED_DIVIDE_SQRT;
  out->fp64flags = has_fp64 ? out->fp16flags | ZE_DEVICE_FP_FLAG_DENORM | ZE_DEVICE_FP_FLAG_FMA : 0;
  out->maxArgumentsSize = 2048;
  return kSuccess;
}

ze_result_t get_access_properties(ze_device_handle_t, ze_device_memory_access_properties_t* out) {
  require_type(out, ZE_STRUCTURE_TYPE_DEVICE_MEMORY_ACCESS_PROPERTIES);
  out->deviceAllocCapabilities = out->sharedSingleDeviceAllocCapabilities =
      ZE_MEMORY_ACCESS_CAP_FLAG_RW | ZE_MEMORY_ACCESS_CAP_FLAG_ATOMIC;
  out->hostAllocCapabilities = out->deviceAllocCapabilities | ZE_MEMORY_ACCESS_CAP_FLAG_CONCURRENT |
                               ZE_MEMORY_ACCESS_CAP_FLAG_CONCURRENT_ATOMIC;
  out->sharedCrossDeviceAllocCapabilities = out->sharedSystemAllocCapabilities = 0;
  return kSuccess;
}

ze_result_t get_image_properties(ze_device_handle_t, ze_device_image_properties_t* out) {
  require_type(out, ZE_STRUCTURE_TYPE_DEVICE_IMAGE_PROPERTIES);
  out->maxImageDims2D = 16384;
  out->maxImageDims3D = 1024;
  out->maxImageBufferSize = 100'000;
  out->maxSamplers = 17;
  out->maxReadImageArgs = 128;
  out->maxWriteImageArgs = 9;
  return kSuccess;
}

void get_cache(std::uint32_t level, ze_device_cache_properties_t& out) {
  require_type(&out, ZE_STRUCTURE_TYPE_DEVICE_CACHE_PROPERTIES);
  out.cacheSize = level == 0 ? kMiB : 8 * kMiB;
  if (auto* line = static_cast<CacheLine*>(out.pNext)) {
    require(is_at_least(kCacheLine.since) && line->stype == 0x00020028,
            "an extension is one that the driver lists");
    line->bytes = 64;
  }
}

void get_engine(std::uint32_t ordinal, ze_command_queue_group_properties_t& out) {
  require_type(&out, ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES);
  out.flags = ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY;
  if (ordinal == kComputeEngine) out.flags |= ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE;
  out.maxMemoryFillPatternSize = ordinal == kComputeEngine ? kMaxPattern : 1;
  out.numQueues = 1;
}

}  // namespace

const Device& device_of(ze_device_handle_t handle) {
  const auto* device = reinterpret_cast<const Device*>(handle);
  require(std::ranges::count(kRoots, device) != 0 || device == &kTiles[0] || device == &kTiles[1],
          "a device's handle is one that the driver gave");
  return *device;
}

std::uint64_t read_timer() {
  using Clock = std::chrono::steady_clock;
  const auto now = Clock::now();
  static const auto first = now;
  // It wraps around just after it is first read.
  const std::uint64_t ticks = std::chrono::nanoseconds(now - first).count() / kTickNanoseconds - 1;
  return ticks & ((std::uint64_t{1} << kTimerBits) - 1);
}

extern "C" {

ZE_DLLEXPORT ze_result_t zeGetGlobalProcAddrTable(ze_api_version_t, ze_global_dditable_t* table) {
  table->pfnInit = [](ze_init_flags_t) {
    const auto lock = enter();
    return !has_fault("no_device") && open_cpu() ? kSuccess : ZE_RESULT_ERROR_UNINITIALIZED;
  };
  return kSuccess;
}

ZE_DLLEXPORT ze_result_t zeGetDriverProcAddrTable(ze_api_version_t, ze_driver_dditable_t* table) {
  table->pfnGet = [](auto* count, auto* drivers) {
    if (state().opencl == nullptr) return ZE_RESULT_ERROR_UNINITIALIZED;
    return list(1, count, drivers, [](auto, ze_driver_handle_t& driver) {
      driver = reinterpret_cast<ze_driver_handle_t>(&state());
    });
  };
  table->pfnGetApiVersion = [](auto driver, ze_api_version_t* version) {
    require_driver(driver);
    unsigned minor = 0;
    while (is_at_least(minor + 1)) ++minor;
    *version = static_cast<ze_api_version_t>(ZE_MAKE_VERSION(1, minor));
    return kSuccess;
  };
  table->pfnGetProperties = [](auto driver, ze_driver_properties_t* out) {
    require_driver(driver);
    require_type(out, ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES);
    out->driverVersion = 1 << 24 | 3 << 16 | 24595;
    return kSuccess;
  };
  table->pfnGetExtensionProperties = [](auto driver, auto* count, auto* extensions) {
    require_driver(driver);
    return list(std::ranges::count_if(kExtensions, is_at_least, &Extension::since), count,
                extensions, [](auto index, ze_driver_extension_properties_t& out) {
                  std::snprintf(out.name, sizeof out.name, "%s", kExtensions[index].name);
                  out.version = ZE_MAKE_VERSION(1, 0);
                });
  };
  return kSuccess;
}

ZE_DLLEXPORT ze_result_t zeGetDeviceProcAddrTable(ze_api_version_t, ze_device_dditable_t* table) {
  table->pfnGet = [](auto driver, auto* count, auto* devices) {
    require_driver(driver);
    return list(kRoots.size(), count, devices,
                [](auto index, auto& out) { out = handle_of(*kRoots[index]); });
  };
  table->pfnGetSubDevices = [](auto device, auto* count, auto* tiles) {
    return list(&device_of(device) == &kLarge ? kTiles.size() : 0, count, tiles,
                [](auto index, auto& out) { out = handle_of(kTiles[index]); });
  };
  table->pfnGetMemoryProperties = [](auto device, auto* count, auto* memories) {
    return list(2, count, memories, [&](auto, ze_device_memory_properties_t& out) {
      require_type(&out, ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES);
      out.totalSize = device_of(device).memory / 2;
    });
  };
  table->pfnGetCacheProperties = [](auto, auto* count, auto* caches) {
    return list(2, count, caches, get_cache);
  };
  table->pfnGetCommandQueueGroupProperties = [](auto, auto* count, auto* engines) {
    return list(2, count, engines, get_engine);
  };
  table->pfnGetGlobalTimestamps = [](auto, auto* host, auto* device) {
    *host = std::chrono::steady_clock::now().time_since_epoch().count();
    *device = read_timer();
    return kSuccess;
  };
  table->pfnGetStatus = [](auto) { return kSuccess; };
  table->pfnGetProperties = get_properties;
  table->pfnGetComputeProperties = get_compute_properties;
  table->pfnGetModuleProperties = get_module_properties;
  table->pfnGetMemoryAccessProperties = get_access_properties;
  table->pfnGetImageProperties = get_image_properties;
  return kSuccess;
}

ZE_DLLEXPORT ze_result_t zeGetContextProcAddrTable(ze_api_version_t, ze_context_dditable_t* table) {
  table->pfnCreate = [](auto driver, auto* description, auto* handle) {
    const auto lock = enter();
    require_driver(driver);
    require_type(description, ZE_STRUCTURE_TYPE_CONTEXT_DESC);
    auto& context = make<Context>(nullptr, handle);
    context.context = &context;
    return kSuccess;
  };
  table->pfnDestroy = [](auto context) {
    const auto lock = enter();
    return destroy(object<Context>(context));
  };
  return kSuccess;
}

}  // extern "C"

}  // namespace ze_test
