#pragma once

/// \file
/// Kernel bundles: building your own kernels at run time. DPCTLQueue_SubmitRange() runs one.
///
/// This needs an OpenCL driver for CPUs:
///
/// \code
/// DPCTLSyclDeviceSelectorRef selector = DPCTLCPUSelector_Create();
/// DPCTLSyclDeviceRef device = DPCTLDevice_CreateFromSelector(selector);
/// DPCTLSyclContextRef context = DPCTLDeviceMgr_GetCachedContext(device);
/// const char* source = "kernel void clear(global int* x) { x[get_global_id(0)] = 0; }";
/// DPCTLSyclKernelBundleRef bundle =
///     DPCTLKernelBundle_CreateFromOCLSource(context, device, source, NULL);
/// DPCTLSyclKernelRef kernel = DPCTLKernelBundle_GetKernel(bundle, "clear");
/// assert(DPCTLKernel_GetNumArgs(kernel) == 1);
/// DPCTLKernel_Delete(kernel);
/// DPCTLKernelBundle_Delete(bundle);
/// DPCTLContext_Delete(context);
/// DPCTLDevice_Delete(device);
/// DPCTLDeviceSelector_Delete(selector);
/// \endcode

#include "dpctl_sycl_types.h"

DPCTL_C_EXTERN_C_BEGIN

/// A value for a specialization constant of a SPIR-V module.
typedef struct DPCTLSpecConstTy {
  uint32_t id;        ///< The constant's SpecId.
  size_t size;        ///< The bytes in its value.
  const void* value;  ///< The value, which the build copies.
} DPCTLSpecConst;

/// Builds OpenCL C for one device of the context. `CompileOpts` may be null. If the build fails, it
/// returns null and hetra_last_error() has the compiler's log.
/// Free it with DPCTLKernelBundle_Delete().
DPCTL_API __dpctl_give DPCTLSyclKernelBundleRef DPCTLKernelBundle_CreateFromOCLSource(
    DPCTLSyclContextRef Ctx, DPCTLSyclDeviceRef Dev, const char* Source, const char* CompileOpts);

/// Like DPCTLKernelBundle_CreateFromOCLSource(), for the `Length` bytes of a SPIR-V module, with
/// values for `NumSpecConsts` of its constants. `SpecConsts` may be null if there are none.
DPCTL_API __dpctl_give DPCTLSyclKernelBundleRef DPCTLKernelBundle_CreateFromSpirv(
    DPCTLSyclContextRef Ctx, DPCTLSyclDeviceRef Dev, const void* IL, size_t Length,
    const char* CompileOpts, size_t NumSpecConsts, const DPCTLSpecConst* SpecConsts);

/// A call may leave out the last two arguments, which dpctl 0.22 and earlier do not have.
#define DPCTLKernelBundle_CreateFromSpirv(...) HETRA_CREATE_FROM_SPIRV(__VA_ARGS__, 0, NULL, 0)
/// Picks the seven arguments for the macro above. Do not use it yourself.
#define HETRA_CREATE_FROM_SPIRV(ctx, dev, il, length, options, count, constants, ...) \
  (DPCTLKernelBundle_CreateFromSpirv)(ctx, dev, il, length, options, count, constants)

/// Returns another handle to the same bundle.
/// Free it with DPCTLKernelBundle_Delete().
DPCTL_API __dpctl_give DPCTLSyclKernelBundleRef
DPCTLKernelBundle_Copy(DPCTLSyclKernelBundleRef KBRef);

/// Frees the handle. Null is allowed.
DPCTL_API void DPCTLKernelBundle_Delete(__dpctl_take DPCTLSyclKernelBundleRef KBRef);

/// Returns whether the bundle has a kernel of this name.
DPCTL_API bool DPCTLKernelBundle_HasKernel(DPCTLSyclKernelBundleRef KBRef, const char* KernelName);

/// Returns the kernel of this name. If there is none, it returns null and hetra_last_error() lists
/// those that there are.
/// Free it with DPCTLKernel_Delete().
DPCTL_API __dpctl_give DPCTLSyclKernelRef
DPCTLKernelBundle_GetKernel(DPCTLSyclKernelBundleRef KBRef, const char* KernelName);

