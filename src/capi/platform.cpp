// Platforms and contexts.

#include <array>
#include <cstdio>

#include "boundary.hpp"
#include "hetra/report.hpp"

namespace {

std::string text_of(Platform platform, std::size_t verbosity) {
  return describe(platform, static_cast<int>(std::min<std::size_t>(verbosity, 2)));
}

template <class T>
int* capabilities(DPCTLSyclContextRef CRef, std::vector<T> DeviceInfo::* list,
                  std::size_t* res_len) {
  return new_list(res_len, [&] { return OBJECT(CRef).common(list); });
}

}  // namespace

DPCTLSyclPlatformRef DPCTLPlatform_Create() { return GUARDED(Device().platform()); }
DPCTLSyclPlatformRef DPCTLPlatform_CreateFromSelector(DPCTLSyclDeviceSelectorRef DSRef) {
  return GUARDED(OBJECT(DSRef).select().platform());
}
DPCTLPlatformVectorRef DPCTLPlatform_GetPlatforms() { return GUARDED(get_platforms()); }

DPCTLSyclBackendType DPCTLPlatform_GetBackend(DPCTLSyclPlatformRef PRef) {
  return GUARDED(OBJECT(PRef).info().backend);
}
const char* DPCTLPlatform_GetName(DPCTLSyclPlatformRef PRef) {
  return GUARDED(OBJECT(PRef).info().name);
}
const char* DPCTLPlatform_GetVendor(DPCTLSyclPlatformRef PRef) {
  return GUARDED(OBJECT(PRef).info().vendor);
}
const char* DPCTLPlatform_GetVersion(DPCTLSyclPlatformRef PRef) {
  return GUARDED(OBJECT(PRef).info().version);
}
DPCTLSyclContextRef DPCTLPlatform_GetDefaultContext(DPCTLSyclPlatformRef PRef) {
  return GUARDED(OBJECT(PRef).default_context());
}
DPCTLDeviceVectorRef DPCTLPlatform_GetDevices(DPCTLSyclPlatformRef PRef, DPCTLSyclDeviceType DTy) {
  return GUARDED(OBJECT(PRef).devices(static_cast<DeviceType>(DTy)));
}
DPCTLDeviceVectorRef DPCTLPlatform_GetCompositeDevices(DPCTLSyclPlatformRef PRef) {
  return GUARDED(checked(PRef, "PRef"), std::vector<Device>());
}

const char* DPCTLPlatformMgr_GetInfo(DPCTLSyclPlatformRef PRef, size_t verbosity) {
  return GUARDED(text_of(OBJECT(PRef), verbosity));
}
void DPCTLPlatformMgr_PrintInfo(DPCTLSyclPlatformRef PRef, size_t verbosity) {
  GUARDED(static_cast<void>(std::fputs(text_of(OBJECT(PRef), verbosity).c_str(), stdout)));
}

DPCTLSyclContextRef DPCTLContext_Create(DPCTLSyclDeviceRef DRef, error_handler_callback* handler,
                                        int) {
  return GUARDED(Context(std::array{OBJECT(DRef)}, handler));
}
DPCTLSyclContextRef DPCTLContext_CreateFromDevices(DPCTLDeviceVectorRef DVRef,
                                                   error_handler_callback* handler, int) {
  return GUARDED(Context(OBJECT(DVRef), handler));
}

size_t DPCTLContext_DeviceCount(DPCTLSyclContextRef CRef) {
  return GUARDED(OBJECT(CRef).devices().size());
}
DPCTLDeviceVectorRef DPCTLContext_GetDevices(DPCTLSyclContextRef CRef) {
  return GUARDED(std::vector(OBJECT(CRef).devices().begin(), OBJECT(CRef).devices().end()));
}
DPCTLSyclPlatformRef DPCTLContext_GetPlatform(DPCTLSyclContextRef CRef) {
  return GUARDED(OBJECT(CRef).devices().front().platform());
}
DPCTLSyclBackendType DPCTLContext_GetBackend(DPCTLSyclContextRef CRef) {
  return GUARDED(OBJECT(CRef).backend());
}

int* DPCTLContext_GetAtomicMemoryOrderCapabilities(DPCTLSyclContextRef CRef, size_t* res_len) {
  return GUARDED(capabilities(CRef, &DeviceInfo::atomic_memory_order_capabilities, res_len));
}
int* DPCTLContext_GetAtomicMemoryScopeCapabilities(DPCTLSyclContextRef CRef, size_t* res_len) {
  return GUARDED(capabilities(CRef, &DeviceInfo::atomic_memory_scope_capabilities, res_len));
}
int* DPCTLContext_GetAtomicFenceOrderCapabilities(DPCTLSyclContextRef CRef, size_t* res_len) {
  return GUARDED(capabilities(CRef, &DeviceInfo::atomic_fence_order_capabilities, res_len));
}
int* DPCTLContext_GetAtomicFenceScopeCapabilities(DPCTLSyclContextRef CRef, size_t* res_len) {
  return GUARDED(capabilities(CRef, &DeviceInfo::atomic_fence_scope_capabilities, res_len));
}
