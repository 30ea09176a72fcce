// Describes and splits Level Zero's devices.

#include "driver/level_zero/device.hpp"

#include <algorithm>
#include <array>
#include <chrono>

#include "base/arithmetic.hpp"
#include "base/text.hpp"

namespace hetra::driver::level_zero {
namespace {

constexpr std::uint32_t kIntel = 0x8086;

constexpr auto kFpConfigs = std::to_array<std::pair<FpConfig, ze_device_fp_flags_t>>({
    {FpConfig::denorm, ZE_DEVICE_FP_FLAG_DENORM},
    {FpConfig::inf_nan, ZE_DEVICE_FP_FLAG_INF_NAN},
    {FpConfig::round_to_nearest, ZE_DEVICE_FP_FLAG_ROUND_TO_NEAREST},
    {FpConfig::round_to_zero, ZE_DEVICE_FP_FLAG_ROUND_TO_ZERO},
    {FpConfig::round_to_inf, ZE_DEVICE_FP_FLAG_ROUND_TO_INF},
    {FpConfig::fma, ZE_DEVICE_FP_FLAG_FMA},
    {FpConfig::correctly_rounded_divide_sqrt, ZE_DEVICE_FP_FLAG_ROUNDED_DIVIDE_SQRT},
    {FpConfig::soft_float, ZE_DEVICE_FP_FLAG_SOFT_FLOAT},
});

/// An extension from version 1.13, which older headers lack.
struct CacheLine {
  static constexpr std::string_view kExtension = "ZE_extension_device_cache_line_size";

