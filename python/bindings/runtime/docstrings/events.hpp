#pragma once

// The docstrings of SyclEvent.

namespace hetra::python::event_docs {

inline constexpr const char* kClass = R"doc(
A point in a queue's work, which the host or another queue can wait for.

The commands of a `SyclQueue` return events.

Parameters
----------
arg
    An event, for an equal one; or None for one that is already complete.

Examples
--------
>>> import hetra
>>> queue = hetra.SyclQueue(property="enable_profiling")
>>> event = queue.memset_async(hetra.memory.MemoryUSMDevice(1024, queue=queue), 0)
>>> event.profiling_info_end >= event.profiling_info_start
True
)doc";

inline constexpr const char* kWait = R"doc(
Block until the event has completed. Other threads run meanwhile.

Examples
--------
>>> import hetra
>>> event = hetra.SyclQueue().submit_barrier()
>>> event.wait()
>>> event.execution_status.name
'complete'
)doc";

inline constexpr const char* kWaitFor = R"doc(
Block until one event, or each of several, has completed.

Parameters
----------
event
    An event, or an iterable of events of any queues.

Examples
--------
>>> import hetra
>>> events = [hetra.SyclQueue().submit_barrier() for _ in range(2)]
>>> hetra.SyclEvent.wait_for(events)
>>> [event.execution_status.name for event in events]
['complete', 'complete']
)doc";

inline constexpr const char* kGetWaitList = R"doc(
Return the events that this one's command was told to wait for.

Examples
--------
>>> import hetra
>>> first = hetra.SyclQueue().submit_barrier()
>>> second = hetra.SyclQueue().submit_barrier([first])
>>> second.get_wait_list() == [first]
True
)doc";

}  // namespace hetra::python::event_docs
