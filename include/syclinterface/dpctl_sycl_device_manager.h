#pragma once

#include "dpctl_sycl_enum_types.h"
#include "dpctl_vector.h"

DPCTL_C_EXTERN_C_BEGIN

DPCTL_DECLARE_VECTOR(Device)

// A `device_identifier` is back ends and device types joined by `|`. Leaving out either means all.

/// In an order that is the same in every process.
DPCTL_API __dpctl_give DPCTLDeviceVectorRef DPCTLDeviceMgr_GetDevices(int device_identifier);
DPCTL_API size_t DPCTLDeviceMgr_GetNumDevices(int device_identifier);
/// Where `DPCTLDeviceMgr_GetDevices` lists the device, or -1.
DPCTL_API int DPCTLDeviceMgr_GetPositionInDevices(DPCTLSyclDeviceRef DRef, int device_identifier);
/// The index in the device's filter string, or -1 for a sub-device.
DPCTL_API int64_t DPCTLDeviceMgr_GetRelativeId(DPCTLSyclDeviceRef DRef);
/// Always empty.
DPCTL_API __dpctl_give DPCTLDeviceVectorRef DPCTLDeviceMgr_GetCompositeDevices(void);

/// The context that the device's queues share unless given another.
DPCTL_API __dpctl_give DPCTLSyclContextRef DPCTLDeviceMgr_GetCachedContext(DPCTLSyclDeviceRef DRef);

DPCTL_API __dpctl_give const char* DPCTLDeviceMgr_GetDeviceInfoStr(DPCTLSyclDeviceRef DRef);
/// Prints that text.
DPCTL_API void DPCTLDeviceMgr_PrintDeviceInfo(DPCTLSyclDeviceRef DRef);

DPCTL_C_EXTERN_C_END
