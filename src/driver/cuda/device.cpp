#include "driver/cuda/device.hpp"

#include <array>
#include <bit>

#include "base/text.hpp"

namespace hetra::driver::cuda {
namespace {

unsigned attribute(int device, int name) {
  int value = 0;
  api().check(api().cuDeviceGetAttribute(&value, name, device), "describe a device");
  return value;
}

/// Such as 90 for compute capability 9.0.
int architecture_of(int device) {
  return 10 * attribute(device, kCapabilityMajor) + attribute(device, kCapabilityMinor);
}

// What no attribute gives is from NVIDIA's programming guide.

void describe_work(int device, DeviceInfo& info) {
  const bool is_volta_or_later = architecture_of(device) >= 70;
  const unsigned warp = attribute(device, kWarpSize);
  info.max_compute_units = attribute(device, kMultiprocessorCount);
  info.max_clock_frequency = attribute(device, kClockRate) / 1000;
  info.profiling_timer_resolution = 500;
  info.max_work_item_dims = 3;
  info.max_work_item_sizes = {attribute(device, kMaxBlockDimZ), attribute(device, kMaxBlockDimY),
                              attribute(device, kMaxBlockDimX)};
  info.max_work_group_size = attribute(device, kMaxThreadsPerBlock);
  info.max_num_sub_groups = info.max_work_group_size / warp;
  info.sub_group_sizes = {warp};
  info.sub_group_independent_forward_progress = is_volta_or_later;
  info.max_parameter_size = is_volta_or_later && driver_version() >= 12010 ? 32764 : 4096;
  set_vector_widths(info, 1);

  using enum FpConfig;
  info.half_fp_config = {denorm, inf_nan, round_to_nearest, fma};
  info.double_fp_config = {denorm, inf_nan, round_to_nearest, round_to_zero, round_to_inf, fma};
  info.single_fp_config = info.double_fp_config;
  info.single_fp_config.push_back(correctly_rounded_divide_sqrt);
  info.atomic_memory_order_capabilities = info.atomic_fence_order_capabilities =
      is_volta_or_later ? values_of<MemoryOrder>() : std::vector{MemoryOrder::relaxed};
  info.atomic_memory_scope_capabilities = info.atomic_fence_scope_capabilities =
      values_of<MemoryScope>();
  info.has_aspect_fp16 = info.has_aspect_fp64 = info.has_aspect_atomic64 = true;
  info.has_aspect_online_compiler = info.has_aspect_online_linker = true;
  info.has_aspect_queue_profiling = true;
  info.languages = {Language::opencl, Language::cuda, Language::ptx};
}

void describe_memory(int device, DeviceInfo& info) {
  std::size_t memory = 0;
  api().check(api().cuDeviceTotalMem(&memory, device), "describe a device");
  info.global_mem_size = info.max_mem_alloc_size = memory;
  info.address_bits = 64;
  info.mem_base_addr_align = 8 * attribute(device, kTextureAlignment);
  info.error_correction_support = attribute(device, kEccEnabled) != 0;
  info.global_mem_cache_type = CacheType::read_write;
  info.global_mem_cache_size = attribute(device, kL2CacheSize);
  info.global_mem_cache_line_size = 128;
  info.local_mem_type = LocalMemType::local;
  info.local_mem_size = attribute(device, kMostSharedMemoryPerBlock);

  info.has_aspect_usm_device_allocations = true;
  info.has_aspect_usm_shared_allocations = info.has_aspect_usm_host_allocations =
      attribute(device, kCanMapHostMemory) != 0;
  info.has_aspect_usm_atomic_shared_allocations = info.has_aspect_usm_atomic_host_allocations =
      attribute(device, kHostNativeAtomics) != 0;
  info.has_aspect_usm_system_allocations = attribute(device, kPageableMemoryAccess) != 0;
  info.has_aspect_ext_oneapi_ipc_memory = attribute(device, kIpcSupported) != 0;
}

DeviceInfo describe(int device) {
  std::array<char, 256> name{};
  api().check(api().cuDeviceGetName(name.data(), name.size(), device), "name a device");
  DeviceInfo info;
  info.device_type = DeviceType::gpu;
  info.name = name.data();
  info.vendor = "NVIDIA Corporation";
  info.vendor_id = 0x10DE;
  info.version = cat(attribute(device, kCapabilityMajor), ".", attribute(device, kCapabilityMinor));
  info.backend_version = driver_version_text();
  info.driver_version = cat("CUDA ", info.backend_version);
  info.is_available = attribute(device, kComputeMode) != kComputeProhibited;
  describe_work(device, info);
  describe_memory(device, info);
  return info;
}

}  // namespace

int driver_version() {
  int version = 0;
  api().check(api().cuDriverGetVersion(&version), "tell its version");
  return version;
}

std::string driver_version_text() {
  return cat(driver_version() / 1000, ".", driver_version() % 1000 / 10);
}

CudaDevice::CudaDevice(Platform& platform, int handle)
    : Device(platform, Dialect::cuda, describe(handle),
             {.has_forward_progress = true,
              .cluster_size = architecture_of(handle) >= 90 ? 8 : 1,
              .libraries = Libraries::nvidia}),
      handle(handle) {}

CUctx_st* CudaDevice::context() {
  return context_.get([&] {
    CUctx_st* primary = nullptr;
    api().check(api().cuDevicePrimaryCtxRetain(&primary, handle), "open the device");
    return primary;
  });
}

const Nvrtc& CudaDevice::compiler() {
  return compiler_.get([&] { return Nvrtc(driver_version() / 1000, architecture_of(handle)); });
}

int CudaDevice::release() const {
  return newest_release(driver_version() / 1000, architecture_of(handle));
}

Clock& CudaDevice::clock() {
  return *clock_.get([&] { return std::make_unique<Clock>(context()); });
}

bool CudaDevice::can_access(Device& peer, PeerAccess access) {
  const int other = static_cast<CudaDevice&>(peer).handle;
  int answer = 0;
  api().check(api().cuDeviceCanAccessPeer(&answer, handle, other), "ask about a peer");
  if (answer != 0 && access == PeerAccess::atomics_supported) {
    api().check(api().cuDeviceGetP2PAttribute(&answer, kPeerNativeAtomics, handle, other),
                "ask about a peer");
  }
  return answer != 0;
}

void CudaDevice::set_peer_access(Device& peer, bool enabled) {
  CUctx_st* other = static_cast<CudaDevice&>(peer).context();
  const Current current(context());
  const int result =
      enabled ? api().cuCtxEnablePeerAccess(other, 0) : api().cuCtxDisablePeerAccess(other);
  if (result != kPeerAccessAlreadyEnabled && result != kPeerAccessNotEnabled) {
    api().check(result, "change peer access");
  }
}

std::optional<UsmKind> CudaDevice::kind_at(const void* address) {
  // This call needs no context, and gives zero as the type of an address that it does not know.
  int type = 0;
  int ordinal = -1;
  std::array attributes{kPointerMemoryType, kPointerDeviceOrdinal};
  std::array<void*, 2> answers{&type, &ordinal};
  api().check(api().cuPointerGetAttributes(attributes.size(), attributes.data(), answers.data(),
                                           reinterpret_cast<DevicePointer>(address)),
              "look an address up");
  if (type == 0 || ordinal != handle) return std::nullopt;
  return type == kHostMemory ? UsmKind::host : UsmKind::device;
}

NativeHandle CudaDevice::native() const {
  return std::bit_cast<NativeHandle>(std::intptr_t{handle});
}

}  // namespace hetra::driver::cuda
