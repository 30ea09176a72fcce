#pragma once

// The docstrings of usm_ndarray that are longer than a line.

namespace hetra::python::array_docs {

inline constexpr const char* kClass =
    R"(An n-dimensional array: a strided view of unified shared memory, tied to a queue.

Most arrays come from `asarray` and the other creation functions. Work on an array runs on its
`sycl_queue`, possibly later than the call. Reading a value waits for it.

The operators are the element-wise functions and `matmul`. Their other operand is a usm_ndarray on
the same queue, or a Python number. Indexing follows NumPy's rules: integers and slices give a view,
while lists, index arrays and masks give a copy, and may wait for the queue.

The constructor makes uninitialised memory, or a view of memory that exists.

Parameters
----------
shape
    The length of each axis.
dtype
    The type of the elements. By default it is that of an array in `buffer`, and otherwise the
    device's widest real type.
strides
    The step along each axis, in elements. By default the array is contiguous in `order`.
buffer
    The kind of memory to allocate: "device", "shared" or "host". Or an object of `hetra.memory` to
    view, or a usm_ndarray, whose whole allocation is viewed.
offset
    For a view, how many elements into the memory the first element lies.
order
    The layout if there are no `strides`: "C" by rows, or "F" by columns.
buffer_ctor_kwargs
    A dict whose "queue" is the queue for new memory. By default that is the default device's.

Raises
------
ValueError
    If `buffer` is none of these, or the view reaches outside it.

Examples
--------
Unlike in NumPy, an element is a view, so it shows later changes. `item` gives a number:

>>> import hetra.tensor as ht
>>> x = ht.arange(4)
>>> element, number = x[0], x[0].item()
>>> x += 10
>>> element, number
(usm_ndarray(10), 0)

Every second element, as a view made by hand:

>>> ht.usm_ndarray((2,), strides=(2,), buffer=x, offset=1)
usm_ndarray([11, 13])
)";

inline constexpr const char* kShape = R"(The length of each axis.

Setting it reshapes this view in place, or raises AttributeError if that needs a copy.
)";

inline constexpr const char* kStrides =
    R"(The step along each axis, in elements, where NumPy's is in bytes.

Examples
--------
>>> import hetra.tensor as ht
>>> ht.zeros((2, 3), dtype="float32").strides
(3, 1)
)";

inline constexpr const char* kFlags = R"(Whether the array is contiguous and writable.

Examples
--------
>>> import hetra.tensor as ht
>>> x = ht.zeros((2, 3))
>>> x.flags.c_contiguous, x.T.flags["F"]
(True, True)
>>> x.flags.writable = False
>>> x[0].flags.writable
False
)";

inline constexpr const char* kTransposed = R"(The transposed view of a matrix.

Unlike NumPy's, it raises ValueError unless there are two axes. See `mT` and `transpose`.
)";

inline constexpr const char* kToDevice = R"(Return the array on another queue.

Parameters
----------
device
    A filter string, a `SyclDevice`, a `SyclQueue`, or another array's `device`.
stream
    A queue whose later work is to wait until the result is ready.

Returns
-------
usm_ndarray
    A view of the same memory if the two queues share a context, and otherwise a copy in the same
    kind of memory.

Raises
------
hetra.SyclDeviceCreationError
    If no device matches `device`.

Examples
--------
>>> import hetra
>>> import hetra.tensor as ht
>>> x = ht.arange(3, device="host")
>>> y = ht.arange(3, sycl_queue=hetra.SyclQueue("host"))
>>> print(x + y.to_device(x.device))
[0 2 4]
)";

inline constexpr const char* kSum = R"(Return the sum of the elements.

Parameters
----------
axis, dtype, out, keepdims
    As in `hetra.tensor.sum`, which also says what is returned and raised.

Examples
--------
>>> import hetra.tensor as ht
>>> print(ht.asarray([[1, 2], [3, 4]]).sum(0))
[4 6]
)";

inline constexpr const char* kMean = R"(Return the arithmetic mean, as `hetra.tensor.mean` does.

Parameters
----------
axis, out, keepdims
    As in `hetra.tensor.sum`.
dtype
    A type to which the elements are converted first.

Examples
--------
>>> import hetra.tensor as ht
>>> print(ht.asarray([[1, 2], [3, 4]]).mean(1))
[1.5 3.5]
)";

