#pragma once

#include "dpctl_error_handler_type.h"
#include "dpctl_sycl_device_manager.h"

DPCTL_C_EXTERN_C_BEGIN

// A new context. `handler` may be null, and there are no `properties` to choose.
DPCTL_API __dpctl_give DPCTLSyclContextRef DPCTLContext_Create(DPCTLSyclDeviceRef DRef,
                                                               error_handler_callback* handler,
                                                               int properties);
DPCTL_API __dpctl_give DPCTLSyclContextRef DPCTLContext_CreateFromDevices(
    DPCTLDeviceVectorRef DVRef, error_handler_callback* handler, int properties);
DPCTL_API __dpctl_give DPCTLSyclContextRef DPCTLContext_Copy(DPCTLSyclContextRef CRef);
DPCTL_API void DPCTLContext_Delete(__dpctl_take DPCTLSyclContextRef CRef);
DPCTL_API bool DPCTLContext_AreEq(DPCTLSyclContextRef CRef1, DPCTLSyclContextRef CRef2);
DPCTL_API size_t DPCTLContext_Hash(DPCTLSyclContextRef CRef);

DPCTL_API size_t DPCTLContext_DeviceCount(DPCTLSyclContextRef CRef);
DPCTL_API __dpctl_give DPCTLDeviceVectorRef DPCTLContext_GetDevices(DPCTLSyclContextRef CRef);
DPCTL_API __dpctl_give DPCTLSyclPlatformRef DPCTLContext_GetPlatform(DPCTLSyclContextRef CRef);
DPCTL_API DPCTLSyclBackendType DPCTLContext_GetBackend(DPCTLSyclContextRef CRef);

// What all its devices have. The length goes to `res_len`.
DPCTL_API __dpctl_give int* DPCTLContext_GetAtomicMemoryOrderCapabilities(DPCTLSyclContextRef CRef,
                                                                          size_t* res_len);
DPCTL_API __dpctl_give int* DPCTLContext_GetAtomicMemoryScopeCapabilities(DPCTLSyclContextRef CRef,
                                                                          size_t* res_len);
DPCTL_API __dpctl_give int* DPCTLContext_GetAtomicFenceOrderCapabilities(DPCTLSyclContextRef CRef,
                                                                         size_t* res_len);
DPCTL_API __dpctl_give int* DPCTLContext_GetAtomicFenceScopeCapabilities(DPCTLSyclContextRef CRef,
                                                                         size_t* res_len);

DPCTL_C_EXTERN_C_END