/// The same as DPCTLKernelBundle_HasKernel().
DPCTL_API bool DPCTLKernelBundle_HasSyclKernel(DPCTLSyclKernelBundleRef KBRef,
                                               const char* KernelName);

/// The same as DPCTLKernelBundle_GetKernel().
DPCTL_API __dpctl_give DPCTLSyclKernelRef
DPCTLKernelBundle_GetSyclKernel(DPCTLSyclKernelBundleRef KBRef, const char* KernelName);

/// Compiler options for DPCTLKernelBundle_CreateFromSYCLSource().
typedef struct DPCTLBuildOptionList* DPCTLBuildOptionListRef;

/// Returns an empty list of options.
/// Free it with DPCTLBuildOptionList_Delete().
DPCTL_API __dpctl_give DPCTLBuildOptionListRef DPCTLBuildOptionList_Create(void);

/// Frees the handle. Null is allowed.
DPCTL_API void DPCTLBuildOptionList_Delete(__dpctl_take DPCTLBuildOptionListRef Ref);

/// Appends a copy of an option.
DPCTL_API void DPCTLBuildOptionList_Append(DPCTLBuildOptionListRef Ref, const char* Option);

/// Names of kernels for DPCTLKernelBundle_CreateFromSYCLSource().
typedef struct DPCTLKernelNameList* DPCTLKernelNameListRef;

/// Returns an empty list of names.
/// Free it with DPCTLKernelNameList_Delete().
DPCTL_API __dpctl_give DPCTLKernelNameListRef DPCTLKernelNameList_Create(void);

/// Frees the handle. Null is allowed.
DPCTL_API void DPCTLKernelNameList_Delete(__dpctl_take DPCTLKernelNameListRef Ref);

/// Appends a copy of a name.
DPCTL_API void DPCTLKernelNameList_Append(DPCTLKernelNameListRef Ref, const char* Name);

/// Headers held in memory for DPCTLKernelBundle_CreateFromSYCLSource().
typedef struct DPCTLVirtualHeaderList* DPCTLVirtualHeaderListRef;

/// Returns an empty list of headers.
/// Free it with DPCTLVirtualHeaderList_Delete().
DPCTL_API __dpctl_give DPCTLVirtualHeaderListRef DPCTLVirtualHeaderList_Create(void);

/// Frees the handle. Null is allowed.
DPCTL_API void DPCTLVirtualHeaderList_Delete(__dpctl_take DPCTLVirtualHeaderListRef Ref);

/// Appends a copy of a header's name and text.
DPCTL_API void DPCTLVirtualHeaderList_Append(DPCTLVirtualHeaderListRef Ref, const char* Name,
                                             const char* Content);

/// Where DPCTLKernelBundle_CreateFromSYCLSource() says why it failed.
typedef struct DPCTLKernelBuildLog* DPCTLKernelBuildLogRef;

/// Returns an empty log.
/// Free it with DPCTLKernelBuildLog_Delete().
DPCTL_API __dpctl_give DPCTLKernelBuildLogRef DPCTLKernelBuildLog_Create(void);

/// Frees the handle. Null is allowed.
DPCTL_API void DPCTLKernelBuildLog_Delete(__dpctl_take DPCTLKernelBuildLogRef Ref);

/// Returns the log's text. Do not free it: it is valid until the log is written again or freed.
DPCTL_API const char* DPCTLKernelBuildLog_Get(DPCTLKernelBuildLogRef Ref);

/// Returns false, since hetra is not a SYCL compiler.
DPCTL_API bool DPCTLKernelBundle_CreateFromSYCLSource_Available(void);

/// Always returns null, and puts the reason in `BuildLog` unless that is null. It and its lists
/// exist so that a program which first asks whether SYCL source can be built compiles and links.
DPCTL_API __dpctl_give DPCTLSyclKernelBundleRef DPCTLKernelBundle_CreateFromSYCLSource(
    DPCTLSyclContextRef Ctx, DPCTLSyclDeviceRef Dev, const char* Source,
    DPCTLVirtualHeaderListRef Headers, DPCTLKernelNameListRef Names,
    DPCTLBuildOptionListRef BuildOptions, DPCTLKernelBuildLogRef BuildLog);

DPCTL_C_EXTERN_C_END
