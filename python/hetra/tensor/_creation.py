"""Functions that make arrays."""

from typing import Any

import numpy as np

from hetra import _core
from hetra._core import SyclQueue, usm_ndarray
from hetra.tensor._docs import fill_doc
from hetra.tensor._foreign import view_of
from hetra.tensor._nested import assemble
from hetra.tensor._numpy import host_data
from hetra.tensor._typing import DeviceLike, DTypeLike, Shape

__all__ = [
    "arange",
    "asarray",
    "copy",
    "empty",
    "empty_like",
    "eye",
    "full",
    "full_like",
    "linspace",
    "meshgrid",
    "ones",
    "ones_like",
    "tril",
    "triu",
    "zeros",
    "zeros_like",
]

# The commonest inputs, which need not be asked whether they are on a device.
_PLAIN = frozenset({np.ndarray, list, tuple, float, int})


def _is_host_data(value: object) -> bool:
    return isinstance(value, list | tuple) or (
        not isinstance(value, usm_ndarray) and getattr(value, "ndim", 0) > 0
    )


@fill_doc
def asarray(
    obj: Any,
    /,
    *,
    dtype: DTypeLike = None,
    device: DeviceLike = None,
    copy: bool | None = None,
    usm_type: str | None = None,
    sycl_queue: SyclQueue | None = None,
    order: str = "K",
) -> usm_ndarray:
    """Return `obj` as a usm_ndarray.

    Numbers, buffers, NumPy's and dpnp's arrays, and nested lists of any arrays are copied. A
    usm_ndarray, an array of `hetra.numpy` or another library's CUDA array is copied only if it must
    be.

    Parameters
    ----------
    obj
        The data.
    dtype
        The type of the elements. By default it is that of `obj`, narrowed to single precision on a
        device without float64.
    copy
        True always copies, False never does, and None copies where it must.
    {order_like}
    {placement_like}

    Returns
    -------
    usm_ndarray
        `obj` itself, a view of it, or a copy.

    Raises
    ------
    TypeError
        If `obj` holds anything but numbers, or is a masked array.
    ValueError
        If a list is ragged, or `copy` is False and a copy is needed.
    OverflowError
        If a Python integer does not fit `dtype`.
    {bad_device}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.asarray([[1, 2], [3, 4]], dtype="float32", device="host")
    >>> x
    usm_ndarray([[1., 2.],
                 [3., 4.]], dtype=float32)
    >>> ht.asarray(x) is x
    True
    """
    options = _core.options(dtype, device, usm_type, sycl_queue, order, "CFAK")
    if isinstance(obj, usm_ndarray):
        return _core.asarray(obj, options, copy)
    if type(obj) not in _PLAIN and (view := view_of(obj, copy)) is not None:
        return _core.asarray(view, options, copy)
    if isinstance(obj, list | tuple) and copy is not False and not _core.is_plain_data(obj):
        return assemble(obj, options)
    return _core.upload(host_data(obj, options.dtype), options, copy)


@fill_doc
def copy(usm_ary: usm_ndarray, /, *, order: str = "K") -> usm_ndarray:
    """Return a copy on the same queue, in the same kind of memory.

    Parameters
    ----------
    usm_ary
        The array to copy.
    {order_like}

    Returns
    -------
    usm_ndarray
        A writable array that shares no memory with `usm_ary`.

    Raises
    ------
    {not_array}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.arange(3)
    >>> y = ht.copy(x)
    >>> x[0] = 9
    >>> print(x, y)
    [9 1 2] [0 1 2]
    """
    return _core.asarray(usm_ary, _core.options(None, None, None, None, order, "CFAK"), True)


@fill_doc
def empty(
    shape: Shape,
    *,
    dtype: DTypeLike = None,
    order: str = "C",
    device: DeviceLike = None,
    usm_type: str = "device",
    sycl_queue: SyclQueue | None = None,
) -> usm_ndarray:
    """Return an array of uninitialised elements.

    Parameters
    ----------
    {shape}
    {dtype}
    {order}
    {placement}

    Returns
    -------
    usm_ndarray
        A new array. Write each element before you read it.

    Raises
    ------
    ValueError
        If a length is negative, or the device lacks `dtype`.
    {bad_device}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.empty((2, 3), dtype="int32", order="F")
    >>> x.shape, x.strides
    ((2, 3), (1, 2))
    """
    return _core.empty(shape, _core.options(dtype, device, usm_type, sycl_queue, order, "CF"))