  std::uint32_t type = 0x00020028;
  const void* next = nullptr;
  std::size_t bytes = 0;
};

constexpr bool has_all(std::uint32_t flags, std::uint32_t wanted) {
  return (flags & wanted) == wanted;
}

std::vector<FpConfig> fp_config(ze_device_fp_flags_t flags) {
  std::vector<FpConfig> config;
  for (const auto& [value, flag] : kFpConfigs) {
    if (has_all(flags, flag)) config.push_back(value);
  }
  return config;
}

std::vector<ze_device_handle_t> tiles_of(ze_device_handle_t device) {
  return query_list(ze_device_handle_t{}, api().zeDeviceGetSubDevices, device);
}

std::uint32_t engine_of(ze_device_handle_t device) {
  const auto groups = query_list(
      blank<ze_command_queue_group_properties_t>(ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES),
      api().zeDeviceGetCommandQueueGroupProperties, device);
  const auto group = std::ranges::find_if(groups, [](const auto& candidate) {
    return has_all(candidate.flags, ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE |
                                        ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY) &&
           candidate.maxMemoryFillPatternSize >= sizeof(Element);
  });
  if (group == groups.end()) {
    fail(Errc::driver, properties_of(device).name,
         " has no engine that computes, copies and fills; use it through OpenCL");
  }
  return group - groups.begin();
}

void describe_identity(const LevelZeroDevice& device, DeviceInfo& info) {
  info.name = device.properties.name;
  info.vendor = vendor_of(device.properties);
  info.vendor_id = device.properties.vendorId;
  info.version = info.backend_version = device.driver.api_version();
  info.driver_version = device.driver.version();
  info.is_available = api().zeDeviceGetStatus(device.handle) == ZE_RESULT_SUCCESS;
}

/// The execution units, which can be fewer than the slices have room for.
std::uint32_t units_of(const LevelZeroDevice& device) {
  auto exact = blank<ze_eu_count_ext_t>(ZE_STRUCTURE_TYPE_EU_COUNT_EXT);
  if (device.driver.has_extension(ZE_EU_COUNT_EXT_NAME)) properties_of(device.handle, &exact);
  const ze_device_properties_t& most = device.properties;
  return exact.numTotalEUs != 0
             ? exact.numTotalEUs
             : most.numSlices * most.numSubslicesPerSlice * most.numEUsPerSubslice;
}

void describe_work(const LevelZeroDevice& device, DeviceInfo& info) {
  const auto& limits = device.limits;
  info.max_compute_units = units_of(device);
  info.max_clock_frequency = device.properties.coreClockRate;
  info.max_work_item_dims = 3;
  info.max_work_item_sizes = {limits.maxGroupSizeZ, limits.maxGroupSizeY, limits.maxGroupSizeX};
  info.max_work_group_size = limits.maxTotalGroupSize;
  info.max_parameter_size = device.modules.maxArgumentsSize;
  info.sub_group_sizes.assign(limits.subGroupSizes, limits.subGroupSizes + limits.numSubGroupSizes);
  if (!info.sub_group_sizes.empty()) {
    info.max_num_sub_groups = info.max_work_group_size / std::ranges::min(info.sub_group_sizes);
  }
  if (const std::uint64_t hertz = device.properties.timerResolution; hertz != 0) {
    info.profiling_timer_resolution = ceil_div<std::uint64_t>(std::nano::den, hertz);
    info.has_aspect_queue_profiling = true;
  }
}

void describe_memory(const LevelZeroDevice& device, DeviceInfo& info) {
  for (const auto& memory :
       query_list(blank<ze_device_memory_properties_t>(ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES),
                  api().zeDeviceGetMemoryProperties, device.handle)) {
    info.global_mem_size += memory.totalSize;
  }
  info.max_mem_alloc_size = device.properties.maxMemAllocSize;
  info.address_bits = 64;
  info.mem_base_addr_align = 8 * kAlignment;
  info.error_correction_support = has_all(device.properties.flags, ZE_DEVICE_PROPERTY_FLAG_ECC);
  info.local_mem_type = LocalMemType::local;
  info.local_mem_size = device.limits.maxSharedLocalMemory;

  CacheLine line;
  const bool tells_line = device.driver.has_extension(CacheLine::kExtension);
  for (const auto& cache :
       query_list(blank<ze_device_cache_properties_t>(ZE_STRUCTURE_TYPE_DEVICE_CACHE_PROPERTIES,
                                                      tells_line ? &line : nullptr),
                  api().zeDeviceGetCacheProperties, device.handle)) {
    info.global_mem_cache_size =
        std::max<std::uint64_t>(info.global_mem_cache_size, cache.cacheSize);
  }
  info.global_mem_cache_line_size = line.bytes;
  info.global_mem_cache_type =
      info.global_mem_cache_size != 0 ? CacheType::read_write : CacheType::none;
}

void describe_usm(const LevelZeroDevice& device, DeviceInfo& info) {
  const auto access = query(api().zeDeviceGetMemoryAccessProperties, device.handle,
                            ZE_STRUCTURE_TYPE_DEVICE_MEMORY_ACCESS_PROPERTIES);
  const auto shared = access.sharedSingleDeviceAllocCapabilities;
  constexpr auto kUsable = ZE_MEMORY_ACCESS_CAP_FLAG_RW;
  constexpr auto kAtomic = ZE_MEMORY_ACCESS_CAP_FLAG_CONCURRENT_ATOMIC;
  info.has_aspect_usm_device_allocations = has_all(access.deviceAllocCapabilities, kUsable);
  info.has_aspect_usm_shared_allocations = has_all(shared, kUsable);
  info.has_aspect_usm_host_allocations = has_all(access.hostAllocCapabilities, kUsable);
  info.has_aspect_usm_system_allocations = has_all(access.sharedSystemAllocCapabilities, kUsable);
  info.has_aspect_usm_atomic_shared_allocations = has_all(shared, kAtomic);
  info.has_aspect_usm_atomic_host_allocations = has_all(access.hostAllocCapabilities, kAtomic);
}

void describe_code(const LevelZeroDevice& device, DeviceInfo& info) {
  const auto& modules = device.modules;
  info.has_aspect_fp16 = has_all(modules.flags, ZE_DEVICE_MODULE_FLAG_FP16);
  info.has_aspect_fp64 = has_all(modules.flags, ZE_DEVICE_MODULE_FLAG_FP64);
  info.has_aspect_atomic64 = has_all(modules.flags, ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS);
  info.half_fp_config = fp_config(modules.fp16flags);
  info.single_fp_config = fp_config(modules.fp32flags);
  info.double_fp_config = fp_config(modules.fp64flags);

  // A work-item is one lane of the hardware's vectors.
  set_vector_widths(info, 1);
  info.preferred_vector_width_half = info.native_vector_width_half = info.has_aspect_fp16;
  info.preferred_vector_width_double = info.native_vector_width_double = info.has_aspect_fp64;
  // There is no query: the specification's rules for SPIR-V allow every order and scope.
  info.atomic_memory_order_capabilities = info.atomic_fence_order_capabilities =
      values_of<MemoryOrder>();
  info.atomic_memory_scope_capabilities = info.atomic_fence_scope_capabilities =
      values_of<MemoryScope>();

  if (modules.spirvVersionSupported == 0) return;
  info.languages = {Language::opencl, Language::spirv};
  info.has_aspect_online_compiler = true;
  info.has_aspect_online_linker = device.driver.has_extension(ZE_MODULE_PROGRAM_EXP_NAME);
}

void describe_partitions(const LevelZeroDevice& device, DeviceInfo& info) {
  const std::size_t tiles = tiles_of(device.handle).size();
  if (tiles < 2) return;
  info.partition_max_sub_devices = tiles;
  info.partition_properties = {PartitionProperty::partition_by_affinity_domain};
  info.partition_affinity_domains = {AffinityDomain::numa, AffinityDomain::next_partitionable};
}

void describe_images(const LevelZeroDevice& device, DeviceInfo& info) {
  const auto images = query(api().zeDeviceGetImageProperties, device.handle,
                            ZE_STRUCTURE_TYPE_DEVICE_IMAGE_PROPERTIES);
  info.max_read_image_args = images.maxReadImageArgs;
  info.max_write_image_args = images.maxWriteImageArgs;
  info.max_samplers = images.maxSamplers;
  info.image_max_buffer_size = images.maxImageBufferSize;
  info.image_2d_max_width = info.image_2d_max_height = images.maxImageDims2D;
  info.image_3d_max_width = info.image_3d_max_height = info.image_3d_max_depth =
      images.maxImageDims3D;
}

void describe_intel(const LevelZeroDevice& device, DeviceInfo& info) {
  const auto& properties = device.properties;
  if (properties.vendorId != kIntel) return;
  info.intel_details = {
      {"device_id", properties.deviceId},
      {"gpu_eu_count", info.max_compute_units},
      {"gpu_eu_simd_width", properties.physicalEUSimdWidth},
      {"gpu_hw_threads_per_eu", properties.numThreadsPerEU},
      {"gpu_slices", properties.numSlices},
      {"gpu_subslices_per_slice", properties.numSubslicesPerSlice},
      {"gpu_eu_count_per_subslice", properties.numEUsPerSubslice},
  };
}

DeviceInfo some_gpu() {
  DeviceInfo info;
  info.device_type = DeviceType::gpu;
  return info;
}

}  // namespace

Driver::Driver(ze_driver_handle_t handle) : handle(handle) {
  check(api().zeDriverGetApiVersion(handle, &api_version_), "tell its version");
  if (!is_at_least(2)) {
    fail(Errc::driver, "the driver implements Level Zero ", api_version(),
         ", but hetra needs 1.2; update it");
  }
  extensions_ =
      query_list(ze_driver_extension_properties_t{}, api().zeDriverGetExtensionProperties, handle);
}

bool Driver::is_at_least(unsigned minor) const {
  return static_cast<unsigned>(api_version_) >= ZE_MAKE_VERSION(1U, minor);
}

bool Driver::has_extension(std::string_view name) const {
  return std::ranges::any_of(extensions_, [&](const auto& listed) { return listed.name == name; });
}

std::string Driver::api_version() const {
  return cat(ZE_MAJOR_VERSION(api_version_), ".", ZE_MINOR_VERSION(api_version_));
}

std::string Driver::version() const {
  // The specification only says that the number grows. This is how Intel's tools show it.
  const std::uint32_t number =
      query(api().zeDriverGetProperties, handle, ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES).driverVersion;
  return cat(number >> 24, ".", number >> 16 & 0xFF, ".", number & 0xFFFF);
}

LevelZeroDevice::LevelZeroDevice(Platform& platform, const Driver& driver,
                                 ze_device_handle_t handle)
    : Device(platform, Dialect::opencl, some_gpu()),
      driver(driver),
      handle(handle),
      properties(properties_of(handle)),
      limits(query(api().zeDeviceGetComputeProperties, handle,
                   ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES)),
      modules(query(api().zeDeviceGetModuleProperties, handle,
                    ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES)),
      engine(engine_of(handle)),
      clock(handle, properties) {
  for (const auto describe :
       {describe_identity, describe_work, describe_memory, describe_usm, describe_code,
        describe_partitions, describe_images, describe_intel}) {
    describe(*this, info);
  }
}

std::vector<std::unique_ptr<Device>> LevelZeroDevice::partition(const Partition&) {
  std::vector<std::unique_ptr<Device>> parts;
  for (ze_device_handle_t tile : tiles_of(handle)) {
    parts.push_back(std::make_unique<LevelZeroDevice>(platform, driver, tile));
  }
  return parts;
}

ze_device_properties_t properties_of(ze_device_handle_t device, void* extension) {
  return query(api().zeDeviceGetProperties, device, ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2,
               extension);
}

std::string vendor_of(const ze_device_properties_t& properties) {
  return properties.vendorId == kIntel ? "Intel(R) Corporation"
                                       : cat("PCI vendor ", hexadecimal(properties.vendorId));
}

}  // namespace hetra::driver::level_zero
