#pragma once

#include "dpctl_sycl_enum_types.h"
#include "dpctl_sycl_types.h"

DPCTL_C_EXTERN_C_BEGIN

// `size` is not zero, and `alignment` is a power of two.
DPCTL_API __dpctl_give DPCTLSyclUSMRef DPCTLmalloc_device(size_t size, DPCTLSyclQueueRef QRef);
DPCTL_API __dpctl_give DPCTLSyclUSMRef DPCTLmalloc_shared(size_t size, DPCTLSyclQueueRef QRef);
DPCTL_API __dpctl_give DPCTLSyclUSMRef DPCTLmalloc_host(size_t size, DPCTLSyclQueueRef QRef);
DPCTL_API __dpctl_give DPCTLSyclUSMRef DPCTLaligned_alloc_device(size_t alignment, size_t size,
                                                                 DPCTLSyclQueueRef QRef);
DPCTL_API __dpctl_give DPCTLSyclUSMRef DPCTLaligned_alloc_shared(size_t alignment, size_t size,
                                                                 DPCTLSyclQueueRef QRef);
DPCTL_API __dpctl_give DPCTLSyclUSMRef DPCTLaligned_alloc_host(size_t alignment, size_t size,
                                                               DPCTLSyclQueueRef QRef);

// Each waits for the work of the memory's context.
DPCTL_API void DPCTLfree_with_queue(__dpctl_take DPCTLSyclUSMRef MRef, DPCTLSyclQueueRef QRef);
DPCTL_API void DPCTLfree_with_context(__dpctl_take DPCTLSyclUSMRef MRef, DPCTLSyclContextRef CRef);

// `MRef` may point anywhere into an allocation of the context.
DPCTL_API DPCTLSyclUSMType DPCTLUSM_GetPointerType(DPCTLSyclUSMRef MRef, DPCTLSyclContextRef CRef);
DPCTL_API __dpctl_give DPCTLSyclDeviceRef DPCTLUSM_GetPointerDevice(DPCTLSyclUSMRef MRef,
                                                                    DPCTLSyclContextRef CRef);

DPCTL_C_EXTERN_C_END