@fill_doc
def zeros(
    shape: Shape,
    *,
    dtype: DTypeLike = None,
    order: str = "C",
    device: DeviceLike = None,
    usm_type: str = "device",
    sycl_queue: SyclQueue | None = None,
) -> usm_ndarray:
    """Return an array of zeros.

    Parameters
    ----------
    {shape}
    {dtype}
    {order}
    {placement}

    Returns
    -------
    usm_ndarray
        A new array.

    Raises
    ------
    ValueError
        If a length is negative, or the device lacks `dtype`.
    {bad_device}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> ht.zeros((2, 3), dtype="int32")
    usm_ndarray([[0, 0, 0],
                 [0, 0, 0]], dtype=int32)
    """
    return _core.zeros(shape, _core.options(dtype, device, usm_type, sycl_queue, order, "CF"))


@fill_doc
def ones(
    shape: Shape,
    *,
    dtype: DTypeLike = None,
    order: str = "C",
    device: DeviceLike = None,
    usm_type: str = "device",
    sycl_queue: SyclQueue | None = None,
) -> usm_ndarray:
    """Return an array of ones.

    Parameters
    ----------
    {shape}
    {dtype}
    {order}
    {placement}

    Returns
    -------
    usm_ndarray
        A new array.

    Raises
    ------
    ValueError
        If a length is negative, or the device lacks `dtype`.
    {bad_device}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.ones(3, device="host", usm_type="shared")
    >>> print(x, x.usm_type)
    [1. 1. 1.] shared
    """
    return _core.ones(shape, _core.options(dtype, device, usm_type, sycl_queue, order, "CF"))


@fill_doc
def full(
    shape: Shape,
    fill_value: Any,
    *,
    dtype: DTypeLike = None,
    order: str = "C",
    device: DeviceLike = None,
    usm_type: str | None = None,
    sycl_queue: SyclQueue | None = None,
) -> usm_ndarray:
    """Return an array filled with a number, or with an array that broadcasts to `shape`.

    Parameters
    ----------
    {shape}
    fill_value
        A number, a list or an array.
    dtype
        The type of the elements. By default it is that of `fill_value`.
    {order}
    {placement_like}

    Returns
    -------
    usm_ndarray
        A new array.

    Raises
    ------
    ValueError
        If `fill_value` does not broadcast to `shape`.
    OverflowError
        If `fill_value` is an integer that does not fit `dtype`.
    {bad_device}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> print(ht.full(3, 7))
    [7 7 7]
    >>> print(ht.full((2, 3), [1, 2, 3]))
    [[1 2 3]
     [1 2 3]]
    """
    if _is_host_data(fill_value):
        fill_value = asarray(fill_value, dtype=dtype, device=device, sycl_queue=sycl_queue)
    return _core.full(
        shape, fill_value, _core.options(dtype, device, usm_type, sycl_queue, order, "CF")
    )


@fill_doc
def empty_like(
    x: usm_ndarray,
    /,
    *,
    dtype: DTypeLike = None,
    order: str = "K",
    device: DeviceLike = None,
    usm_type: str | None = None,
    sycl_queue: SyclQueue | None = None,
) -> usm_ndarray:
    """Return an array of uninitialised elements with the shape of `x`.

    Parameters
    ----------
    x
        The array to resemble.
    {dtype_like}
    {order_like}
    {placement_like}

    Returns
    -------
    usm_ndarray
        A new array. Write each element before you read it.

    Raises
    ------
    {bad_device}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.ones((2, 3), order="F", usm_type="shared")
    >>> y = ht.empty_like(x)
    >>> y.shape, y.strides, y.usm_type
    ((2, 3), (1, 2), 'shared')
    """
    return _core.empty_like(x, _core.options(dtype, device, usm_type, sycl_queue, order, "CFAK"))


