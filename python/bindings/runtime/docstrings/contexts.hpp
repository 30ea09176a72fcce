#pragma once

// The docstrings of SyclContext.

namespace hetra::python::context_docs {

inline constexpr const char* kClass = R"doc(
Devices of one platform that share memory.

Most programs need none of their own, since a device's queues share its default context.

Parameters
----------
arg
    A list of devices makes a new context. A device or a filter string gives that device's default
    context, and None the default device's. A context gives an equal one.

Raises
------
SyclContextCreationError
    If no device matches, or the list is empty, repeats a device or mixes platforms.

Examples
--------
>>> import hetra
>>> device = hetra.SyclDevice()
>>> hetra.SyclContext(device) == hetra.SyclQueue(device).sycl_context
True
>>> hetra.SyclContext([device]) == hetra.SyclContext(device)
False
)doc";

inline constexpr const char* kGetDevices = R"doc(
Return the context's devices.

Examples
--------
>>> import hetra
>>> [device.filter_string for device in hetra.SyclContext("host").get_devices()]
['host:cpu:0']
)doc";

}  // namespace hetra::python::context_docs
