#pragma once

#include "dpctl_sycl_types.h"

DPCTL_C_EXTERN_C_BEGIN

DPCTL_API __dpctl_give DPCTLSyclKernelRef DPCTLKernel_Copy(DPCTLSyclKernelRef KRef);
DPCTL_API void DPCTLKernel_Delete(__dpctl_take DPCTLSyclKernelRef KRef);

// The descriptors. `hetra/kernel_info.def` describes each.
DPCTL_API size_t DPCTLKernel_GetNumArgs(DPCTLSyclKernelRef KRef);
DPCTL_API size_t DPCTLKernel_GetWorkGroupSize(DPCTLSyclKernelRef KRef);
DPCTL_API size_t DPCTLKernel_GetPreferredWorkGroupSizeMultiple(DPCTLSyclKernelRef KRef);
DPCTL_API size_t DPCTLKernel_GetPrivateMemSize(DPCTLSyclKernelRef KRef);
DPCTL_API uint32_t DPCTLKernel_GetMaxNumSubGroups(DPCTLSyclKernelRef KRef);
DPCTL_API uint32_t DPCTLKernel_GetMaxSubGroupSize(DPCTLSyclKernelRef KRef);
DPCTL_API uint32_t DPCTLKernel_GetCompileNumSubGroups(DPCTLSyclKernelRef KRef);
DPCTL_API uint32_t DPCTLKernel_GetCompileSubGroupSize(DPCTLSyclKernelRef KRef);

DPCTL_C_EXTERN_C_END
