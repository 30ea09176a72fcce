#pragma once

/// \file
/// Platforms: the devices of one driver that can share a context.

#include "dpctl_sycl_device_manager.h"
#include "dpctl_sycl_platform_manager.h"

DPCTL_C_EXTERN_C_BEGIN

/// Returns the platform of the default device.
/// Free it with DPCTLPlatform_Delete().
DPCTL_API __dpctl_give DPCTLSyclPlatformRef DPCTLPlatform_Create(void);

/// Returns the platform of the device that the selector chooses, or null if there is none.
/// Free it with DPCTLPlatform_Delete().
DPCTL_API __dpctl_give DPCTLSyclPlatformRef
DPCTLPlatform_CreateFromSelector(DPCTLSyclDeviceSelectorRef DSRef);

/// Returns every platform, in the order of their devices.
/// Free it with DPCTLPlatformVector_Delete().
DPCTL_API __dpctl_give DPCTLPlatformVectorRef DPCTLPlatform_GetPlatforms(void);

/// Returns another handle to the same platform.
/// Free it with DPCTLPlatform_Delete().
DPCTL_API __dpctl_give DPCTLSyclPlatformRef DPCTLPlatform_Copy(DPCTLSyclPlatformRef PRef);

/// Frees the handle. Null is allowed.
DPCTL_API void DPCTLPlatform_Delete(__dpctl_take DPCTLSyclPlatformRef PRef);

/// Returns whether the two handles are of the same platform.
DPCTL_API bool DPCTLPlatform_AreEq(DPCTLSyclPlatformRef PRef1, DPCTLSyclPlatformRef PRef2);

/// Returns a hash that is equal for all handles of one platform.
DPCTL_API size_t DPCTLPlatform_Hash(DPCTLSyclPlatformRef PRef);

/// Returns the platform's back end.
DPCTL_API DPCTLSyclBackendType DPCTLPlatform_GetBackend(DPCTLSyclPlatformRef PRef);

/// Returns the platform's name.
/// Free it with DPCTLCString_Delete().
DPCTL_API __dpctl_give const char* DPCTLPlatform_GetName(DPCTLSyclPlatformRef PRef);

/// Returns the maker of the platform's driver.
/// Free it with DPCTLCString_Delete().
DPCTL_API __dpctl_give const char* DPCTLPlatform_GetVendor(DPCTLSyclPlatformRef PRef);

/// Returns the platform's version, in its driver's words.
/// Free it with DPCTLCString_Delete().
DPCTL_API __dpctl_give const char* DPCTLPlatform_GetVersion(DPCTLSyclPlatformRef PRef);

/// Returns the context that its devices' queues share unless given another.
/// Free it with DPCTLContext_Delete().
DPCTL_API __dpctl_give DPCTLSyclContextRef
DPCTLPlatform_GetDefaultContext(DPCTLSyclPlatformRef PRef);

/// Returns the platform's devices of one type, or with `DPCTL_ALL` all of them.
/// Free it with DPCTLDeviceVector_Delete().
DPCTL_API __dpctl_give DPCTLDeviceVectorRef DPCTLPlatform_GetDevices(DPCTLSyclPlatformRef PRef,
                                                                     DPCTLSyclDeviceType DTy);

/// Returns an empty list, since no device is composite.
/// Free it with DPCTLDeviceVector_Delete().
DPCTL_API __dpctl_give DPCTLDeviceVectorRef
DPCTLPlatform_GetCompositeDevices(DPCTLSyclPlatformRef PRef);

DPCTL_C_EXTERN_C_END
