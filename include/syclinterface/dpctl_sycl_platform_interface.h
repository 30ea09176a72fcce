#pragma once

#include "dpctl_sycl_device_manager.h"
#include "dpctl_sycl_platform_manager.h"

DPCTL_C_EXTERN_C_BEGIN

/// That of the default device.
DPCTL_API __dpctl_give DPCTLSyclPlatformRef DPCTLPlatform_Create(void);
DPCTL_API __dpctl_give DPCTLSyclPlatformRef
DPCTLPlatform_CreateFromSelector(DPCTLSyclDeviceSelectorRef DSRef);
DPCTL_API __dpctl_give DPCTLPlatformVectorRef DPCTLPlatform_GetPlatforms(void);
DPCTL_API __dpctl_give DPCTLSyclPlatformRef DPCTLPlatform_Copy(DPCTLSyclPlatformRef PRef);
DPCTL_API void DPCTLPlatform_Delete(__dpctl_take DPCTLSyclPlatformRef PRef);
DPCTL_API bool DPCTLPlatform_AreEq(DPCTLSyclPlatformRef PRef1, DPCTLSyclPlatformRef PRef2);
DPCTL_API size_t DPCTLPlatform_Hash(DPCTLSyclPlatformRef PRef);

DPCTL_API DPCTLSyclBackendType DPCTLPlatform_GetBackend(DPCTLSyclPlatformRef PRef);
DPCTL_API __dpctl_give const char* DPCTLPlatform_GetName(DPCTLSyclPlatformRef PRef);
DPCTL_API __dpctl_give const char* DPCTLPlatform_GetVendor(DPCTLSyclPlatformRef PRef);
DPCTL_API __dpctl_give const char* DPCTLPlatform_GetVersion(DPCTLSyclPlatformRef PRef);

DPCTL_API __dpctl_give DPCTLSyclContextRef
DPCTLPlatform_GetDefaultContext(DPCTLSyclPlatformRef PRef);
DPCTL_API __dpctl_give DPCTLDeviceVectorRef DPCTLPlatform_GetDevices(DPCTLSyclPlatformRef PRef,
                                                                     DPCTLSyclDeviceType DTy);
/// Always empty.
DPCTL_API __dpctl_give DPCTLDeviceVectorRef
DPCTLPlatform_GetCompositeDevices(DPCTLSyclPlatformRef PRef);

DPCTL_C_EXTERN_C_END