inline constexpr const char* kMin = R"(Return the least element, or NaN if there is a NaN.

Parameters
----------
axis, out, keepdims
    As in `hetra.tensor.min`, which also says what is returned and raised.

Examples
--------
>>> import hetra.tensor as ht
>>> print(ht.asarray([[1, 9], [3, 4]]).min(0))
[1 4]
)";

inline constexpr const char* kMax = R"(Return the greatest element, or NaN if there is a NaN.

Parameters
----------
axis, out, keepdims
    As in `hetra.tensor.max`, which also says what is returned and raised.

Examples
--------
>>> import hetra.tensor as ht
>>> print(ht.asarray([[1, 9], [3, 4]]).max(0))
[3 9]
)";

inline constexpr const char* kTranspose = R"(Return a view with the axes in another order.

Parameters
----------
*axes
    Each axis, in the new order, as a tuple or as separate arguments. With none, all are reversed.

Raises
------
ValueError
    If `axes` does not name each axis once.

Examples
--------
>>> import hetra.tensor as ht
>>> x = ht.zeros((2, 3, 4))
>>> x.transpose().shape, x.transpose(0, 2, 1).shape
((4, 3, 2), (2, 4, 3))
)";

inline constexpr const char* kReshape = R"(Return the same elements in a new shape.

Parameters
----------
*shape
    The new shape, as a tuple or as separate arguments. One length may be -1.
order, copy
    As in `hetra.tensor.reshape`, which also says what is returned and raised.

Examples
--------
>>> import hetra.tensor as ht
>>> print(ht.arange(6).reshape(2, -1))
[[0 1 2]
 [3 4 5]]
)";

inline constexpr const char* kAstype = R"(Return the array converted to another type.

Parameters
----------
dtype
    The new type. None is the device's widest real type.
order, casting, copy
    As in `hetra.tensor.astype`, which also says what is returned and raised.

Examples
--------
>>> import hetra.tensor as ht
>>> ht.asarray([1.9, -1.9]).astype("int32")
usm_ndarray([ 1, -1], dtype=int32)
)";

inline constexpr const char* kCopy = R"(Return a copy on the same queue, in the same kind of memory.

Parameters
----------
order
    The layout in memory, as in `hetra.tensor.copy`. Here the default is "C", as in NumPy's method.

Examples
--------
>>> import hetra.tensor as ht
>>> x = ht.zeros((2, 3), order="F")
>>> x.copy().strides, x.copy("K").strides
((3, 1), (1, 2))
)";

inline constexpr const char* kView = R"(Return a view of the same bytes as another type.

Parameters
----------
dtype
    The type, by default the array's own. If its size differs, the last axis changes its length.

Raises
------
ValueError
    If the size differs, and the last axis is not contiguous or does not hold whole elements.

Examples
--------
>>> import hetra.tensor as ht
>>> ht.asarray([1 + 2j], dtype="complex64").view("float32")
usm_ndarray([1., 2.], dtype=float32)
)";

inline constexpr const char* kItem =
    R"(Return the only element as a Python number, once the queue has computed it.

Raises
------
ValueError
    If the array has not exactly one element.

Examples
--------
>>> import hetra.tensor as ht
>>> total = ht.sum(ht.arange(4))
>>> total, total.item()
(usm_ndarray(6), 6)
)";

inline constexpr const char* kToList =
    R"(Return the elements as nested lists of Python numbers, once the queue has computed them.

An array with no axes gives a number.

Examples
--------
>>> import hetra.tensor as ht
>>> ht.arange(4).reshape(2, 2).tolist()
[[0, 1], [2, 3]]
)";

inline constexpr const char* kLend =
    R"(Return a capsule that lends the array to another library's `from_dlpack`.

Parameters
----------
stream
    On a GPU, the stream or queue that is to wait for the array. With None this call waits, and with
    -1 nothing does.
max_version
    The newest version of DLPack that the borrower reads. A read-only array needs (1, 0).
dl_device
    DLPack's kind and number of the device to copy the array to.
copy
    True always copies, False never does, and None copies where it must.

Raises
------
BufferError
    If other libraries cannot use the memory, or cannot be told that it is read-only.

Examples
--------
>>> import numpy as np
>>> import hetra.tensor as ht
>>> np.from_dlpack(ht.arange(3, device="host"))
array([0, 1, 2])
)";

}  // namespace hetra::python::array_docs
