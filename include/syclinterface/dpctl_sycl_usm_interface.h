#pragma once

/// \file
/// Unified shared memory (USM): allocating it, freeing it, and asking about an address.
///
/// Only the device can address *device* memory. The host can also address *shared* and *host*
/// memory, which not every device offers; the aspects such as `usm_shared_allocations` tell.
///
/// New memory is not initialised. An allocation returns null if `size` is zero, if the device lacks
/// that kind of memory, or if too little is left. Free it with DPCTLfree_with_queue() or
/// DPCTLfree_with_context().

#include "dpctl_sycl_enum_types.h"
#include "dpctl_sycl_types.h"

DPCTL_C_EXTERN_C_BEGIN

/// Allocates `size` bytes of device memory on the queue's device.
DPCTL_API __dpctl_give DPCTLSyclUSMRef DPCTLmalloc_device(size_t size, DPCTLSyclQueueRef QRef);

/// Allocates `size` bytes of shared memory for the queue's device.
DPCTL_API __dpctl_give DPCTLSyclUSMRef DPCTLmalloc_shared(size_t size, DPCTLSyclQueueRef QRef);

/// Allocates `size` bytes of host memory that the queue's device can address.
DPCTL_API __dpctl_give DPCTLSyclUSMRef DPCTLmalloc_host(size_t size, DPCTLSyclQueueRef QRef);

/// Like DPCTLmalloc_device(), at a multiple of `alignment`, which is a power of two.
DPCTL_API __dpctl_give DPCTLSyclUSMRef DPCTLaligned_alloc_device(size_t alignment, size_t size,
                                                                 DPCTLSyclQueueRef QRef);

/// Like DPCTLmalloc_shared(), at a multiple of `alignment`, which is a power of two.
DPCTL_API __dpctl_give DPCTLSyclUSMRef DPCTLaligned_alloc_shared(size_t alignment, size_t size,
                                                                 DPCTLSyclQueueRef QRef);

/// Like DPCTLmalloc_host(), at a multiple of `alignment`, which is a power of two.
DPCTL_API __dpctl_give DPCTLSyclUSMRef DPCTLaligned_alloc_host(size_t alignment, size_t size,
                                                               DPCTLSyclQueueRef QRef);

/// Waits for the work of the memory's context, and frees the memory. `MRef` may be null. An address
/// that no allocation returned, or that is already freed, is refused.
DPCTL_API void DPCTLfree_with_queue(__dpctl_take DPCTLSyclUSMRef MRef, DPCTLSyclQueueRef QRef);

/// Like DPCTLfree_with_queue(), for a caller that has the context.
DPCTL_API void DPCTLfree_with_context(__dpctl_take DPCTLSyclUSMRef MRef, DPCTLSyclContextRef CRef);

/// Returns the kind of the allocation that `MRef` points into, anywhere within it. Returns
/// `DPCTL_USM_UNKNOWN` if that is no allocation of the context.
DPCTL_API DPCTLSyclUSMType DPCTLUSM_GetPointerType(DPCTLSyclUSMRef MRef, DPCTLSyclContextRef CRef);

/// Returns the device of the allocation that `MRef` points into, or null if that is no allocation
/// of the context.
/// Free it with DPCTLDevice_Delete().
DPCTL_API __dpctl_give DPCTLSyclDeviceRef DPCTLUSM_GetPointerDevice(DPCTLSyclUSMRef MRef,
                                                                    DPCTLSyclContextRef CRef);

DPCTL_C_EXTERN_C_END
