"""Functions that make arrays.

`device` is a filter string, a SyclDevice, a SyclQueue or a Device; `sycl_queue` is another way to
give a queue. `usm_type` is "device", "shared" or "host". What is left out follows the input array,
if there is one.
"""

from typing import Any

import numpy as np

from hetra import _core
from hetra._core import SyclQueue, usm_ndarray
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
    usm_ndarray, or another library's CUDA array, is copied only if it must be, or if `copy` is
    True. With `copy=False`, needing a copy is an error.
    """
    options = _core.options(dtype, device, usm_type, sycl_queue, order, "CFAK")
    if isinstance(obj, usm_ndarray):
        return _core.asarray(obj, options, copy)
    if type(obj) not in _PLAIN and (view := view_of(obj, copy)) is not None:
        return _core.asarray(view, options, copy)
    if isinstance(obj, list | tuple) and copy is not False and not _core.is_plain_data(obj):
        return assemble(obj, options)
    return _core.upload(host_data(obj, options.dtype), options, copy)


def copy(usm_ary: usm_ndarray, /, *, order: str = "K") -> usm_ndarray:
    """Return a copy on the same queue, in the same kind of memory."""
    return _core.asarray(usm_ary, _core.options(None, None, None, None, order, "CFAK"), True)


def empty(
    shape: Shape,
    *,
    dtype: DTypeLike = None,
    order: str = "C",
    device: DeviceLike = None,
    usm_type: str = "device",
    sycl_queue: SyclQueue | None = None,
) -> usm_ndarray:
    """Return an array of uninitialised elements."""
    return _core.empty(shape, _core.options(dtype, device, usm_type, sycl_queue, order, "CF"))


def zeros(
    shape: Shape,
    *,
    dtype: DTypeLike = None,
    order: str = "C",
    device: DeviceLike = None,
    usm_type: str = "device",
    sycl_queue: SyclQueue | None = None,
) -> usm_ndarray:
    """Return an array of zeros."""
    return _core.zeros(shape, _core.options(dtype, device, usm_type, sycl_queue, order, "CF"))


def ones(
    shape: Shape,
    *,
    dtype: DTypeLike = None,
    order: str = "C",
    device: DeviceLike = None,
    usm_type: str = "device",
    sycl_queue: SyclQueue | None = None,
) -> usm_ndarray:
    """Return an array of ones."""
    return _core.ones(shape, _core.options(dtype, device, usm_type, sycl_queue, order, "CF"))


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
    """Return an array filled with a number, or with an array that broadcasts to `shape`."""
    if _is_host_data(fill_value):
        fill_value = asarray(fill_value, dtype=dtype, device=device, sycl_queue=sycl_queue)
    return _core.full(
        shape, fill_value, _core.options(dtype, device, usm_type, sycl_queue, order, "CF")
    )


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
    """Return an array of uninitialised elements with the shape of `x`."""
    return _core.empty_like(x, _core.options(dtype, device, usm_type, sycl_queue, order, "CFAK"))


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
    """Return an array of zeros with the shape of `x`."""
    return _core.zeros_like(x, _core.options(dtype, device, usm_type, sycl_queue, order, "CFAK"))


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
    """Return an array of ones with the shape of `x`."""
    return _core.ones_like(x, _core.options(dtype, device, usm_type, sycl_queue, order, "CFAK"))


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
    """Return an array with the shape of `x`, filled with a number or a broadcast array."""
    if _is_host_data(fill_value):
        fill_value = asarray(fill_value, device="host")
    return _core.full_like(
        x, fill_value, _core.options(dtype, device, usm_type, sycl_queue, order, "CFAK")
    )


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
    """Return the numbers from `start` up to but not including `stop`, or from 0 up to `start`."""
    if stop is None:
        start, stop = 0, start
    options = _core.options(dtype, device, usm_type, sycl_queue, "C", "C")
    return _core.arange(start, stop, 1 if step is None else step, options)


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
    """Return `num` evenly spaced numbers from `start` to `stop`."""
    options = _core.options(dtype, device, usm_type, sycl_queue, "C", "C")
    return _core.linspace(start, stop, num, endpoint, options)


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
    """Return a matrix with ones on diagonal `k`, which is above the main one if positive."""
    options = _core.options(dtype, device, usm_type, sycl_queue, order, "CF")
    return _core.eye(n_rows, n_rows if n_cols is None else n_cols, k, options)


def tril(x: usm_ndarray, /, *, k: int = 0) -> usm_ndarray:
    """Return a copy of each matrix in `x` with zeros above diagonal `k`."""
    return _core.tril(x, k)


def triu(x: usm_ndarray, /, *, k: int = 0) -> usm_ndarray:
    """Return a copy of each matrix in `x` with zeros below diagonal `k`."""
    return _core.triu(x, k)


def meshgrid(*arrays: usm_ndarray, indexing: str = "xy") -> tuple[usm_ndarray, ...]:
    """Return one coordinate array over the whole grid for each vector.

    With `indexing="ij"` axis i belongs to vector i; "xy" swaps the first two.
    """
    return tuple(_core.meshgrid(arrays, indexing))
