"""Copies between NumPy's arrays and hetra's."""

from typing import Any

import numpy as np

from hetra import _core
from hetra._core import SyclQueue, usm_ndarray
from hetra.tensor._dlpack import is_of_sycl
from hetra.tensor._docs import fill_doc
from hetra.tensor._typing import DeviceLike, NumPyArray

__all__ = ["asnumpy", "from_numpy", "to_numpy"]


def _read_numbers(obj: Any, dtype: np.dtype[Any] | None) -> NumPyArray:
    """Read Python's numbers straight as `dtype`, so that none is rounded twice or wraps unseen."""
    data = np.asarray(obj)
    if data.dtype.kind == "O" and all(isinstance(x, int | float) for x in data.flat):
        # Some integer is beyond 64 bits, which only a floating-point type can take.
        has_float = any(isinstance(x, float) for x in data.flat)
        return np.asarray(obj, dtype or (np.float64 if has_float else np.int64))
    if dtype is not None and dtype != data.dtype and data.dtype.kind in "iuf":
        return np.asarray(obj, dtype)
    return data


def host_data(obj: Any, dtype: np.dtype[Any] | None) -> NumPyArray:
    """Return `obj` as a NumPy array that the core can read where it lies."""
    if isinstance(obj, np.ndarray):
        if hasattr(obj, "mask"):
            raise TypeError("a masked array would lose its mask; pass its filled(value)")
        data = np.asarray(obj)
    elif isinstance(obj, list | tuple | range | int | float):
        data = _core.with_room(lambda: _read_numbers(obj, dtype))
    else:
        data = np.from_dlpack(obj, device="cpu") if is_of_sycl(obj) else np.asarray(obj)
    if data.dtype.kind not in "biufc":
        raise TypeError(f"an array holds numbers, but this {type(obj).__name__} holds {data.dtype}")
    has_whole_strides = not any(stride % data.itemsize for stride in data.strides)
    if data.dtype.isnative and data.flags.aligned and has_whole_strides:
        return data
    native: NumPyArray = _core.with_room(lambda: data.astype(data.dtype.newbyteorder("=")))
    return native


def asnumpy(usm_ary: usm_ndarray, /) -> NumPyArray:
    """Return a copy of the array as a NumPy array, once its queue has computed it.

    `to_numpy` is another name for this function.

    Parameters
    ----------
    usm_ary
        An array on any device.

    Returns
    -------
    numpy.ndarray
        A copy, in Fortran order if `usm_ary` is, and otherwise in C order.

    Raises
    ------
    TypeError
        If `usm_ary` is not a usm_ndarray.

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> ht.asnumpy(ht.arange(3))
    array([0, 1, 2])
    """
    if not isinstance(usm_ary, usm_ndarray):
        raise TypeError(f"asnumpy takes a usm_ndarray, not {type(usm_ary).__name__}")
    fortran = usm_ary._f_contiguous and not usm_ary._c_contiguous
    result: NumPyArray = _core.with_room(
        lambda: np.empty(usm_ary.shape, usm_ary.dtype, "F" if fortran else "C")
    )
    _core.download(result, usm_ary)
    return result


to_numpy = asnumpy


@fill_doc
def from_numpy(
    np_ary: NumPyArray,
    /,
    *,
    device: DeviceLike = None,
    usm_type: str = "device",
    sycl_queue: SyclQueue | None = None,
) -> usm_ndarray:
    """Return a copy of a NumPy array on a device.

    For a view on the host, use `from_dlpack`.

    Parameters
    ----------
    np_ary
        The array to copy.
    {placement}

    Returns
    -------
    usm_ndarray
        A new array of the same type, narrowed to single precision on a device without float64.

    Raises
    ------
    TypeError
        If `np_ary` holds anything but numbers, or is a masked array.
    {bad_device}

    Examples
    --------
    >>> import numpy as np
    >>> import hetra.tensor as ht
    >>> ht.from_numpy(np.arange(3, dtype="uint8"), device="host")
    usm_ndarray([0, 1, 2], dtype=uint8)
    """
    options = _core.options(None, device, usm_type, sycl_queue, "K", "K")
    return _core.upload(host_data(np_ary, None), options, True)
