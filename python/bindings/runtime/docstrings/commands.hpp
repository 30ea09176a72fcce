#pragma once

// The docstrings of the commands of SyclQueue.

namespace hetra::python::command_docs {

inline constexpr const char* kSubmit = R"doc(
Run a kernel, and wait for it to end.

Parameters
----------
kernel
    From a bundle that was built for the queue's device and context.
args
    One for each of the kernel's parameters. A pointer takes a contiguous array or USM memory, and
    a number a NumPy or ctypes scalar of its kind and size. Local memory takes a `LocalAccessor` or
    a `WorkGroupMemory`, and a struct a ctypes structure or a `RawKernelArg`.
gS
    The number of work-items along each of one to three dimensions, the fastest last.
lS
    The work-group's size along each, which must divide `gS`. By default it is chosen for you.
dEvents
    Events that must complete before the kernel starts.

Returns
-------
SyclEvent
    The kernel's event, which is complete.

Raises
------
SyclKernelSubmitError
    If the arguments or the work-group do not suit the kernel, or it is of another context.
SyclKernelInvalidRangeError
    If `gS` has no dimension, or more than three.

Examples
--------
This needs an OpenCL driver for CPUs.

>>> import numpy as np
>>> import hetra
>>> import hetra.tensor as ht
>>> x = ht.arange(4, dtype="i4", device="cpu")
>>> source = "kernel void scale(global int* x, int by) { x[get_global_id(0)] *= by; }"
>>> bundle = hetra.program.create_kernel_bundle_from_source(x.sycl_queue, source)
>>> event = x.sycl_queue.submit(bundle.get_sycl_kernel("scale"), [x, np.int32(10)], [4])
>>> x.tolist()
[0, 10, 20, 30]
)doc";

inline constexpr const char* kSubmitAsync = R"doc(
Start a kernel, and return its event without waiting.

The arguments may be dropped at once, and later work on their memory is ordered after the kernel.
On the host, the kernel has ended when this returns. The errors are those of `submit`.

Parameters
----------
kernel, args, gS, lS, dEvents
    As for `submit`.

Examples
--------
This needs an OpenCL driver for CPUs.

>>> import hetra
>>> import hetra.tensor as ht
>>> x = ht.empty((2, 3), dtype="i4", device="cpu")
>>> source = '''kernel void columns(global int* x) {
...   x[get_global_id(1) * 3 + get_global_id(0)] = get_global_id(0);
... }'''
>>> bundle = hetra.program.create_kernel_bundle_from_source(x.sycl_queue, source)
>>> event = x.sycl_queue.submit_async(bundle.get_sycl_kernel("columns"), [x], x.shape)
>>> x.tolist()
[[0, 1, 2], [0, 1, 2]]
)doc";

inline constexpr const char* kSubmitBarrier = R"doc(
Return an event that completes after all the queue's work so far.

Parameters
----------
dependent_events
    Events of any queues. The returned event, and the queue's later work, also wait for them.

Examples
--------
>>> import hetra
>>> producer, consumer = hetra.SyclQueue(), hetra.SyclQueue()
>>> produced = producer.submit_barrier()
>>> consumer.submit_barrier([produced]).wait()
>>> produced.execution_status.name
'complete'
)doc";

inline constexpr const char* kMemcpy = R"doc(
Copy bytes, and wait for the copy. The two sides may be on any devices, and may overlap.

Parameters
----------
dest, src
    USM memory, a contiguous array, or a buffer such as a `bytearray` or a NumPy array.
count
    The number of bytes, from the start of each.

Raises
------
ValueError
    If `count` is more than either side holds, or an array is not contiguous.

Examples
--------
>>> import hetra
>>> queue = hetra.SyclQueue()
>>> memory = hetra.memory.MemoryUSMDevice(4, queue=queue)
>>> queue.memcpy(memory, b"database", 4)
>>> memory.tobytes()
b'data'
)doc";

