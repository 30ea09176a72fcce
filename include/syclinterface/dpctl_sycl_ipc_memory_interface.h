#pragma once

/// \file
/// Device memory shared between processes.
///
/// The device needs the aspect `ext_oneapi_ipc_memory`, which CUDA's GPUs have. The processes must
/// order their work on the memory themselves.

#include "dpctl_sycl_types.h"

DPCTL_C_EXTERN_C_BEGIN

/// Sets `DataOut` and `SizeOut` to bytes from which another process can open the allocation, which
/// must outlive that use. Returns 0, or on failure 1. Free the bytes with
/// DPCTLIPCMem_FreeHandleData().
DPCTL_API int DPCTLIPCMem_GetHandle(DPCTLSyclUSMRef Ptr, DPCTLSyclContextRef CRef,
                                    __dpctl_give char** DataOut, size_t* SizeOut);

/// Frees the bytes that DPCTLIPCMem_GetHandle() gave. Null is allowed.
DPCTL_API void DPCTLIPCMem_FreeHandleData(__dpctl_take char* Data);

/// Maps exported memory for a device of the context, and returns its address. Returns null if the
/// bytes are not a whole handle of hetra's. Unmap it with DPCTLIPCMem_CloseHandle().
DPCTL_API __dpctl_give DPCTLSyclUSMRef DPCTLIPCMem_OpenHandle(const char* HandleData,
                                                              size_t HandleDataSize,
                                                              DPCTLSyclContextRef CRef,
                                                              DPCTLSyclDeviceRef DRef);

/// Unmaps what DPCTLIPCMem_OpenHandle() returned. The exporting process keeps its memory.
DPCTL_API void DPCTLIPCMem_CloseHandle(__dpctl_take DPCTLSyclUSMRef MappedPtr,
                                       DPCTLSyclContextRef CRef);

DPCTL_C_EXTERN_C_END
