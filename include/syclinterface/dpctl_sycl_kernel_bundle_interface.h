#pragma once

#include "dpctl_sycl_types.h"

DPCTL_C_EXTERN_C_BEGIN

/// A value for a specialization constant.
typedef struct DPCTLSpecConstTy {
  uint32_t id;
  size_t size;
  const void* value;
} DPCTLSpecConst;

// Each builds for one device of the context. `CompileOpts` may be null. If the build fails,
// `hetra_last_error` has the compiler's log.
DPCTL_API __dpctl_give DPCTLSyclKernelBundleRef DPCTLKernelBundle_CreateFromOCLSource(
    DPCTLSyclContextRef Ctx, DPCTLSyclDeviceRef Dev, const char* Source, const char* CompileOpts);
DPCTL_API __dpctl_give DPCTLSyclKernelBundleRef DPCTLKernelBundle_CreateFromSpirv(
    DPCTLSyclContextRef Ctx, DPCTLSyclDeviceRef Dev, const void* IL, size_t Length,
    const char* CompileOpts, size_t NumSpecConsts, const DPCTLSpecConst* SpecConsts);

/// A call may leave out the last two arguments, which dpctl 0.22 and earlier do not have.
#define DPCTLKernelBundle_CreateFromSpirv(...) HETRA_CREATE_FROM_SPIRV(__VA_ARGS__, 0, NULL, 0)
#define HETRA_CREATE_FROM_SPIRV(ctx, dev, il, length, options, count, constants, ...) \
  (DPCTLKernelBundle_CreateFromSpirv)(ctx, dev, il, length, options, count, constants)

DPCTL_API __dpctl_give DPCTLSyclKernelBundleRef
DPCTLKernelBundle_Copy(DPCTLSyclKernelBundleRef KBRef);
DPCTL_API void DPCTLKernelBundle_Delete(__dpctl_take DPCTLSyclKernelBundleRef KBRef);

DPCTL_API bool DPCTLKernelBundle_HasKernel(DPCTLSyclKernelBundleRef KBRef, const char* KernelName);
DPCTL_API __dpctl_give DPCTLSyclKernelRef
DPCTLKernelBundle_GetKernel(DPCTLSyclKernelBundleRef KBRef, const char* KernelName);
// The same as the last two.
DPCTL_API bool DPCTLKernelBundle_HasSyclKernel(DPCTLSyclKernelBundleRef KBRef,
                                               const char* KernelName);
DPCTL_API __dpctl_give DPCTLSyclKernelRef
DPCTLKernelBundle_GetSyclKernel(DPCTLSyclKernelBundleRef KBRef, const char* KernelName);

// hetra is not a SYCL compiler. What follows lets a program that asks first compile and link.

typedef struct DPCTLBuildOptionList* DPCTLBuildOptionListRef;
DPCTL_API __dpctl_give DPCTLBuildOptionListRef DPCTLBuildOptionList_Create(void);
DPCTL_API void DPCTLBuildOptionList_Delete(__dpctl_take DPCTLBuildOptionListRef Ref);
DPCTL_API void DPCTLBuildOptionList_Append(DPCTLBuildOptionListRef Ref, const char* Option);

typedef struct DPCTLKernelNameList* DPCTLKernelNameListRef;
DPCTL_API __dpctl_give DPCTLKernelNameListRef DPCTLKernelNameList_Create(void);
DPCTL_API void DPCTLKernelNameList_Delete(__dpctl_take DPCTLKernelNameListRef Ref);
DPCTL_API void DPCTLKernelNameList_Append(DPCTLKernelNameListRef Ref, const char* Name);

typedef struct DPCTLVirtualHeaderList* DPCTLVirtualHeaderListRef;
DPCTL_API __dpctl_give DPCTLVirtualHeaderListRef DPCTLVirtualHeaderList_Create(void);
DPCTL_API void DPCTLVirtualHeaderList_Delete(__dpctl_take DPCTLVirtualHeaderListRef Ref);
DPCTL_API void DPCTLVirtualHeaderList_Append(DPCTLVirtualHeaderListRef Ref, const char* Name,
                                             const char* Content);

typedef struct DPCTLKernelBuildLog* DPCTLKernelBuildLogRef;
DPCTL_API __dpctl_give DPCTLKernelBuildLogRef DPCTLKernelBuildLog_Create(void);
DPCTL_API void DPCTLKernelBuildLog_Delete(__dpctl_take DPCTLKernelBuildLogRef Ref);
DPCTL_API const char* DPCTLKernelBuildLog_Get(DPCTLKernelBuildLogRef Ref);

/// Always false.
DPCTL_API bool DPCTLKernelBundle_CreateFromSYCLSource_Available(void);
/// Always fails, and puts the reason in `BuildLog` unless that is null.
DPCTL_API __dpctl_give DPCTLSyclKernelBundleRef DPCTLKernelBundle_CreateFromSYCLSource(
    DPCTLSyclContextRef Ctx, DPCTLSyclDeviceRef Dev, const char* Source,
    DPCTLVirtualHeaderListRef Headers, DPCTLKernelNameListRef Names,
    DPCTLBuildOptionListRef BuildOptions, DPCTLKernelBuildLogRef BuildLog);

DPCTL_C_EXTERN_C_END
