#pragma once

#include "dpctl_error_handler_type.h"
#include "dpctl_sycl_enum_types.h"
#include "dpctl_sycl_types.h"

DPCTL_C_EXTERN_C_BEGIN

// A new queue. `handler` may be null, and `properties` joins `DPCTLQueuePropertyType`s by `|`.
DPCTL_API __dpctl_give DPCTLSyclQueueRef DPCTLQueue_Create(DPCTLSyclContextRef CRef,
                                                           DPCTLSyclDeviceRef DRef,
                                                           error_handler_callback* handler,
                                                           int properties);
DPCTL_API __dpctl_give DPCTLSyclQueueRef DPCTLQueue_CreateForDevice(DPCTLSyclDeviceRef DRef,
                                                                    error_handler_callback* handler,
                                                                    int properties);
DPCTL_API __dpctl_give DPCTLSyclQueueRef DPCTLQueue_Copy(DPCTLSyclQueueRef QRef);
DPCTL_API void DPCTLQueue_Delete(__dpctl_take DPCTLSyclQueueRef QRef);
DPCTL_API bool DPCTLQueue_AreEq(DPCTLSyclQueueRef QRef1, DPCTLSyclQueueRef QRef2);
DPCTL_API size_t DPCTLQueue_Hash(DPCTLSyclQueueRef QRef);

DPCTL_API DPCTLSyclBackendType DPCTLQueue_GetBackend(DPCTLSyclQueueRef QRef);
DPCTL_API __dpctl_give DPCTLSyclContextRef DPCTLQueue_GetContext(DPCTLSyclQueueRef QRef);
DPCTL_API __dpctl_give DPCTLSyclDeviceRef DPCTLQueue_GetDevice(DPCTLSyclQueueRef QRef);
DPCTL_API bool DPCTLQueue_IsInOrder(DPCTLSyclQueueRef QRef);
DPCTL_API bool DPCTLQueue_HasEnableProfiling(DPCTLSyclQueueRef QRef);

DPCTL_API void DPCTLQueue_Wait(DPCTLSyclQueueRef QRef);
DPCTL_API __dpctl_give DPCTLSyclEventRef DPCTLQueue_SubmitBarrier(DPCTLSyclQueueRef QRef);
DPCTL_API __dpctl_give DPCTLSyclEventRef DPCTLQueue_SubmitBarrierForEvents(
    DPCTLSyclQueueRef QRef, const DPCTLSyclEventRef* DepEvents, size_t NDepEvents);

/// A kernel argument: local memory for an array of one to three dimensions.
typedef struct MDLocalAccessorTy {
  size_t ndim;
  DPCTLKernelArgType dpctl_type_id;
  size_t dim0;
  size_t dim1;
  size_t dim2;
} MDLocalAccessor;

// Runs a kernel. Ranges are in SYCL's order, the fastest dimension last. By its type, an entry of
// `Args` points to a number or an `MDLocalAccessor`, or is itself a USM pointer or the handle of
// work-group memory or of a raw argument.
DPCTL_API __dpctl_give DPCTLSyclEventRef
DPCTLQueue_SubmitRange(DPCTLSyclKernelRef KRef, DPCTLSyclQueueRef QRef, void** Args,
                       const DPCTLKernelArgType* ArgTypes, size_t NArgs, const size_t* Range,
                       size_t NRange, const DPCTLSyclEventRef* DepEvents, size_t NDepEvents);
DPCTL_API __dpctl_give DPCTLSyclEventRef DPCTLQueue_SubmitNDRange(
    DPCTLSyclKernelRef KRef, DPCTLSyclQueueRef QRef, void** Args,
    const DPCTLKernelArgType* ArgTypes, size_t NArgs, const size_t* gRange, const size_t* lRange,
    size_t NDims, const DPCTLSyclEventRef* DepEvents, size_t NDepEvents);

// Each copies `Count` bytes. Memory that is not USM must stay valid until the event completes.
DPCTL_API __dpctl_give DPCTLSyclEventRef DPCTLQueue_Memcpy(DPCTLSyclQueueRef QRef, void* Dest,
                                                           const void* Src, size_t Count);
DPCTL_API __dpctl_give DPCTLSyclEventRef
DPCTLQueue_MemcpyWithEvents(DPCTLSyclQueueRef QRef, void* Dest, const void* Src, size_t Count,
                            const DPCTLSyclEventRef* DepEvents, size_t NDepEvents);
DPCTL_API __dpctl_give DPCTLSyclEventRef DPCTLQueue_CopyData(DPCTLSyclQueueRef QRef, void* Dest,
                                                             const void* Src, size_t Count);
DPCTL_API __dpctl_give DPCTLSyclEventRef
DPCTLQueue_CopyDataWithEvents(DPCTLSyclQueueRef QRef, void* Dest, const void* Src, size_t Count,
                              const DPCTLSyclEventRef* DepEvents, size_t NDepEvents);

// Each sets `Count` elements of USM memory. `Fill128` takes two words.
DPCTL_API __dpctl_give DPCTLSyclEventRef DPCTLQueue_Memset(DPCTLSyclQueueRef QRef, void* USMRef,
                                                           uint8_t Value, size_t Count);
DPCTL_API __dpctl_give DPCTLSyclEventRef
DPCTLQueue_MemsetWithEvents(DPCTLSyclQueueRef QRef, void* USMRef, uint8_t Value, size_t Count,
                            const DPCTLSyclEventRef* DepEvents, size_t NDepEvents);
DPCTL_API __dpctl_give DPCTLSyclEventRef DPCTLQueue_Fill8(DPCTLSyclQueueRef QRef, void* USMRef,
                                                          uint8_t Value, size_t Count);
DPCTL_API __dpctl_give DPCTLSyclEventRef DPCTLQueue_Fill16(DPCTLSyclQueueRef QRef, void* USMRef,
                                                           uint16_t Value, size_t Count);
DPCTL_API __dpctl_give DPCTLSyclEventRef DPCTLQueue_Fill32(DPCTLSyclQueueRef QRef, void* USMRef,
                                                           uint32_t Value, size_t Count);
DPCTL_API __dpctl_give DPCTLSyclEventRef DPCTLQueue_Fill64(DPCTLSyclQueueRef QRef, void* USMRef,
                                                           uint64_t Value, size_t Count);
DPCTL_API __dpctl_give DPCTLSyclEventRef DPCTLQueue_Fill128(DPCTLSyclQueueRef QRef, void* USMRef,
                                                            const uint64_t* Value, size_t Count);

// Hints about `Count` bytes of shared memory. No back end acts on `Advice`.
DPCTL_API __dpctl_give DPCTLSyclEventRef DPCTLQueue_Prefetch(DPCTLSyclQueueRef QRef,
                                                             const void* Ptr, size_t Count);
DPCTL_API __dpctl_give DPCTLSyclEventRef DPCTLQueue_MemAdvise(DPCTLSyclQueueRef QRef,
                                                              const void* Ptr, size_t Count,
                                                              int Advice);

DPCTL_C_EXTERN_C_END
