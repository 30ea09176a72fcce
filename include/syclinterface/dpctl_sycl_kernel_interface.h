#pragma once

/// \file
/// Kernels: what is known of one. DPCTLKernelBundle_GetKernel() gives one, and
/// DPCTLQueue_SubmitRange() runs it.

#include "dpctl_sycl_types.h"

DPCTL_C_EXTERN_C_BEGIN

/// Returns another handle to the same kernel.
/// Free it with DPCTLKernel_Delete().
DPCTL_API __dpctl_give DPCTLSyclKernelRef DPCTLKernel_Copy(DPCTLSyclKernelRef KRef);

/// Frees the handle. Null is allowed.
DPCTL_API void DPCTLKernel_Delete(__dpctl_take DPCTLSyclKernelRef KRef);

/// Returns the number of parameters.
DPCTL_API size_t DPCTLKernel_GetNumArgs(DPCTLSyclKernelRef KRef);

/// Returns the most work-items in one work-group.
DPCTL_API size_t DPCTLKernel_GetWorkGroupSize(DPCTLSyclKernelRef KRef);

/// Returns what a work-group's size is best a multiple of.
DPCTL_API size_t DPCTLKernel_GetPreferredWorkGroupSizeMultiple(DPCTLSyclKernelRef KRef);

/// Returns a work-item's private memory, in bytes.
DPCTL_API size_t DPCTLKernel_GetPrivateMemSize(DPCTLSyclKernelRef KRef);

/// Returns the most sub-groups in one work-group.
DPCTL_API uint32_t DPCTLKernel_GetMaxNumSubGroups(DPCTLSyclKernelRef KRef);

/// Returns the most work-items in one sub-group.
DPCTL_API uint32_t DPCTLKernel_GetMaxSubGroupSize(DPCTLSyclKernelRef KRef);

/// Returns the number of sub-groups that the source demands, or 0.
DPCTL_API uint32_t DPCTLKernel_GetCompileNumSubGroups(DPCTLSyclKernelRef KRef);

/// Returns the sub-group size that the source demands, or 0.
DPCTL_API uint32_t DPCTLKernel_GetCompileSubGroupSize(DPCTLSyclKernelRef KRef);

DPCTL_C_EXTERN_C_END
