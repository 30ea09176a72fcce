// Describes and splits OpenCL's devices.

#include "driver/opencl/device.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace hetra::driver::opencl {
namespace {

/// A value of hetra's, and the bit or the number that stands for it in OpenCL.
template <class T>
struct Spelling {
  T value;
  cl_bitfield theirs;
};

constexpr auto kDeviceTypes = std::to_array<Spelling<DeviceType>>({
    {DeviceType::gpu, CL_DEVICE_TYPE_GPU},
    {DeviceType::cpu, CL_DEVICE_TYPE_CPU},
    {DeviceType::accelerator, CL_DEVICE_TYPE_ACCELERATOR},
});

constexpr auto kFpConfigs = std::to_array<Spelling<FpConfig>>({
    {FpConfig::denorm, CL_FP_DENORM},
    {FpConfig::inf_nan, CL_FP_INF_NAN},
    {FpConfig::round_to_nearest, CL_FP_ROUND_TO_NEAREST},
    {FpConfig::round_to_zero, CL_FP_ROUND_TO_ZERO},
    {FpConfig::round_to_inf, CL_FP_ROUND_TO_INF},
    {FpConfig::fma, CL_FP_FMA},
    {FpConfig::correctly_rounded_divide_sqrt, CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT},
    {FpConfig::soft_float, CL_FP_SOFT_FLOAT},
});

constexpr auto kOrders = std::to_array<Spelling<MemoryOrder>>({
    {MemoryOrder::relaxed, CL_DEVICE_ATOMIC_ORDER_RELAXED},
    {MemoryOrder::acquire, CL_DEVICE_ATOMIC_ORDER_ACQ_REL},
    {MemoryOrder::release, CL_DEVICE_ATOMIC_ORDER_ACQ_REL},
    {MemoryOrder::acq_rel, CL_DEVICE_ATOMIC_ORDER_ACQ_REL},
    {MemoryOrder::seq_cst, CL_DEVICE_ATOMIC_ORDER_SEQ_CST},
});

// A scope holds those within it.
constexpr auto kScopes = std::to_array<Spelling<MemoryScope>>({
    {MemoryScope::work_item, CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP},
    {MemoryScope::sub_group, CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP},
    {MemoryScope::work_group, CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP},
    {MemoryScope::device, CL_DEVICE_ATOMIC_SCOPE_DEVICE},
    {MemoryScope::system, CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES},
});

constexpr auto kDomains = std::to_array<Spelling<AffinityDomain>>({
    {AffinityDomain::numa, CL_DEVICE_AFFINITY_DOMAIN_NUMA},
    {AffinityDomain::l4_cache, CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE},
    {AffinityDomain::l3_cache, CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE},
    {AffinityDomain::l2_cache, CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE},
    {AffinityDomain::l1_cache, CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE},
    {AffinityDomain::next_partitionable, CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE},
});

constexpr auto kPartitions = std::to_array<Spelling<PartitionProperty>>({
    {PartitionProperty::partition_equally, CL_DEVICE_PARTITION_EQUALLY},
    {PartitionProperty::partition_by_counts, CL_DEVICE_PARTITION_BY_COUNTS},
    {PartitionProperty::partition_by_affinity_domain, CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN},
});

// From Intel's extensions, which older headers lack.
constexpr cl_device_info kHalfFpConfig = 0x1033;
constexpr cl_device_info kSubGroupSizes = 0x4108;
constexpr auto kIntelDetails = std::to_array<Named<cl_device_info>>({
    {"device_id", 0x4251},
    {"gpu_slices", 0x4252},
    {"gpu_subslices_per_slice", 0x4253},
    {"gpu_eu_count_per_subslice", 0x4254},
    {"gpu_hw_threads_per_eu", 0x4255},
});

template <class T, std::size_t N>
std::vector<T> decode(cl_bitfield bits, const std::array<Spelling<T>, N>& spellings) {
  std::vector<T> values;
  for (const auto& [value, theirs] : spellings) {
    if ((bits & theirs) != 0) values.push_back(value);
  }
  return values;
}

template <class T, std::size_t N>
cl_device_partition_property encode(T value, const std::array<Spelling<T>, N>& spellings) {
  return std::ranges::find(spellings, value, &Spelling<T>::value)->theirs;
}

class Describer {
 public:
  explicit Describer(cl_device_id device) : device_(device) {}

  DeviceInfo describe(const Usm& usm) && {
    identity();
    work();
    memory();
    numbers();
    atomics();
    partitions();
    images();
    compiler();
    intel();
    // Pointers came with OpenCL 2.0; asking an older driver about them can hang it.
    if (!usm.is_svm() || is_at_least("2.0")) usm.describe(device_, info_);
    return std::move(info_);
  }

 private:
  template <class T>
  void read(T& field, cl_device_info name) const {
    using Theirs = std::conditional_t<std::is_same_v<T, bool>, cl_bool, T>;
    field = device_fact<Theirs>(device_, name);
  }
  cl_bitfield bits(cl_device_info name) const { return device_fact<cl_bitfield>(device_, name); }
  bool has(std::string_view extension) const { return has_extension(device_, extension); }
  bool is_at_least(std::string_view version) const { return info_.backend_version >= version; }

