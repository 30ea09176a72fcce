// Devices, their selectors and their descriptors.

#include <cstdio>

#include "boundary.hpp"
#include "hetra/report.hpp"

namespace {

/// The bits of `identifier` that are of this kind; if none are, all.
template <class Mask>
Mask part_of(int identifier) {
  const int bits = identifier & static_cast<int>(Mask::all);
  return bits != 0 ? static_cast<Mask>(bits) : Mask::all;
}

std::vector<Device> devices_for(int identifier) {
  return get_devices(part_of<Backend>(identifier), part_of<DeviceType>(identifier));
}

std::int64_t position_in(Device device, Backend backend, DeviceType type) {
  const auto position = device.position(backend, type);
  return position ? static_cast<std::int64_t>(*position) : -1;
}

template <class Enum>
Enum known(int value) {
  for (const Enum candidate : values_of<Enum>()) {
    if (static_cast<int>(candidate) == value) return candidate;
  }
  throw Error(Errc::value, std::to_string(value) + " is not a value of its enumeration");
}

std::size_t* item_sizes(Device device, std::size_t rank) {
  return new_array<std::size_t>(
      std::span(device.descriptor(&DeviceInfo::max_work_item_sizes)).last(rank));
}

}  // namespace

DPCTLSyclDeviceSelectorRef DPCTLDefaultSelector_Create() { return GUARDED(DeviceSelector()); }
DPCTLSyclDeviceSelectorRef DPCTLCPUSelector_Create() { return GUARDED(DeviceSelector("cpu")); }
DPCTLSyclDeviceSelectorRef DPCTLGPUSelector_Create() { return GUARDED(DeviceSelector("gpu")); }
DPCTLSyclDeviceSelectorRef DPCTLAcceleratorSelector_Create() {
  return GUARDED(DeviceSelector("accelerator"));
}
DPCTLSyclDeviceSelectorRef DPCTLFilterSelector_Create(const char* filter_str) {
  return GUARDED(DeviceSelector(checked(filter_str, "filter_str")));
}
int DPCTLDeviceSelector_Score(DPCTLSyclDeviceSelectorRef DSRef, DPCTLSyclDeviceRef DRef) {
  return GUARDED(OBJECT(DSRef).score(OBJECT(DRef))).or_else(-1);
}

DPCTLDeviceVectorRef DPCTLDeviceMgr_GetDevices(int device_identifier) {
  return GUARDED(devices_for(device_identifier));
}
size_t DPCTLDeviceMgr_GetNumDevices(int device_identifier) {
  return GUARDED(devices_for(device_identifier).size());
}
int DPCTLDeviceMgr_GetPositionInDevices(DPCTLSyclDeviceRef DRef, int device_identifier) {
  return GUARDED(position_in(OBJECT(DRef), part_of<Backend>(device_identifier),
                             part_of<DeviceType>(device_identifier)))
      .or_else(-1);
}
int64_t DPCTLDeviceMgr_GetRelativeId(DPCTLSyclDeviceRef DRef) {
  return GUARDED(position_in(OBJECT(DRef), OBJECT(DRef).info().backend,
                             OBJECT(DRef).info().device_type))
      .or_else(std::int64_t{-1});
}
DPCTLDeviceVectorRef DPCTLDeviceMgr_GetCompositeDevices() { return GUARDED(std::vector<Device>()); }
DPCTLSyclContextRef DPCTLDeviceMgr_GetCachedContext(DPCTLSyclDeviceRef DRef) {
  return GUARDED(Context::default_for(OBJECT(DRef)));
}
const char* DPCTLDeviceMgr_GetDeviceInfoStr(DPCTLSyclDeviceRef DRef) {
  return GUARDED(describe(OBJECT(DRef)));
}
void DPCTLDeviceMgr_PrintDeviceInfo(DPCTLSyclDeviceRef DRef) {
  GUARDED(static_cast<void>(std::fputs(describe(OBJECT(DRef)).c_str(), stdout)));
}

DPCTLSyclDeviceRef DPCTLDevice_Create() { return GUARDED(Device()); }
DPCTLSyclDeviceRef DPCTLDevice_CreateFromSelector(DPCTLSyclDeviceSelectorRef DSRef) {
  return GUARDED(OBJECT(DSRef).select());
}
DPCTLSyclPlatformRef DPCTLDevice_GetPlatform(DPCTLSyclDeviceRef DRef) {
  return GUARDED(OBJECT(DRef).platform());
}

