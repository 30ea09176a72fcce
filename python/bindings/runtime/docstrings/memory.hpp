#pragma once

// The docstrings of the memory classes.

namespace hetra::python::memory_docs {

/// Between the summary and the example of each kind.
inline constexpr const char* kParameters = R"doc(
Parameters
----------
other
    A number of bytes to allocate, which are not initialised. Or other USM memory, or an object
    with `__sycl_usm_array_interface__`, for a view of the bytes that it spans.
alignment
    A power of two that a new allocation's address is a multiple of, or 0 for the default.
queue
    The queue for a new allocation. By default that is the default device's, or for a copy the
    original's. A view keeps the original's queue.
copy
    Whether to copy `other` rather than view it.

Raises
------
USMAllocationError
    If the device lacks this kind of memory or has too little left, or the alignment is wrong.
ValueError
    If the number of bytes is not positive, or a view of another kind of memory is asked for.
)doc";

inline constexpr const char* kDeviceExample = R"doc(
Examples
--------
>>> from hetra.memory import MemoryUSMDevice
>>> memory = MemoryUSMDevice(4)
>>> memory.copy_from_host(b"data")
>>> memory.tobytes()
b'data'
)doc";

inline constexpr const char* kSharedExample = R"doc(
Examples
--------
>>> import hetra
>>> import hetra.tensor as ht
>>> memory = hetra.memory.MemoryUSMShared(3, queue=hetra.SyclQueue("cpu"))
>>> memoryview(memory)[:] = bytes([1, 2, 3])
>>> ht.usm_ndarray(3, "u1", buffer=memory).tolist()
[1, 2, 3]
)doc";

inline constexpr const char* kHostExample = R"doc(
Examples
--------
>>> import hetra
>>> import hetra.tensor as ht
>>> x = ht.arange(3, dtype="u1", device="cpu")
>>> list(memoryview(hetra.memory.MemoryUSMHost(x, copy=True)))
[0, 1, 2]
)doc";

inline constexpr const char* kGetUsmType = R"doc(
Return the kind of memory: "device", "shared" or "host".

Parameters
----------
syclobj
    A queue, a context or a filter string. If its context is not the memory's, the answer is
    "unknown".

Examples
--------
>>> import hetra
>>> memory = hetra.memory.MemoryUSMDevice(8)
>>> memory.get_usm_type(), memory.get_usm_type(hetra.SyclContext([memory.sycl_device]))
('device', 'unknown')
)doc";

inline constexpr const char* kGetUsmTypeEnum = R"doc(
Return the kind of memory as a number: 1 for device, 2 for shared, 3 for host, 0 for unknown.

Parameters
----------
syclobj
    As for `get_usm_type`.

Examples
--------
>>> from hetra.memory import MemoryUSMDevice
>>> MemoryUSMDevice(8).get_usm_type_enum()
1
)doc";

inline constexpr const char* kCopyToHost = R"doc(
Copy all the bytes to the host, and return the object that has them.

Parameters
----------
obj
    A writable buffer, whose start gets them. By default it is a new NumPy array of uint8.

Raises
------
ValueError
    If `obj` is too small.

Examples
--------
>>> import hetra.tensor as ht
>>> ht.arange(3, dtype="u1").usm_data.copy_to_host()
array([0, 1, 2], dtype=uint8)
)doc";

inline constexpr const char* kCopyFromHost = R"doc(
Copy all of a buffer to the start of this memory, and wait for that.

Parameters
----------
obj
    A contiguous buffer, such as `bytes` or a NumPy array.

Raises
------
ValueError
    If `obj` is larger than this memory.

Examples
--------
>>> from hetra.memory import MemoryUSMDevice
>>> memory = MemoryUSMDevice(4)
>>> memory.copy_from_host(b"data")
>>> memory.copy_from_host(b"be")
>>> memory.tobytes()
b'beta'
)doc";

inline constexpr const char* kCopyFromDevice = R"doc(
Copy all of some USM memory, of any device, to the start of this memory, and wait for that.

Parameters
----------
sycl_usm_ary
    USM memory, or an object with `__sycl_usm_array_interface__`. The bytes that it spans are
    copied as they lie, whatever its strides.

Raises
------
ValueError
    If it is larger than this memory.

Examples
--------
>>> import hetra.tensor as ht
>>> from hetra.memory import MemoryUSMDevice
>>> memory = MemoryUSMDevice(3)
>>> memory.copy_from_device(ht.arange(3, dtype="u1"))
>>> list(memory.tobytes())
[0, 1, 2]
)doc";

inline constexpr const char* kMemset = R"doc(
Set every byte to one value, and wait for that.

Parameters
----------
val
    An integer, of which the lowest byte is used.

Examples
--------
>>> from hetra.memory import MemoryUSMDevice
>>> memory = MemoryUSMDevice(3)
>>> memory.memset(7)
>>> list(memory.tobytes())
[7, 7, 7]
)doc";

inline constexpr const char* kToBytes = R"doc(
Return a copy of the bytes, once the work on them has ended. `bytes(memory)` does the same.

Examples
--------
>>> import hetra.tensor as ht
>>> ht.full(3, ord("a"), dtype="u1").usm_data.tobytes()
b'aaa'
)doc";

inline constexpr const char* kIpcClass = R"doc(
Device memory that another process exported. `IPCMemoryHandle.open` gives it.

Examples
--------
This needs a CUDA GPU.

>>> import hetra
>>> from hetra.memory import IPCMemoryHandle, MemoryUSMDevice
>>> queue = hetra.SyclQueue("cuda")
>>> handle = IPCMemoryHandle(MemoryUSMDevice(64, queue=queue))
>>> mapped = IPCMemoryHandle.open(handle.to_bytes(), queue.sycl_device, 64)
>>> mapped.nbytes, mapped.is_closed
(64, False)
)doc";

inline constexpr const char* kAsUsmMemory = R"doc(
Return a view of the bytes that an object spans, in the class for their kind of memory.

Parameters
----------
obj
    USM memory, or an object with `__sycl_usm_array_interface__` that describes hetra's memory.

Raises
------
ValueError
    If `obj` has no such interface, or describes memory that hetra does not hold.

Examples
--------
>>> import hetra
>>> import hetra.tensor as ht
>>> x = ht.arange(10, dtype="u1")
>>> list(hetra.memory.as_usm_memory(x[2:7:2]).tobytes())  # the gaps too
[2, 3, 4, 5, 6]
)doc";

}  // namespace hetra::python::memory_docs
