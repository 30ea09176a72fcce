#pragma once

/// \file
/// Kernel arguments that are neither numbers nor pointers: local memory, and raw bytes.

#include "dpctl_error_handler_type.h"
#include "dpctl_sycl_enum_types.h"
#include "dpctl_sycl_types.h"

DPCTL_C_EXTERN_C_BEGIN

/// A size of local memory, in bytes. No function takes it; dpctl's programs name the type.
typedef struct RawWorkGroupMemoryTy {
  size_t nbytes;  ///< For each work-group.
} RawWorkGroupMemory;

/// A kernel argument of type `DPCTL_WORK_GROUP_MEMORY`: memory that each work-group gets for
/// itself.
typedef struct DPCTLOpaqueSyclWorkGroupMemory* DPCTLSyclWorkGroupMemoryRef;

/// Returns an argument that gives each work-group `nbytes` of local memory.
/// Free it with DPCTLWorkGroupMemory_Delete().
DPCTL_API __dpctl_give DPCTLSyclWorkGroupMemoryRef DPCTLWorkGroupMemory_Create(size_t nbytes);

/// Frees the handle. Null is allowed.
DPCTL_API void DPCTLWorkGroupMemory_Delete(__dpctl_take DPCTLSyclWorkGroupMemoryRef Ref);

/// A kernel argument of type `DPCTL_RAW_KERNEL_ARG`: some bytes, such as a struct.
typedef struct DPCTLOpaqueSyclRawKernelArg* DPCTLSyclRawKernelArgRef;

/// Returns an argument that holds a copy of `count` bytes.
/// Free it with DPCTLRawKernelArg_Delete().
DPCTL_API __dpctl_give DPCTLSyclRawKernelArgRef DPCTLRawKernelArg_Create(const void* bytes,
                                                                         size_t count);

/// Frees the handle. Null is allowed.
DPCTL_API void DPCTLRawKernelArg_Delete(__dpctl_take DPCTLSyclRawKernelArgRef Ref);

/// Returns true: the library takes work-group memory as an argument.
DPCTL_API bool DPCTLWorkGroupMemory_Available(void);

/// Returns true: the library takes raw bytes as an argument.
DPCTL_API bool DPCTLRawKernelArg_Available(void);

/// Returns true: the library can share memory between processes. The device must also have the
/// aspect `ext_oneapi_ipc_memory`.
DPCTL_API bool DPCTLIPCMem_Available(void);

DPCTL_C_EXTERN_C_END
