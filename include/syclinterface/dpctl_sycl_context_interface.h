#pragma once

/// \file
/// Contexts: devices of one platform that share memory.
///
/// Most programs need none of their own. DPCTLQueue_CreateForDevice() uses the device's default
/// context, and DPCTLQueue_GetContext() returns it.

#include "dpctl_error_handler_type.h"
#include "dpctl_sycl_device_manager.h"

DPCTL_C_EXTERN_C_BEGIN

/// Returns a new context of one device. `handler`, which may be null, serves its queues that have
/// none of their own. `properties` is ignored.
/// Free it with DPCTLContext_Delete().
DPCTL_API __dpctl_give DPCTLSyclContextRef DPCTLContext_Create(DPCTLSyclDeviceRef DRef,
                                                               error_handler_callback* handler,
                                                               int properties);

/// Like DPCTLContext_Create(), for a list of devices. Returns null if the list is empty or its
/// devices are not of one platform.
DPCTL_API __dpctl_give DPCTLSyclContextRef DPCTLContext_CreateFromDevices(
    DPCTLDeviceVectorRef DVRef, error_handler_callback* handler, int properties);

/// Returns another handle to the same context.
/// Free it with DPCTLContext_Delete().
DPCTL_API __dpctl_give DPCTLSyclContextRef DPCTLContext_Copy(DPCTLSyclContextRef CRef);

/// Frees the handle. Null is allowed.
DPCTL_API void DPCTLContext_Delete(__dpctl_take DPCTLSyclContextRef CRef);

/// Returns whether the two handles are of the same context.
DPCTL_API bool DPCTLContext_AreEq(DPCTLSyclContextRef CRef1, DPCTLSyclContextRef CRef2);

/// Returns a hash that is equal for all handles of one context.
DPCTL_API size_t DPCTLContext_Hash(DPCTLSyclContextRef CRef);

/// Returns the number of devices in the context.
DPCTL_API size_t DPCTLContext_DeviceCount(DPCTLSyclContextRef CRef);

/// Returns the context's devices.
/// Free it with DPCTLDeviceVector_Delete().
DPCTL_API __dpctl_give DPCTLDeviceVectorRef DPCTLContext_GetDevices(DPCTLSyclContextRef CRef);

/// Returns the platform of the context's devices.
/// Free it with DPCTLPlatform_Delete().
DPCTL_API __dpctl_give DPCTLSyclPlatformRef DPCTLContext_GetPlatform(DPCTLSyclContextRef CRef);

/// Returns the back end of the context's devices.
DPCTL_API DPCTLSyclBackendType DPCTLContext_GetBackend(DPCTLSyclContextRef CRef);

/// Returns the #DPCTLMemoryOrderType values that atomic operations can have on all its devices.
/// Free it with DPCTLInt_Array_Delete().
DPCTL_API __dpctl_give int* DPCTLContext_GetAtomicMemoryOrderCapabilities(DPCTLSyclContextRef CRef,
                                                                          size_t* res_len);

/// Returns the #DPCTLMemoryScopeType values that atomic operations can have on all its devices.
/// Free it with DPCTLInt_Array_Delete().
DPCTL_API __dpctl_give int* DPCTLContext_GetAtomicMemoryScopeCapabilities(DPCTLSyclContextRef CRef,
                                                                          size_t* res_len);

/// Returns the #DPCTLMemoryOrderType values that fences can have on all its devices.
/// Free it with DPCTLInt_Array_Delete().
DPCTL_API __dpctl_give int* DPCTLContext_GetAtomicFenceOrderCapabilities(DPCTLSyclContextRef CRef,
                                                                         size_t* res_len);

/// Returns the #DPCTLMemoryScopeType values that fences can have on all its devices.
/// Free it with DPCTLInt_Array_Delete().
DPCTL_API __dpctl_give int* DPCTLContext_GetAtomicFenceScopeCapabilities(DPCTLSyclContextRef CRef,
                                                                         size_t* res_len);

DPCTL_C_EXTERN_C_END
