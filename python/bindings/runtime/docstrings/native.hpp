#pragma once

// The docstrings of `native` and `from_native`, which exchange the drivers' own handles.

namespace hetra::python::native_docs {

inline constexpr const char* kDeviceNative = R"doc(
Return the device's `cl_device_id` or `CUdevice`, as an integer. The host's is 0.

Examples
--------
>>> import hetra
>>> hetra.SyclDevice("host").native()
0
)doc";

inline constexpr const char* kDeviceFromNative = R"doc(
Return the device that has a driver's handle.

Parameters
----------
backend
    "opencl" or "cuda"; or a `backend_type`.
handle
    A `cl_device_id` or a `CUdevice`, as an integer.

Raises
------
SyclDeviceCreationError
    If it is neither of a device that `get_devices` lists, nor of a sub-device that hetra made.

Examples
--------
>>> import hetra
>>> device = hetra.SyclDevice()
>>> hetra.SyclDevice.from_native(device.backend, device.native()) == device
True
)doc";

inline constexpr const char* kContextNative = R"doc(
Return the context's `cl_context` or `CUcontext`, as an integer. The host's is 0.

It is valid while the context lives.

Examples
--------
>>> import hetra
>>> hetra.SyclContext("host").native()
0
)doc";

inline constexpr const char* kContextFromNative = R"doc(
Return a context around another library's, or the default context if the handle is that one's.

Parameters
----------
backend
    "opencl" or "cuda"; or a `backend_type`.
handle
    A `cl_context`, which is retained, or a GPU's primary `CUcontext`, as an integer.
    hetra cannot check a handle, and a wrong one can crash the process.

Raises
------
SyclContextCreationError
    If it is of no device that `get_devices` lists.
ValueError
    If a `CUcontext` is not its GPU's primary one.

Examples
--------
This needs an OpenCL driver.

>>> import hetra
>>> context = hetra.SyclContext("opencl")
>>> hetra.SyclContext.from_native("opencl", context.native()) == context
True
)doc";

inline constexpr const char* kQueueNative = R"doc(
Return the queue's `cl_command_queue` or `CUstream`, as an integer. The host's is 0.

It is valid while the queue lives. Pending array operations are submitted first, so work that
another library puts on the handle follows them.

Examples
--------
>>> import hetra
>>> hetra.SyclQueue("host").native()
0
)doc";

inline constexpr const char* kQueueFromNative = R"doc(
Return a queue that puts its work on another library's.

Parameters
----------
context
    The context that the native queue is of.
handle
    An in-order `cl_command_queue`, which is retained, or a `CUstream`, which must outlive the
    result. hetra cannot check a handle, and a wrong one can crash the process.

Raises
------
ValueError
    If the handle is of another context.
SyclQueueCreationError
    For CUDA's per-thread default stream.
RuntimeError
    If the context is the host's, which has no native queues.

Examples
--------
This needs an OpenCL driver.

>>> import hetra
>>> queue = hetra.SyclQueue("opencl")
>>> hetra.SyclQueue.from_native(queue.sycl_context, queue.native()).native() == queue.native()
True
)doc";

inline constexpr const char* kEventNative = R"doc(
Return the event's `cl_event` or `CUevent`, as an integer. The host's is 0.

It is valid while the event lives.

Examples
--------
>>> import hetra
>>> hetra.SyclQueue("host").submit_barrier().native()
0
)doc";

inline constexpr const char* kEventFromNative = R"doc(
Return an event around another library's, for which a queue or the host can then wait.

Parameters
----------
context
    The context that the native event is of.
handle
    A `cl_event`, which is retained, or a `CUevent`, which must outlive the result.
    hetra cannot check a handle, and a wrong one can crash the process.

Raises
------
ValueError
    If an OpenCL handle is 0, or of another context.
RuntimeError
    If the context is the host's, which has no native events.

Examples
--------
This needs an OpenCL driver.

>>> import hetra
>>> queue = hetra.SyclQueue("opencl")
>>> theirs = queue.submit_barrier()
>>> hetra.SyclEvent.from_native(queue.sycl_context, theirs.native()).wait()
>>> theirs.execution_status.name
'complete'
)doc";

inline constexpr const char* kBundleNative = R"doc(
Return the bundle's `cl_program` or CUDA module, as an integer.

It is valid while the bundle lives.

Examples
--------
This needs an OpenCL driver.

>>> import hetra
>>> queue = hetra.SyclQueue("opencl")
>>> source = "kernel void clear(global int* x) { *x = 0; }"
>>> bundle = hetra.program.create_kernel_bundle_from_source(queue, source)
>>> bundle.native() != 0
True
)doc";

inline constexpr const char* kBundleFromNative = R"doc(
Return a bundle around an OpenCL program that another library has compiled or built.

Parameters
----------
context
    The context that the program is of. For the host's, the program is of the default context of the
    host's `kernel_device`.
handle
    A `cl_program`, as an integer. It is retained.
    hetra cannot check a handle, and a wrong one can crash the process.
devices
    The devices that the bundle is for: by default, all of the context's that the program has code
    for. PoCL does not tell which those are if they are only some; then name them.

Raises
------
ValueError
    If the handle is 0 or of another context, the program has code for none of the devices, or
    `devices` is needed.

Examples
--------
This needs an OpenCL driver.

>>> import hetra
>>> queue = hetra.SyclQueue("opencl")
>>> source = "kernel void clear(global int* x) { *x = 0; }"
>>> bundle = hetra.program.create_kernel_bundle_from_source(queue, source)
>>> hetra.program.SyclKernelBundle.from_native(queue.sycl_context, bundle.native()).kernel_names
['clear']
)doc";

}  // namespace hetra::python::native_docs
