"""Copies between NumPy's arrays and hetra's."""

from typing import Any

import numpy as np

from hetra import _core
from hetra._core import SyclQueue, usm_ndarray
from hetra.tensor._dlpack import is_of_sycl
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
    """Return a copy of the array as a NumPy array, once its queue has computed it."""
    if not isinstance(usm_ary, usm_ndarray):
        raise TypeError(f"asnumpy takes a usm_ndarray, not {type(usm_ary).__name__}")
    fortran = usm_ary._f_contiguous and not usm_ary._c_contiguous
    result: NumPyArray = _core.with_room(
        lambda: np.empty(usm_ary.shape, usm_ary.dtype, "F" if fortran else "C")
    )
    _core.download(result, usm_ary)
    return result


to_numpy = asnumpy


def from_numpy(
    np_ary: NumPyArray,
    /,
    *,
    device: DeviceLike = None,
    usm_type: str = "device",
    sycl_queue: SyclQueue | None = None,
) -> usm_ndarray:
    """Return a copy of a NumPy array on a device."""
    options = _core.options(None, device, usm_type, sycl_queue, "K", "K")
    return _core.upload(host_data(np_ary, None), options, True)