bool DPCTLDevice_HasAspect(DPCTLSyclDeviceRef DRef, DPCTLSyclAspectType AT) {
  return GUARDED(OBJECT(DRef).info().has(known<Aspect>(AT)));
}
bool DPCTLDevice_IsCPU(DPCTLSyclDeviceRef DRef) {
  return GUARDED(OBJECT(DRef).info().has_aspect_cpu);
}
bool DPCTLDevice_IsGPU(DPCTLSyclDeviceRef DRef) {
  return GUARDED(OBJECT(DRef).info().has_aspect_gpu);
}
bool DPCTLDevice_IsAccelerator(DPCTLSyclDeviceRef DRef) {
  return GUARDED(OBJECT(DRef).info().has_aspect_accelerator);
}
bool DPCTLDevice_CanCompileOpenCL(DPCTLSyclDeviceRef DRef) {
  return GUARDED(OBJECT(DRef).info().can_compile(Language::opencl));
}
bool DPCTLDevice_CanCompileSPIRV(DPCTLSyclDeviceRef DRef) {
  return GUARDED(OBJECT(DRef).info().can_compile(Language::spirv));
}
bool DPCTLDevice_CanCompileSYCL(DPCTLSyclDeviceRef DRef) {
  return GUARDED(OBJECT(DRef).info().can_compile(Language::sycl));
}

DPCTLDeviceVectorRef DPCTLDevice_CreateSubDevicesEqually(DPCTLSyclDeviceRef DRef, size_t count) {
  return GUARDED(OBJECT(DRef).partition_equally(count));
}
DPCTLDeviceVectorRef DPCTLDevice_CreateSubDevicesByCounts(DPCTLSyclDeviceRef DRef,
                                                          const size_t* counts, size_t ncounts) {
  return GUARDED(OBJECT(DRef).partition_by_counts(checked(counts, ncounts, "counts")));
}
DPCTLDeviceVectorRef DPCTLDevice_CreateSubDevicesByAffinity(
    DPCTLSyclDeviceRef DRef, DPCTLPartitionAffinityDomainType PartAffDomTy) {
  return GUARDED(OBJECT(DRef).partition_by_affinity(known<AffinityDomain>(PartAffDomTy)));
}
DPCTLSyclDeviceRef DPCTLDevice_GetParentDevice(DPCTLSyclDeviceRef DRef) {
  return GUARDED(OBJECT(DRef).parent());
}
DPCTLSyclDeviceRef DPCTLDevice_GetCompositeDevice(DPCTLSyclDeviceRef DRef) {
  return GUARDED(checked(DRef, "DRef"), std::optional<Device>());
}
DPCTLDeviceVectorRef DPCTLDevice_GetComponentDevices(DPCTLSyclDeviceRef DRef) {
  return GUARDED(checked(DRef, "DRef"), std::vector<Device>());
}

bool DPCTLDevice_CanAccessPeer(DPCTLSyclDeviceRef DRef, DPCTLSyclDeviceRef PDRef,
                               DPCTLPeerAccessType PT) {
  return GUARDED(OBJECT(DRef).can_access_peer(OBJECT(PDRef), known<PeerAccess>(PT)));
}
void DPCTLDevice_EnablePeerAccess(DPCTLSyclDeviceRef DRef, DPCTLSyclDeviceRef PDRef) {
  GUARDED(OBJECT(DRef).enable_peer_access(OBJECT(PDRef)));
}
void DPCTLDevice_DisablePeerAccess(DPCTLSyclDeviceRef DRef, DPCTLSyclDeviceRef PDRef) {
  GUARDED(OBJECT(DRef).disable_peer_access(OBJECT(PDRef)));
}

size_t* DPCTLDevice_GetMaxWorkItemSizes1d(DPCTLSyclDeviceRef DRef) {
  return GUARDED(item_sizes(OBJECT(DRef), 1));
}
size_t* DPCTLDevice_GetMaxWorkItemSizes2d(DPCTLSyclDeviceRef DRef) {
  return GUARDED(item_sizes(OBJECT(DRef), 2));
}
size_t* DPCTLDevice_GetMaxWorkItemSizes3d(DPCTLSyclDeviceRef DRef) {
  return GUARDED(item_sizes(OBJECT(DRef), 3));
}

// A result's type is taken from the header, so a row without a declaration does not compile.
#define HETRA_DESCRIPTOR(type, name, c_name, description)                                 \
  decltype(DPCTLDevice_##c_name(nullptr)) DPCTLDevice_##c_name(DPCTLSyclDeviceRef DRef) { \
    return GUARDED(OBJECT(DRef).descriptor(&DeviceInfo::name));                           \
  }
#define HETRA_DESCRIPTOR_LIST(type, name, c_name, description)                                     \
  decltype(DPCTLDevice_##c_name(nullptr, nullptr)) DPCTLDevice_##c_name(DPCTLSyclDeviceRef DRef,   \
                                                                        size_t* res_len) {         \
    return GUARDED(new_list(res_len, [&] { return OBJECT(DRef).descriptor(&DeviceInfo::name); })); \
  }
#include "hetra/device_info.def"
