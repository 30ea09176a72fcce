#pragma once

// The docstrings of SyclQueue, but for its commands.

namespace hetra::python::queue_docs {

inline constexpr const char* kClass = R"doc(
An ordered stream of work for one device.

Each call makes a new queue, and arrays on different queues do not mix. Arrays that name only a
device are on the queue that `get_device_cached_queue` gives.

Parameters
----------
*args
    Nothing, for the default device; a filter string or a device; or a context and one of its
    devices. A queue gives an equal one, and `property` is ignored. Given an object with
    `__cuda_stream__`, the queue puts its work on that stream.
property
    "enable_profiling", which gives the queue's events times; "in_order", which every queue is
    anyway; "default"; or a list of those.

Raises
------
SyclQueueCreationError
    If no device matches, or the device is not in the context.
ValueError
    If a property is unknown.

Examples
--------
>>> import hetra
>>> import hetra.tensor as ht
>>> queue = hetra.SyclQueue("cpu")
>>> (ht.arange(3, sycl_queue=queue) + 1).sycl_queue == queue
True
>>> queue == hetra.SyclQueue("cpu")
False
)doc";

inline constexpr const char* kWait = R"doc(
Block until all work submitted so far has ended, pending array operations included.

Examples
--------
>>> import hetra.tensor as ht
>>> y = ht.exp(ht.ones(100_000, dtype="f4"))  # may not have run yet
>>> y.sycl_queue.wait()  # now it has
)doc";

}  // namespace hetra::python::queue_docs
