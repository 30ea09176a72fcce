#pragma once

/// \file
/// Listing the devices.
///
/// A `device_identifier` is values of #DPCTLSyclBackendType and #DPCTLSyclDeviceType joined by `|`.
/// Leaving out either kind means all of that kind, so 0 means every device.
///
/// \code
/// DPCTLDeviceVectorRef cpus = DPCTLDeviceMgr_GetDevices(DPCTL_CPU);
/// for (size_t i = 0; i < DPCTLDeviceVector_Size(cpus); ++i) {
///   DPCTLSyclDeviceRef device = DPCTLDeviceVector_GetAt(cpus, i);
///   DPCTLDeviceMgr_PrintDeviceInfo(device);
///   DPCTLDevice_Delete(device);
/// }
/// DPCTLDeviceVector_Delete(cpus);
/// \endcode

#include "dpctl_sycl_enum_types.h"
#include "dpctl_vector.h"

DPCTL_C_EXTERN_C_BEGIN

DPCTL_DECLARE_VECTOR(Device)

/// Returns the matching devices, in an order that is the same in every process.
/// Free it with DPCTLDeviceVector_Delete().
DPCTL_API __dpctl_give DPCTLDeviceVectorRef DPCTLDeviceMgr_GetDevices(int device_identifier);

/// Returns the number of matching devices.
DPCTL_API size_t DPCTLDeviceMgr_GetNumDevices(int device_identifier);

/// Returns where DPCTLDeviceMgr_GetDevices() lists the device; -1 if it does not, or on failure.
DPCTL_API int DPCTLDeviceMgr_GetPositionInDevices(DPCTLSyclDeviceRef DRef, int device_identifier);

/// Returns the index in the device's filter string; -1 for a sub-device, or on failure.
DPCTL_API int64_t DPCTLDeviceMgr_GetRelativeId(DPCTLSyclDeviceRef DRef);

/// Returns an empty list, since no device is composite.
/// Free it with DPCTLDeviceVector_Delete().
DPCTL_API __dpctl_give DPCTLDeviceVectorRef DPCTLDeviceMgr_GetCompositeDevices(void);

/// Returns the context that the device's queues share unless given another.
/// Free it with DPCTLContext_Delete().
DPCTL_API __dpctl_give DPCTLSyclContextRef DPCTLDeviceMgr_GetCachedContext(DPCTLSyclDeviceRef DRef);

/// Returns lines with the device's name, driver version, vendor and filter string.
/// Free it with DPCTLCString_Delete().
DPCTL_API __dpctl_give const char* DPCTLDeviceMgr_GetDeviceInfoStr(DPCTLSyclDeviceRef DRef);

/// Prints the text of DPCTLDeviceMgr_GetDeviceInfoStr() on the standard output.
DPCTL_API void DPCTLDeviceMgr_PrintDeviceInfo(DPCTLSyclDeviceRef DRef);

DPCTL_C_EXTERN_C_END
