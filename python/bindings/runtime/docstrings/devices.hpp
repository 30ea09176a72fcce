#pragma once

// The docstrings of SyclDevice.

namespace hetra::python::device_docs {

inline constexpr const char* kClass = R"doc(
A device that can run work: the host's CPU, a GPU, or a part of one.

Its properties say what it can do. Two objects for the same device are equal.

Parameters
----------
arg
    A filter string, a device, or None for the default device. A filter has up to three parts
    joined by colons: a back end, a type and an index, as in "gpu" or "opencl:cpu:0". Commas
    separate alternatives, as in "cuda,host". The best device that matches is chosen.

Raises
------
SyclDeviceCreationError
    If the filter is malformed, or no device matches it.

Examples
--------
>>> import hetra
>>> device = hetra.SyclDevice("host")
>>> device.filter_string, device.is_cpu, device.has_aspect_fp64
('host:cpu:0', True, True)
>>> device == hetra.SyclDevice("cpu")
True
)doc";

inline constexpr const char* kPreferredVectorWidth = R"doc(
Return the best length for a vector of this type in a kernel, or 0 if kernels lack the type.

Parameters
----------
dtype
    The type of an element, such as "f4".

Examples
--------
>>> import hetra
>>> device = hetra.SyclDevice()
>>> device.preferred_vector_width("f4") == device.preferred_vector_width_float
True
)doc";

inline constexpr const char* kCanCompile = R"doc(
Return whether `hetra.program` can build code of this language for the device.

Parameters
----------
language
    "opencl" (or "ocl"), "spirv" (or "spv"), "cuda", "ptx" or "sycl". No device builds SYCL.

Raises
------
ValueError
    If the language is none of those.

Examples
--------
>>> import hetra
>>> hetra.SyclDevice("host").can_compile("cuda")
False
)doc";

inline constexpr const char* kGetFilterString = R"doc(
Return a filter string that selects this device again.

Its index counts the devices that match the parts which are included.

Parameters
----------
include_backend
    Whether it names the back end.
include_device_type
    Whether it names the type of device.

Raises
------
ValueError
    For a sub-device, which no filter string selects.

Examples
--------
>>> import hetra
>>> device = hetra.SyclDevice("host")
>>> device.get_filter_string(), device.get_filter_string(include_backend=False)
('host:cpu:0', 'cpu:0')
)doc";

inline constexpr const char* kGetDeviceId = R"doc(
Return where `get_devices` lists this device, or for a sub-device the one that it is a part of.

Examples
--------
>>> import hetra
>>> device = hetra.SyclDevice()
>>> hetra.get_devices()[device.get_device_id()] == device
True
)doc";

inline constexpr const char* kPrintInfo = R"doc(
Print the device's name, driver version, vendor and filter string.

Examples
--------
>>> import hetra
>>> hetra.SyclDevice("host").print_device_info()
    Name            ...
    Driver version  ...
    Vendor          ...
    Filter string   host:cpu:0
)doc";

inline constexpr const char* kCreateSubDevices = R"doc(
Split the device, and return the parts.

The same partition always gives the same sub-devices. One has no filter string, so to put arrays
on it, make a `SyclQueue` of it.

Parameters
----------
partition
    A number gives as many parts of that many compute units as fit. A list gives one part for each
    of its numbers. A name from `partition_affinity_domains`, such as "numa" or "L3_cache", gives a
    part for each such domain.

Raises
------
SyclSubDeviceCreationError
    If the device cannot be split in this way, or has too few compute units.

Examples
--------
This needs two CPU cores.

>>> import hetra
>>> parts = hetra.SyclDevice("host").create_sub_devices(partition=[1, 1])
>>> [part.max_compute_units for part in parts]
[1, 1]
)doc";

inline constexpr const char* kGetRoot = R"doc(
Return the whole device that this one is a part of, or itself if it is no sub-device.

Examples
--------
This needs two CPU cores.

>>> import hetra
>>> host = hetra.SyclDevice("host")
>>> part = host.create_sub_devices(partition=1)[0]
>>> part.get_unpartitioned_parent_device() == host
True
)doc";

inline constexpr const char* kComponentDevices = R"doc(
Return an empty list, since no device is composed of others.

Examples
--------
>>> import hetra
>>> hetra.SyclDevice().component_devices()
[]
)doc";

inline constexpr const char* kCanAccessPeer = R"doc(
Return whether kernels on this device could use another's device memory.

Only CUDA's GPUs can be peers, and no device is its own.

Parameters
----------
peer
    The device that has the memory.
value
    "access_supported" asks about reading and writing, and "atomics_supported" about atomic
    operations.

Examples
--------
>>> import hetra
>>> hetra.SyclDevice("host").can_access_peer(hetra.SyclDevice())
False
)doc";

inline constexpr const char* kEnablePeerAccess = R"doc(
Let your own kernels on this device take another's device memory as arguments.

Parameters
----------
peer
    The device that has the memory.

Raises
------
ValueError
    Unless `can_access_peer` is true.

Examples
--------
>>> import hetra
>>> device = hetra.SyclDevice()
>>> for peer in filter(device.can_access_peer, hetra.get_devices()):
...     device.enable_peer_access(peer)
)doc";

inline constexpr const char* kDisablePeerAccess = R"doc(
Undo `enable_peer_access`.

Parameters
----------
peer
    The device that has the memory.

Raises
------
ValueError
    Unless `can_access_peer` is true.

Examples
--------
>>> import hetra
>>> device = hetra.SyclDevice()
>>> for peer in filter(device.can_access_peer, hetra.get_devices()):
...     device.enable_peer_access(peer)
...     device.disable_peer_access(peer)
)doc";

}  // namespace hetra::python::device_docs