@fill_doc
def zeros_like(
    x: usm_ndarray,
    /,
    *,
    dtype: DTypeLike = None,
    order: str = "K",
    device: DeviceLike = None,
    usm_type: str | None = None,
    sycl_queue: SyclQueue | None = None,
) -> usm_ndarray:
    """Return an array of zeros with the shape of `x`.

    Parameters
    ----------
    x
        The array to resemble.
    {dtype_like}
    {order_like}
    {placement_like}

    Returns
    -------
    usm_ndarray
        A new array.

    Raises
    ------
    {bad_device}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.arange(3, device="host")
    >>> y = ht.zeros_like(x)
    >>> print(y, y.device == x.device)
    [0 0 0] True
    """
    return _core.zeros_like(x, _core.options(dtype, device, usm_type, sycl_queue, order, "CFAK"))


@fill_doc
def ones_like(
    x: usm_ndarray,
    /,
    *,
    dtype: DTypeLike = None,
    order: str = "K",
    device: DeviceLike = None,
    usm_type: str | None = None,
    sycl_queue: SyclQueue | None = None,
) -> usm_ndarray:
    """Return an array of ones with the shape of `x`.

    Parameters
    ----------
    x
        The array to resemble.
    {dtype_like}
    {order_like}
    {placement_like}

    Returns
    -------
    usm_ndarray
        A new array.

    Raises
    ------
    {bad_device}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> print(ht.ones_like(ht.arange(3), dtype="bool"))
    [ True  True  True]
    """
    return _core.ones_like(x, _core.options(dtype, device, usm_type, sycl_queue, order, "CFAK"))


@fill_doc
def full_like(
    x: usm_ndarray,
    /,
    fill_value: Any,
    *,
    dtype: DTypeLike = None,
    order: str = "K",
    device: DeviceLike = None,
    usm_type: str | None = None,
    sycl_queue: SyclQueue | None = None,
) -> usm_ndarray:
    """Return an array with the shape of `x`, filled with a number or a broadcast array.

    Parameters
    ----------
    x
        The array to resemble.
    fill_value
        A number, or a list or array that broadcasts to `x`. It is converted to `dtype`.
    {dtype_like}
    {order_like}
    {placement_like}

    Returns
    -------
    usm_ndarray
        A new array.

    Raises
    ------
    ValueError
        If `fill_value` does not broadcast to `x`.
    OverflowError
        If `fill_value` is an integer that does not fit `dtype`.
    {bad_device}

    Examples
    --------
    The type comes from `x`, so a fraction may be cut off:

    >>> import hetra.tensor as ht
    >>> print(ht.full_like(ht.arange(3), 2.5))
    [2 2 2]
    """
    if _is_host_data(fill_value):
        fill_value = asarray(fill_value, device="host")
    return _core.full_like(
        x, fill_value, _core.options(dtype, device, usm_type, sycl_queue, order, "CFAK")
    )


@fill_doc
def arange(
    start: float,
    /,
    stop: float | None = None,
    step: float | None = 1,
    *,
    dtype: DTypeLike = None,
    device: DeviceLike = None,
    usm_type: str = "device",
    sycl_queue: SyclQueue | None = None,
) -> usm_ndarray:
    """Return the numbers from `start` up to but not including `stop`, or from 0 up to `start`.

    Parameters
    ----------
    start
        The first number, or the end if `stop` is left out.
    stop
        The end, which is not included.
    step
        The distance between numbers. It may be negative. For a fraction prefer `linspace`, whose
        length does not depend on rounding.
    dtype
        The type of the elements. By default it is int64 if the three numbers are integers, and
        otherwise the device's widest real type.
    {placement}

    Returns
    -------
    usm_ndarray
        A new vector, which is empty if `step` leads away from `stop`.

    Raises
    ------
    ValueError
        If `step` is zero, or the length is not finite.
    OverflowError
        If the numbers do not fit an integer `dtype`.
    {bad_device}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> print(ht.arange(4))
    [0 1 2 3]
    >>> print(ht.arange(1, 0, -0.25))
    [1.   0.75 0.5  0.25]
    """
    if stop is None:
        start, stop = 0, start
    options = _core.options(dtype, device, usm_type, sycl_queue, "C", "C")
    return _core.arange(start, stop, 1 if step is None else step, options)


