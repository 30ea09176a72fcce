#pragma once

/// \file
/// Events: waiting for one command, and timing it.
///
/// Each command of a queue returns an event. Free it even if you do not wait for it; that does not
/// cancel the command.

#include "dpctl_sycl_enum_types.h"
#include "dpctl_vector.h"

DPCTL_C_EXTERN_C_BEGIN

DPCTL_DECLARE_VECTOR(Event)

/// Returns an event that is already complete.
/// Free it with DPCTLEvent_Delete().
DPCTL_API __dpctl_give DPCTLSyclEventRef DPCTLEvent_Create(void);

/// Returns another handle to the same event.
/// Free it with DPCTLEvent_Delete().
DPCTL_API __dpctl_give DPCTLSyclEventRef DPCTLEvent_Copy(DPCTLSyclEventRef ERef);

/// Frees the handle. Null is allowed.
DPCTL_API void DPCTLEvent_Delete(__dpctl_take DPCTLSyclEventRef ERef);

/// Blocks until the event has completed. If its work failed, hetra_last_error() says why.
DPCTL_API void DPCTLEvent_Wait(DPCTLSyclEventRef ERef);

/// The same as DPCTLEvent_Wait(). Nothing is thrown.
DPCTL_API void DPCTLEvent_WaitAndThrow(DPCTLSyclEventRef ERef);

/// Returns the back end of the event's queue.
DPCTL_API DPCTLSyclBackendType DPCTLEvent_GetBackend(DPCTLSyclEventRef ERef);

/// Returns how far the event's work has come, without waiting.
DPCTL_API DPCTLSyclEventStatusType DPCTLEvent_GetCommandExecutionStatus(DPCTLSyclEventRef ERef);

/// Returns the events that the command was told to wait for.
/// Free it with DPCTLEventVector_Delete().
DPCTL_API __dpctl_give DPCTLEventVectorRef DPCTLEvent_GetWaitList(DPCTLSyclEventRef ERef);

/// Waits for the event, and returns when its command was submitted, in nanoseconds. Returns 0
/// unless the queue has `DPCTL_ENABLE_PROFILING`.
DPCTL_API uint64_t DPCTLEvent_GetProfilingInfoSubmit(DPCTLSyclEventRef ERef);

/// Like DPCTLEvent_GetProfilingInfoSubmit(), for when the command started.
DPCTL_API uint64_t DPCTLEvent_GetProfilingInfoStart(DPCTLSyclEventRef ERef);

/// Like DPCTLEvent_GetProfilingInfoSubmit(), for when the command ended.
DPCTL_API uint64_t DPCTLEvent_GetProfilingInfoEnd(DPCTLSyclEventRef ERef);

DPCTL_C_EXTERN_C_END
