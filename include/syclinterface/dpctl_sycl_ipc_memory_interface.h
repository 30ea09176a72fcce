#pragma once

// Device memory shared between processes, on a device with the aspect `ext_oneapi_ipc_memory`.

#include "dpctl_sycl_types.h"

DPCTL_C_EXTERN_C_BEGIN

/// Sets `DataOut` and `SizeOut` to bytes from which another process can open the allocation, which
/// must outlive that use. Returns 0, or on failure 1.
DPCTL_API int DPCTLIPCMem_GetHandle(DPCTLSyclUSMRef Ptr, DPCTLSyclContextRef CRef,
                                    __dpctl_give char** DataOut, size_t* SizeOut);
DPCTL_API void DPCTLIPCMem_FreeHandleData(__dpctl_take char* Data);

DPCTL_API __dpctl_give DPCTLSyclUSMRef DPCTLIPCMem_OpenHandle(const char* HandleData,
                                                              size_t HandleDataSize,
                                                              DPCTLSyclContextRef CRef,
                                                              DPCTLSyclDeviceRef DRef);
DPCTL_API void DPCTLIPCMem_CloseHandle(__dpctl_take DPCTLSyclUSMRef MappedPtr,
                                       DPCTLSyclContextRef CRef);

DPCTL_C_EXTERN_C_END
