#pragma once

/// \file
/// Queues, and their commands: kernels, copies, fills and barriers.
///
/// A queue runs its commands in order, and a command may still be running when its call returns.
/// Each returns an event, which you free with DPCTLEvent_Delete(), or null if it was refused. One
/// that takes `DepEvents` starts after those `NDepEvents` events, which may be of any queue.
/// `DepEvents` may be null if there are none.
///
/// \code
/// DPCTLSyclDeviceRef device = DPCTLDevice_Create();
/// DPCTLSyclQueueRef queue = DPCTLQueue_CreateForDevice(device, NULL, DPCTL_DEFAULT_PROPERTY);
/// uint32_t numbers[4];
/// DPCTLSyclUSMRef memory = DPCTLmalloc_device(sizeof numbers, queue);
/// DPCTLEvent_Delete(DPCTLQueue_Fill32(queue, memory, 7, 4));
/// DPCTLEvent_Delete(DPCTLQueue_Memcpy(queue, numbers, memory, sizeof numbers));
/// DPCTLQueue_Wait(queue);
/// assert(numbers[3] == 7);
/// DPCTLfree_with_queue(memory, queue);
/// DPCTLQueue_Delete(queue);
/// DPCTLDevice_Delete(device);
/// \endcode

#include "dpctl_error_handler_type.h"
#include "dpctl_sycl_enum_types.h"
#include "dpctl_sycl_types.h"

DPCTL_C_EXTERN_C_BEGIN

/// Returns a new queue for a device of the context. `handler` may be null. `properties` joins
/// values of #DPCTLQueuePropertyType by `|`; other bits are ignored, and hetra_last_error() then
/// says so.
/// Free it with DPCTLQueue_Delete().
DPCTL_API __dpctl_give DPCTLSyclQueueRef DPCTLQueue_Create(DPCTLSyclContextRef CRef,
                                                           DPCTLSyclDeviceRef DRef,
                                                           error_handler_callback* handler,
                                                           int properties);

/// Like DPCTLQueue_Create(), in the device's default context.
DPCTL_API __dpctl_give DPCTLSyclQueueRef DPCTLQueue_CreateForDevice(DPCTLSyclDeviceRef DRef,
                                                                    error_handler_callback* handler,
                                                                    int properties);

/// Returns another handle to the same queue.
/// Free it with DPCTLQueue_Delete().
DPCTL_API __dpctl_give DPCTLSyclQueueRef DPCTLQueue_Copy(DPCTLSyclQueueRef QRef);

/// Frees the handle. Null is allowed.
DPCTL_API void DPCTLQueue_Delete(__dpctl_take DPCTLSyclQueueRef QRef);

/// Returns whether the two handles are of the same queue.
DPCTL_API bool DPCTLQueue_AreEq(DPCTLSyclQueueRef QRef1, DPCTLSyclQueueRef QRef2);

/// Returns a hash that is equal for all handles of one queue.
DPCTL_API size_t DPCTLQueue_Hash(DPCTLSyclQueueRef QRef);

/// Returns the back end of the queue's device.
DPCTL_API DPCTLSyclBackendType DPCTLQueue_GetBackend(DPCTLSyclQueueRef QRef);

/// Returns the queue's context.
/// Free it with DPCTLContext_Delete().
DPCTL_API __dpctl_give DPCTLSyclContextRef DPCTLQueue_GetContext(DPCTLSyclQueueRef QRef);

/// Returns the queue's device.
/// Free it with DPCTLDevice_Delete().
DPCTL_API __dpctl_give DPCTLSyclDeviceRef DPCTLQueue_GetDevice(DPCTLSyclQueueRef QRef);

/// Returns whether `DPCTL_IN_ORDER` was asked for. Every queue runs its work in order.
DPCTL_API bool DPCTLQueue_IsInOrder(DPCTLSyclQueueRef QRef);

/// Returns whether `DPCTL_ENABLE_PROFILING` was asked for, so that its events have times.
DPCTL_API bool DPCTLQueue_HasEnableProfiling(DPCTLSyclQueueRef QRef);

/// Blocks until all work submitted so far has ended. If some failed, hetra_last_error() says why.
DPCTL_API void DPCTLQueue_Wait(DPCTLSyclQueueRef QRef);

/// Returns an event that completes after all work submitted so far.
DPCTL_API __dpctl_give DPCTLSyclEventRef DPCTLQueue_SubmitBarrier(DPCTLSyclQueueRef QRef);

/// Makes later work wait for `DepEvents`. The returned event completes after them and all work
/// submitted so far.
DPCTL_API __dpctl_give DPCTLSyclEventRef DPCTLQueue_SubmitBarrierForEvents(
    DPCTLSyclQueueRef QRef, const DPCTLSyclEventRef* DepEvents, size_t NDepEvents);

/// A kernel argument of type `DPCTL_LOCAL_ACCESSOR`: local memory for an array.
typedef struct MDLocalAccessorTy {
  size_t ndim;                       ///< The number of dimensions, one to three.
  DPCTLKernelArgType dpctl_type_id;  ///< The type of an element, such as `DPCTL_FLOAT32_T`.
  size_t dim0;                       ///< The first extent.
  size_t dim1;                       ///< The second, if there is one.
  size_t dim2;                       ///< The third, if there is one.
} MDLocalAccessor;

