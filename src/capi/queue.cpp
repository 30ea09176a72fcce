// Queues and events.

#include "boundary.hpp"

namespace {

QueueProperties properties_of(int bits, error_handler_callback* handler) {
  return {(bits & DPCTL_IN_ORDER) != 0, (bits & DPCTL_ENABLE_PROFILING) != 0, handler};
}

/// As in dpctl, bits that mean nothing are reported, and the queue is made all the same.
DPCTLSyclQueueRef reporting_unknown(const char* function, int bits, DPCTLSyclQueueRef made) {
  if (made != nullptr && (bits & ~(DPCTL_IN_ORDER | DPCTL_ENABLE_PROFILING)) != 0) {
    note_failure(function,
                 "unknown properties were ignored; pass DPCTL_DEFAULT_PROPERTY, or a "
                 "mask of DPCTL_IN_ORDER and DPCTL_ENABLE_PROFILING");
  }
  return made;
}

}  // namespace

DPCTLSyclQueueRef DPCTLQueue_Create(DPCTLSyclContextRef CRef, DPCTLSyclDeviceRef DRef,
                                    error_handler_callback* handler, int properties) {
  return reporting_unknown(
      __func__, properties,
      GUARDED(Queue(OBJECT(CRef), OBJECT(DRef), properties_of(properties, handler))));
}
DPCTLSyclQueueRef DPCTLQueue_CreateForDevice(DPCTLSyclDeviceRef DRef,
                                             error_handler_callback* handler, int properties) {
  return reporting_unknown(__func__, properties,
                           GUARDED(Queue(OBJECT(DRef), properties_of(properties, handler))));
}

DPCTLSyclBackendType DPCTLQueue_GetBackend(DPCTLSyclQueueRef QRef) {
  return GUARDED(OBJECT(QRef).context().backend());
}
DPCTLSyclContextRef DPCTLQueue_GetContext(DPCTLSyclQueueRef QRef) {
  return GUARDED(OBJECT(QRef).context());
}
DPCTLSyclDeviceRef DPCTLQueue_GetDevice(DPCTLSyclQueueRef QRef) {
  return GUARDED(OBJECT(QRef).device());
}
bool DPCTLQueue_IsInOrder(DPCTLSyclQueueRef QRef) {
  return GUARDED(OBJECT(QRef).properties().in_order);
}
bool DPCTLQueue_HasEnableProfiling(DPCTLSyclQueueRef QRef) {
  return GUARDED(OBJECT(QRef).properties().enable_profiling);
}

void DPCTLQueue_Wait(DPCTLSyclQueueRef QRef) { GUARDED(OBJECT(QRef).wait()); }
DPCTLSyclEventRef DPCTLQueue_SubmitBarrier(DPCTLSyclQueueRef QRef) {
  return GUARDED(OBJECT(QRef).submit_barrier());
}
DPCTLSyclEventRef DPCTLQueue_SubmitBarrierForEvents(DPCTLSyclQueueRef QRef,
                                                    const DPCTLSyclEventRef* DepEvents,
                                                    size_t NDepEvents) {
  return GUARDED(OBJECT(QRef).submit_barrier(objects_of(DepEvents, NDepEvents, "DepEvents")));
}

DPCTLSyclEventRef DPCTLEvent_Create() { return GUARDED(Event()); }
void DPCTLEvent_Wait(DPCTLSyclEventRef ERef) { GUARDED(OBJECT(ERef).wait()); }
void DPCTLEvent_WaitAndThrow(DPCTLSyclEventRef ERef) { GUARDED(OBJECT(ERef).wait()); }
DPCTLSyclBackendType DPCTLEvent_GetBackend(DPCTLSyclEventRef ERef) {
  return GUARDED(OBJECT(ERef).backend());
}
DPCTLSyclEventStatusType DPCTLEvent_GetCommandExecutionStatus(DPCTLSyclEventRef ERef) {
  return GUARDED(OBJECT(ERef).status());
}
DPCTLEventVectorRef DPCTLEvent_GetWaitList(DPCTLSyclEventRef ERef) {
  return GUARDED(OBJECT(ERef).wait_list());
}
uint64_t DPCTLEvent_GetProfilingInfoSubmit(DPCTLSyclEventRef ERef) {
  return GUARDED(OBJECT(ERef).times().submit);
}
uint64_t DPCTLEvent_GetProfilingInfoStart(DPCTLSyclEventRef ERef) {
  return GUARDED(OBJECT(ERef).times().start);
}
uint64_t DPCTLEvent_GetProfilingInfoEnd(DPCTLSyclEventRef ERef) {
  return GUARDED(OBJECT(ERef).times().end);
}
