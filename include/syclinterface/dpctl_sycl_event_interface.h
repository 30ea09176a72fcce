#pragma once

#include "dpctl_sycl_enum_types.h"
#include "dpctl_vector.h"

DPCTL_C_EXTERN_C_BEGIN

DPCTL_DECLARE_VECTOR(Event)

/// An event that is already complete.
DPCTL_API __dpctl_give DPCTLSyclEventRef DPCTLEvent_Create(void);
DPCTL_API __dpctl_give DPCTLSyclEventRef DPCTLEvent_Copy(DPCTLSyclEventRef ERef);
DPCTL_API void DPCTLEvent_Delete(__dpctl_take DPCTLSyclEventRef ERef);

// The two are the same: `hetra_last_error` tells whether the work failed.
DPCTL_API void DPCTLEvent_Wait(DPCTLSyclEventRef ERef);
DPCTL_API void DPCTLEvent_WaitAndThrow(DPCTLSyclEventRef ERef);

DPCTL_API DPCTLSyclBackendType DPCTLEvent_GetBackend(DPCTLSyclEventRef ERef);
DPCTL_API DPCTLSyclEventStatusType DPCTLEvent_GetCommandExecutionStatus(DPCTLSyclEventRef ERef);
/// The events that the command was told to wait for.
DPCTL_API __dpctl_give DPCTLEventVectorRef DPCTLEvent_GetWaitList(DPCTLSyclEventRef ERef);

// In nanoseconds. They wait for the event, whose queue must have `DPCTL_ENABLE_PROFILING`.
DPCTL_API uint64_t DPCTLEvent_GetProfilingInfoSubmit(DPCTLSyclEventRef ERef);
DPCTL_API uint64_t DPCTLEvent_GetProfilingInfoStart(DPCTLSyclEventRef ERef);
DPCTL_API uint64_t DPCTLEvent_GetProfilingInfoEnd(DPCTLSyclEventRef ERef);

DPCTL_C_EXTERN_C_END