/// Starts a kernel with a work-item for each point of `Range`, which has `NRange` sizes: one to
/// three, the fastest dimension last. The work-groups are chosen for you.
///
/// `ArgTypes` says what each of the `NArgs` entries of `Args` is. An entry points to a number or an
/// #MDLocalAccessor, or is itself a USM pointer, a #DPCTLSyclWorkGroupMemoryRef or a
/// #DPCTLSyclRawKernelArgRef. The call is refused if they do not suit the kernel's parameters.
DPCTL_API __dpctl_give DPCTLSyclEventRef
DPCTLQueue_SubmitRange(DPCTLSyclKernelRef KRef, DPCTLSyclQueueRef QRef, void** Args,
                       const DPCTLKernelArgType* ArgTypes, size_t NArgs, const size_t* Range,
                       size_t NRange, const DPCTLSyclEventRef* DepEvents, size_t NDepEvents);

/// Like DPCTLQueue_SubmitRange(), over `gRange` in work-groups of `lRange`, which must divide it.
/// Each has `NDims` sizes.
DPCTL_API __dpctl_give DPCTLSyclEventRef DPCTLQueue_SubmitNDRange(
    DPCTLSyclKernelRef KRef, DPCTLSyclQueueRef QRef, void** Args,
    const DPCTLKernelArgType* ArgTypes, size_t NArgs, const size_t* gRange, const size_t* lRange,
    size_t NDims, const DPCTLSyclEventRef* DepEvents, size_t NDepEvents);

/// Starts copying `Count` bytes. Either side may be USM or ordinary memory, which must stay valid
/// until the event completes. A count beyond the end of a USM allocation is refused.
DPCTL_API __dpctl_give DPCTLSyclEventRef DPCTLQueue_Memcpy(DPCTLSyclQueueRef QRef, void* Dest,
                                                           const void* Src, size_t Count);

/// Like DPCTLQueue_Memcpy(), after `DepEvents`.
DPCTL_API __dpctl_give DPCTLSyclEventRef
DPCTLQueue_MemcpyWithEvents(DPCTLSyclQueueRef QRef, void* Dest, const void* Src, size_t Count,
                            const DPCTLSyclEventRef* DepEvents, size_t NDepEvents);

/// The same as DPCTLQueue_Memcpy(): `Count` is in bytes.
DPCTL_API __dpctl_give DPCTLSyclEventRef DPCTLQueue_CopyData(DPCTLSyclQueueRef QRef, void* Dest,
                                                             const void* Src, size_t Count);

/// The same as DPCTLQueue_MemcpyWithEvents().
DPCTL_API __dpctl_give DPCTLSyclEventRef
DPCTLQueue_CopyDataWithEvents(DPCTLSyclQueueRef QRef, void* Dest, const void* Src, size_t Count,
                              const DPCTLSyclEventRef* DepEvents, size_t NDepEvents);

/// Starts setting `Count` bytes to `Value`. They must lie within one USM allocation of the queue's
/// context.
DPCTL_API __dpctl_give DPCTLSyclEventRef DPCTLQueue_Memset(DPCTLSyclQueueRef QRef, void* USMRef,
                                                           uint8_t Value, size_t Count);

/// Like DPCTLQueue_Memset(), after `DepEvents`.
DPCTL_API __dpctl_give DPCTLSyclEventRef
DPCTLQueue_MemsetWithEvents(DPCTLSyclQueueRef QRef, void* USMRef, uint8_t Value, size_t Count,
                            const DPCTLSyclEventRef* DepEvents, size_t NDepEvents);

/// The same as DPCTLQueue_Memset().
DPCTL_API __dpctl_give DPCTLSyclEventRef DPCTLQueue_Fill8(DPCTLSyclQueueRef QRef, void* USMRef,
                                                          uint8_t Value, size_t Count);

/// Like DPCTLQueue_Memset(), for `Count` elements of 2 bytes, at an address aligned to that.
DPCTL_API __dpctl_give DPCTLSyclEventRef DPCTLQueue_Fill16(DPCTLSyclQueueRef QRef, void* USMRef,
                                                           uint16_t Value, size_t Count);

/// Like DPCTLQueue_Memset(), for `Count` elements of 4 bytes, at an address aligned to that.
DPCTL_API __dpctl_give DPCTLSyclEventRef DPCTLQueue_Fill32(DPCTLSyclQueueRef QRef, void* USMRef,
                                                           uint32_t Value, size_t Count);

/// Like DPCTLQueue_Memset(), for `Count` elements of 8 bytes, at an address aligned to that.
DPCTL_API __dpctl_give DPCTLSyclEventRef DPCTLQueue_Fill64(DPCTLSyclQueueRef QRef, void* USMRef,
                                                           uint64_t Value, size_t Count);

/// Like DPCTLQueue_Memset(), for `Count` elements of 16 bytes, at an address aligned to that.
/// `Value` points to the two words of one element.
DPCTL_API __dpctl_give DPCTLSyclEventRef DPCTLQueue_Fill128(DPCTLSyclQueueRef QRef, void* USMRef,
                                                            const uint64_t* Value, size_t Count);

/// Hints that the device will soon use `Count` bytes of shared memory. Only Level Zero and Intel's
/// OpenCL drivers act on it.
DPCTL_API __dpctl_give DPCTLSyclEventRef DPCTLQueue_Prefetch(DPCTLSyclQueueRef QRef,
                                                             const void* Ptr, size_t Count);

/// Takes a device's own kind of hint about `Count` bytes of USM memory. No back end acts on
/// `Advice`, so this only checks the memory and submits a barrier.
DPCTL_API __dpctl_give DPCTLSyclEventRef DPCTLQueue_MemAdvise(DPCTLSyclQueueRef QRef,
                                                              const void* Ptr, size_t Count,
                                                              int Advice);

DPCTL_C_EXTERN_C_END