@fill_doc
def linspace(
    start: complex,
    stop: complex,
    /,
    num: int,
    *,
    dtype: DTypeLike = None,
    device: DeviceLike = None,
    endpoint: bool = True,
    sycl_queue: SyclQueue | None = None,
    usm_type: str = "device",
) -> usm_ndarray:
    """Return `num` evenly spaced numbers from `start` to `stop`.

    Parameters
    ----------
    start, stop
        The ends, which may be complex.
    num
        How many numbers to make.
    dtype
        The type of the elements. By default it is the device's widest real type, or complex if an
        end is. An integer type rounds down.
    endpoint
        Whether `stop` is the last number, or is one step beyond it.
    {placement}

    Returns
    -------
    usm_ndarray
        A new vector.

    Raises
    ------
    ValueError
        If `num` is negative.
    {bad_device}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> print(ht.linspace(0, 1, 5))
    [0.   0.25 0.5  0.75 1.  ]
    >>> print(ht.linspace(0, 1, 4, endpoint=False))
    [0.   0.25 0.5  0.75]
    """
    options = _core.options(dtype, device, usm_type, sycl_queue, "C", "C")
    return _core.linspace(start, stop, num, endpoint, options)


@fill_doc
def eye(
    n_rows: int,
    n_cols: int | None = None,
    /,
    *,
    k: int = 0,
    dtype: DTypeLike = None,
    order: str = "C",
    device: DeviceLike = None,
    usm_type: str = "device",
    sycl_queue: SyclQueue | None = None,
) -> usm_ndarray:
    """Return a matrix with ones on a diagonal, and zeros elsewhere.

    Parameters
    ----------
    n_rows, n_cols
        The shape. Without `n_cols` it is square.
    k
        The diagonal: 0 is the main one, and positive ones are above it.
    {dtype}
    {order}
    {placement}

    Returns
    -------
    usm_ndarray
        A new matrix.

    Raises
    ------
    ValueError
        If a length is negative, or the device lacks `dtype`.
    {bad_device}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> print(ht.eye(2, 3, k=1))
    [[0. 1. 0.]
     [0. 0. 1.]]
    """
    options = _core.options(dtype, device, usm_type, sycl_queue, order, "CF")
    return _core.eye(n_rows, n_rows if n_cols is None else n_cols, k, options)


def tril(x: usm_ndarray, /, *, k: int = 0) -> usm_ndarray:
    """Return a copy of each matrix in `x` with zeros above diagonal `k`.

    Parameters
    ----------
    x
        A matrix, or a stack of them in the last two axes.
    k
        The highest diagonal to keep: 0 is the main one, and positive ones are above it.

    Returns
    -------
    usm_ndarray
        A new array with the shape and type of `x`.

    Raises
    ------
    ValueError
        If `x` has fewer than two axes.

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> print(ht.tril(ht.asarray([[1, 2], [3, 4]])))
    [[1 0]
     [3 4]]
    """
    return _core.tril(x, k)


def triu(x: usm_ndarray, /, *, k: int = 0) -> usm_ndarray:
    """Return a copy of each matrix in `x` with zeros below diagonal `k`.

    Parameters
    ----------
    x
        A matrix, or a stack of them in the last two axes.
    k
        The lowest diagonal to keep: 0 is the main one, and positive ones are above it.

    Returns
    -------
    usm_ndarray
        A new array with the shape and type of `x`.

    Raises
    ------
    ValueError
        If `x` has fewer than two axes.

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> print(ht.triu(ht.ones((2, 3)), k=1))
    [[0. 1. 1.]
     [0. 0. 1.]]
    """
    return _core.triu(x, k)


@fill_doc
def meshgrid(*arrays: usm_ndarray, indexing: str = "xy") -> tuple[usm_ndarray, ...]:
    """Return one coordinate array over the whole grid for each vector.

    Parameters
    ----------
    *arrays
        Vectors of one type.
    indexing
        With "ij", axis i belongs to vector i. "xy" swaps the first two axes, as plots want.

    Returns
    -------
    tuple
        New arrays of one shape. To use no memory, index with None and let the vectors broadcast.

    Raises
    ------
    ValueError
        If an array is not a vector, or the types differ.
    {two_queues}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x, y = ht.meshgrid(ht.arange(3), ht.arange(2))
    >>> print(x + 10 * y)
    [[ 0  1  2]
     [10 11 12]]
    """
    return tuple(_core.meshgrid(arrays, indexing))
