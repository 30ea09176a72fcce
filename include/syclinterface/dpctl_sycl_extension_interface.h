#pragma once

#include "dpctl_error_handler_type.h"
#include "dpctl_sycl_enum_types.h"
#include "dpctl_sycl_types.h"

DPCTL_C_EXTERN_C_BEGIN

typedef struct RawWorkGroupMemoryTy {
  size_t nbytes;
} RawWorkGroupMemory;

/// A kernel argument: memory that each work-group gets for itself.
typedef struct DPCTLOpaqueSyclWorkGroupMemory* DPCTLSyclWorkGroupMemoryRef;
DPCTL_API __dpctl_give DPCTLSyclWorkGroupMemoryRef DPCTLWorkGroupMemory_Create(size_t nbytes);
DPCTL_API void DPCTLWorkGroupMemory_Delete(__dpctl_take DPCTLSyclWorkGroupMemoryRef Ref);

/// A kernel argument: a copy of some bytes, such as a struct.
typedef struct DPCTLOpaqueSyclRawKernelArg* DPCTLSyclRawKernelArgRef;
DPCTL_API __dpctl_give DPCTLSyclRawKernelArgRef DPCTLRawKernelArg_Create(const void* bytes,
                                                                         size_t count);
DPCTL_API void DPCTLRawKernelArg_Delete(__dpctl_take DPCTLSyclRawKernelArgRef Ref);

// Whether the library has a feature, which it always does. IPC also needs the device's aspect.
DPCTL_API bool DPCTLWorkGroupMemory_Available(void);
DPCTL_API bool DPCTLRawKernelArg_Available(void);
DPCTL_API bool DPCTLIPCMem_Available(void);

DPCTL_C_EXTERN_C_END
