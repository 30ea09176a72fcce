#pragma once

// The docstrings of SyclPlatform, and the functions that list platforms.

namespace hetra::python::platform_docs {

inline constexpr const char* kClass = R"doc(
The devices of one driver that can share a context. Each CUDA GPU is a platform of its own.

Parameters
----------
arg
    A device or a filter string, for that device's platform; a platform; or None for that of the
    default device.

Raises
------
ValueError
    If the filter is malformed, or no device matches it.

Examples
--------
>>> import hetra
>>> hetra.SyclPlatform("host") == hetra.SyclDevice("host").sycl_platform
True
)doc";

inline constexpr const char* kGetDevices = R"doc(
Return the platform's devices.

Parameters
----------
device_type
    "all", or only those of a type such as "cpu" or "gpu".

Examples
--------
>>> import hetra
>>> platform = hetra.SyclPlatform("host")
>>> len(platform.get_devices()), len(platform.get_devices("gpu"))
(1, 0)
)doc";

inline constexpr const char* kGetCompositeDevices = R"doc(
Return an empty list, since no device is composed of others.

Examples
--------
>>> import hetra
>>> hetra.SyclPlatform().get_composite_devices()
[]
)doc";

inline constexpr const char* kPrintInfo = R"doc(
Print a description of the platform.

Parameters
----------
verbosity
    0 for its name and version, 1 for all its facts, and 2 for its devices too. Anything else
    warns, and counts as 0.

Examples
--------
>>> import hetra
>>> hetra.SyclPlatform("host").print_platform_info(verbosity=1)
    Name        ...
    Version     ...
    Vendor      ...
    Backend     host
    Num Devices 1
)doc";

inline constexpr const char* kGetPlatforms = R"doc(
Return the platforms, in the order of their devices. The host's is first.

Examples
--------
>>> import hetra
>>> hetra.get_platforms()[0].backend.name
'host'
)doc";

inline constexpr const char* kLsplatform = R"doc(
Print a description of each platform.

Parameters
----------
verbosity
    0 for its name and version, 1 for all its facts, and 2 for its devices too. Anything else
    warns, and counts as 0.

Examples
--------
>>> import hetra
>>> hetra.lsplatform(verbosity=2)
Platform  0 ::
    Name        ...
        Filter string       host:cpu:0...
)doc";

}  // namespace hetra::python::platform_docs