  void identity() {
    const auto types = decode(bits(CL_DEVICE_TYPE), kDeviceTypes);
    info_.device_type = types.empty() ? DeviceType::custom : types[0];
    read(info_.name, CL_DEVICE_NAME);
    read(info_.vendor, CL_DEVICE_VENDOR);
    read(info_.vendor_id, CL_DEVICE_VENDOR_ID);
    read(info_.version, CL_DEVICE_VERSION);
    read(info_.driver_version, CL_DRIVER_VERSION);
    read(info_.is_available, CL_DEVICE_AVAILABLE);
    // "OpenCL 3.0 ..."
    if (const auto words = split(info_.version, ' '); words.size() > 1) {
      info_.backend_version = words[1];
    }
  }

  void work() {
    read(info_.max_compute_units, CL_DEVICE_MAX_COMPUTE_UNITS);
    read(info_.max_clock_frequency, CL_DEVICE_MAX_CLOCK_FREQUENCY);
    read(info_.profiling_timer_resolution, CL_DEVICE_PROFILING_TIMER_RESOLUTION);
    read(info_.max_work_item_dims, CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS);
    read(info_.max_work_group_size, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    read(info_.max_parameter_size, CL_DEVICE_MAX_PARAMETER_SIZE);
    auto sizes =
        query_list<std::size_t>(api().clGetDeviceInfo, device_, CL_DEVICE_MAX_WORK_ITEM_SIZES);
    sizes.resize(3, 1);
    std::ranges::reverse_copy(sizes, info_.max_work_item_sizes.begin());
    info_.has_aspect_queue_profiling =
        (bits(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES) & CL_QUEUE_PROFILING_ENABLE) != 0;

    if (is_at_least("2.1")) {
      read(info_.max_num_sub_groups, CL_DEVICE_MAX_NUM_SUB_GROUPS);
      read(info_.sub_group_independent_forward_progress,
           CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS);
    }
    if (has("cl_intel_required_subgroup_size")) {
      info_.sub_group_sizes =
          query_list<std::size_t>(api().clGetDeviceInfo, device_, kSubGroupSizes);
    }
  }

  void memory() {
    read(info_.address_bits, CL_DEVICE_ADDRESS_BITS);
    read(info_.global_mem_size, CL_DEVICE_GLOBAL_MEM_SIZE);
    read(info_.max_mem_alloc_size, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    read(info_.mem_base_addr_align, CL_DEVICE_MEM_BASE_ADDR_ALIGN);
    read(info_.error_correction_support, CL_DEVICE_ERROR_CORRECTION_SUPPORT);
    read(info_.global_mem_cache_size, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
    read(info_.global_mem_cache_line_size, CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE);
    read(info_.local_mem_size, CL_DEVICE_LOCAL_MEM_SIZE);
    // OpenCL lists the kinds in the same order, from CL_NONE.
    const auto kind = [&](cl_device_info name) { return device_fact<cl_uint>(device_, name) + 1; };
    info_.global_mem_cache_type = static_cast<CacheType>(kind(CL_DEVICE_GLOBAL_MEM_CACHE_TYPE));
    info_.local_mem_type = static_cast<LocalMemType>(kind(CL_DEVICE_LOCAL_MEM_TYPE));
  }

  void numbers() {
#define HETRA_READ_WIDTHS(type, TYPE)                                                 \
  read(info_.preferred_vector_width_##type, CL_DEVICE_PREFERRED_VECTOR_WIDTH_##TYPE); \
  read(info_.native_vector_width_##type, CL_DEVICE_NATIVE_VECTOR_WIDTH_##TYPE)
    HETRA_READ_WIDTHS(char, CHAR);
    HETRA_READ_WIDTHS(short, SHORT);
    HETRA_READ_WIDTHS(int, INT);
    HETRA_READ_WIDTHS(long, LONG);
    HETRA_READ_WIDTHS(float, FLOAT);
    info_.single_fp_config = decode(bits(CL_DEVICE_SINGLE_FP_CONFIG), kFpConfigs);
    info_.has_aspect_fp64 = has("cl_khr_fp64");
    if (info_.has_aspect_fp64) {
      HETRA_READ_WIDTHS(double, DOUBLE);
      info_.double_fp_config = decode(bits(CL_DEVICE_DOUBLE_FP_CONFIG), kFpConfigs);
    }
    info_.has_aspect_fp16 = has("cl_khr_fp16");
    if (info_.has_aspect_fp16) {
      HETRA_READ_WIDTHS(half, HALF);
      info_.half_fp_config = decode(bits(kHalfFpConfig), kFpConfigs);
    }
#undef HETRA_READ_WIDTHS
  }

  void atomics() {
    // Before OpenCL 3.0 there is no query, and the version says what a device must have.
    cl_bitfield operations = CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP;
    cl_bitfield fences = operations | CL_DEVICE_ATOMIC_ORDER_ACQ_REL;
    if (is_at_least("3.0")) {
      operations |= bits(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES);
      fences |= bits(CL_DEVICE_ATOMIC_FENCE_CAPABILITIES);
    } else if (is_at_least("2.0")) {
      operations = fences = ~cl_bitfield{0};
    }
    info_.atomic_memory_order_capabilities = decode(operations, kOrders);
    info_.atomic_memory_scope_capabilities = decode(operations, kScopes);
    info_.atomic_fence_order_capabilities = decode(fences, kOrders);
    info_.atomic_fence_scope_capabilities = decode(fences, kScopes);
    info_.has_aspect_atomic64 =
        has("cl_khr_int64_base_atomics") && has("cl_khr_int64_extended_atomics");
  }

  void partitions() {
    read(info_.partition_max_sub_devices, CL_DEVICE_PARTITION_MAX_SUB_DEVICES);
    const auto listed =
        query_list<cl_bitfield>(api().clGetDeviceInfo, device_, CL_DEVICE_PARTITION_PROPERTIES);
    for (const auto& [value, theirs] : kPartitions) {
      if (std::ranges::count(listed, theirs) != 0) info_.partition_properties.push_back(value);
    }
    info_.partition_affinity_domains = decode(bits(CL_DEVICE_PARTITION_AFFINITY_DOMAIN), kDomains);
  }

  void images() {
    read(info_.max_read_image_args, CL_DEVICE_MAX_READ_IMAGE_ARGS);
    read(info_.max_write_image_args, CL_DEVICE_MAX_WRITE_IMAGE_ARGS);
    read(info_.max_samplers, CL_DEVICE_MAX_SAMPLERS);
    read(info_.image_max_buffer_size, CL_DEVICE_IMAGE_MAX_BUFFER_SIZE);
    read(info_.image_2d_max_width, CL_DEVICE_IMAGE2D_MAX_WIDTH);
    read(info_.image_2d_max_height, CL_DEVICE_IMAGE2D_MAX_HEIGHT);
    read(info_.image_3d_max_width, CL_DEVICE_IMAGE3D_MAX_WIDTH);
    read(info_.image_3d_max_height, CL_DEVICE_IMAGE3D_MAX_HEIGHT);
    read(info_.image_3d_max_depth, CL_DEVICE_IMAGE3D_MAX_DEPTH);
  }

  void compiler() {
    read(info_.has_aspect_online_compiler, CL_DEVICE_COMPILER_AVAILABLE);
    read(info_.has_aspect_online_linker, CL_DEVICE_LINKER_AVAILABLE);
    if (!info_.has_aspect_online_compiler) return;
    info_.languages.push_back(Language::opencl);
    if (is_at_least("2.1") &&
        device_fact<std::string>(device_, CL_DEVICE_IL_VERSION).find("SPIR-V") !=
            std::string::npos) {
      info_.languages.push_back(Language::spirv);
    }
  }

  void intel() {
    if (!has("cl_intel_device_attribute_query")) return;
    const bool is_gpu = info_.device_type == DeviceType::gpu;
    for (const auto& [name, query] :
         std::span(kIntelDetails).first(is_gpu ? kIntelDetails.size() : 1)) {
      info_.intel_details[name] = device_fact<cl_uint>(device_, query);
    }
    if (is_gpu) info_.intel_details["gpu_eu_count"] = info_.max_compute_units;
  }

  cl_device_id device_;
  DeviceInfo info_;
};

}  // namespace

OpenClDevice::OpenClDevice(Platform& platform, cl_device_id id, const Usm& usm)
    : Device(platform, Dialect::opencl, Describer(id).describe(usm)), id_(id), usm_(usm) {}

std::vector<std::unique_ptr<Device>> OpenClDevice::partition(const Partition& request) {
  std::vector<cl_device_partition_property> properties{encode(request.property, kPartitions)};
  if (request.property == PartitionProperty::partition_by_affinity_domain) {
    properties.push_back(encode(request.domain, kDomains));
  } else if (request.property == PartitionProperty::partition_equally) {
    properties.push_back(request.counts[0]);
  } else {
    properties.insert(properties.end(), request.counts.begin(), request.counts.end());
    properties.push_back(CL_DEVICE_PARTITION_BY_COUNTS_LIST_END);
  }
  properties.push_back(0);

  std::vector<std::unique_ptr<Device>> parts;
  for (cl_device_id id : list_ids<cl_device_id>(api().clCreateSubDevices, id_, properties.data())) {
    parts.push_back(std::make_unique<OpenClDevice>(platform, id, usm_));
  }
  return parts;
}

std::vector<cl_device_id> ids_of(std::span<Device* const> devices) {
  std::vector<cl_device_id> ids;
  ids.reserve(devices.size());
  for (const Device* device : devices) ids.push_back(id_of(*device));
  return ids;
}

bool has_extension(cl_device_id device, std::string_view name) {
  const auto extensions = device_fact<std::string>(device, CL_DEVICE_EXTENSIONS);
  return std::ranges::count(split(extensions, ' '), name) != 0;
}

}  // namespace hetra::driver::opencl
