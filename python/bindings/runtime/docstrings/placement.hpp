#pragma once

// The docstrings of tensor.Device.

namespace hetra::python::array_device_docs {

inline constexpr const char* kClass = R"doc(
Where an array's work runs: the Array API's device, which stands for a queue.

An array's `device` is one, and every `device=` argument takes one. `create_device` makes one.

Examples
--------
>>> import hetra.tensor as ht
>>> x = ht.ones(3, device="cpu")
>>> x.device
Device(host:cpu:0)
>>> ht.zeros(3, device=x.device).sycl_queue == x.sycl_queue
True
)doc";

inline constexpr const char* kCreate = R"doc(
Return the `Device` that a `device=` argument stands for.

Parameters
----------
device
    A `Device` or a queue. Or a `SyclDevice` or a filter string, for its cached queue. None means
    the default device.

Raises
------
SyclDeviceCreationError
    If no device matches the filter.
ValueError
    For a sub-device. Pass a queue of it instead.

Examples
--------
>>> import hetra.tensor as ht
>>> ht.Device.create_device("cpu")
Device(host:cpu:0)
)doc";

inline constexpr const char* kWait = R"doc(
Block until all work on the device's queue has ended, pending array operations included.

Examples
--------
>>> import hetra.tensor as ht
>>> y = ht.exp(ht.ones(100_000, dtype="f4"))  # may not have run yet
>>> y.device.wait()  # now it has
)doc";

}  // namespace hetra::python::array_device_docs