inline constexpr const char* kMemcpyAsync = R"doc(
Start copying bytes, and return the copy's event. Both sides are kept alive until it ends.

If they overlap, or one is of another context, the call itself waits.

Parameters
----------
dest, src, count
    As for `memcpy`, with its errors.
dEvents
    Events that must complete before the copy starts.

Examples
--------
>>> import hetra.tensor as ht
>>> x = ht.arange(3, dtype="u1")
>>> received = bytearray(3)
>>> x.sycl_queue.memcpy_async(received, x, 3).wait()
>>> list(received)
[0, 1, 2]
)doc";

inline constexpr const char* kCopy = R"doc(
Copy elements, and wait for the copy. Nothing is converted.

Parameters
----------
dest, src
    As for `memcpy`, with its errors.
count
    The number of elements.
dtype
    Their type, such as "f4", of which only the size matters.

Examples
--------
>>> import numpy as np
>>> import hetra.tensor as ht
>>> x = ht.zeros(3, dtype="f4")
>>> x.sycl_queue.copy(x, np.ones(3, "f4"), 2, dtype="f4")
>>> x.tolist()
[1.0, 1.0, 0.0]
)doc";

inline constexpr const char* kCopyAsync = R"doc(
Start copying elements, and return the copy's event. Both sides are kept alive until it ends.

Parameters
----------
dest, src, count, dtype
    As for `copy`.
dEvents
    Events that must complete before the copy starts.

Examples
--------
>>> import numpy as np
>>> import hetra.tensor as ht
>>> x = ht.arange(3, dtype="i4")
>>> received = np.empty(3, "i4")
>>> x.sycl_queue.copy_async(received, x, 3, dtype="i4").wait()
>>> received.tolist()
[0, 1, 2]
)doc";

inline constexpr const char* kMemset = R"doc(
Set bytes to one value, and wait for that.

Parameters
----------
mem
    USM memory or a contiguous array, of the queue's context.
val
    An integer, of which the lowest byte is used.
count
    The number of bytes, from the start. 0, or more than there are, means all.

Raises
------
ValueError
    If the memory is of another context, or the array is read-only or not contiguous.

Examples
--------
>>> import hetra.tensor as ht
>>> x = ht.zeros(4, dtype="u1")
>>> x.sycl_queue.memset(x, 255, count=2)
>>> x.tolist()
[255, 255, 0, 0]
)doc";

inline constexpr const char* kMemsetAsync = R"doc(
Start setting bytes to one value, and return the event of that.

Parameters
----------
mem, val, count
    As for `memset`, with its errors.
dEvents
    Events that must complete first.

Examples
--------
>>> import hetra
>>> queue = hetra.SyclQueue()
>>> memory = hetra.memory.MemoryUSMDevice(3, queue=queue)
>>> queue.memset_async(memory, ord("z")).wait()
>>> memory.tobytes()
b'zzz'
)doc";

inline constexpr const char* kPrefetch = R"doc(
Hint that the device will soon use some shared memory.

Only Level Zero and Intel's OpenCL drivers act on it.

Parameters
----------
mem
    USM memory or a contiguous array, of the queue's context.
count
    The number of bytes, from the start. 0, or more than there are, means all.

Examples
--------
>>> import hetra
>>> queue = hetra.SyclQueue("cpu")
>>> queue.prefetch(hetra.memory.MemoryUSMShared(4096, queue=queue))
)doc";

inline constexpr const char* kMemAdvise = R"doc(
Take a device's own kind of hint about memory. No back end acts on one.

Parameters
----------
mem, count
    As for `prefetch`.
advice
    The hint's number.

Examples
--------
>>> import hetra
>>> queue = hetra.SyclQueue("cpu")
>>> queue.mem_advise(hetra.memory.MemoryUSMShared(4096, queue=queue), 4096, 0)
)doc";

}  // namespace hetra::python::command_docs
