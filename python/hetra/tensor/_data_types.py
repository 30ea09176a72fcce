"""The data types, which are NumPy's, and conversion between them."""

import builtins
from typing import Literal

import numpy as np

from hetra import _core
from hetra._core import usm_ndarray
from hetra.tensor._typing import DeviceLike, DTypeLike

__all__ = [
    "astype",
    "bool",
    "complex64",
    "complex128",
    "float16",
    "float32",
    "float64",
    "int8",
    "int16",
    "int32",
    "int64",
    "uint8",
    "uint16",
    "uint32",
    "uint64",
]

bool = np.dtype(np.bool_)
int8 = np.dtype(np.int8)
int16 = np.dtype(np.int16)
int32 = np.dtype(np.int32)
int64 = np.dtype(np.int64)
uint8 = np.dtype(np.uint8)
uint16 = np.dtype(np.uint16)
uint32 = np.dtype(np.uint32)
uint64 = np.dtype(np.uint64)
float16 = np.dtype(np.float16)
float32 = np.dtype(np.float32)
float64 = np.dtype(np.float64)
complex64 = np.dtype(np.complex64)
complex128 = np.dtype(np.complex128)


def astype(
    usm_ary: usm_ndarray,
    newdtype: DTypeLike,
    /,
    *,
    order: str = "K",
    casting: Literal["no", "equiv", "safe", "same_kind", "unsafe"] = "unsafe",
    copy: builtins.bool = True,
    device: DeviceLike = None,
) -> usm_ndarray:
    """Return the array converted to `newdtype`; None means the default floating-point type.

    With `copy=False` the array itself is returned if it will do. `casting` limits the conversion as
    it does in NumPy. Complex to real drops the imaginary part.
    """
    if not isinstance(usm_ary, usm_ndarray):
        raise TypeError(f"astype takes a usm_ndarray, not {type(usm_ary).__name__}")
    if newdtype is None:
        target = usm_ary.device if device is None else _core.Device.create_device(device)
        newdtype = float64 if target.sycl_device.has_aspect_fp64 else float32
    if casting != "unsafe" and not np.can_cast(usm_ary.dtype, newdtype, casting):
        raise TypeError(f"{usm_ary.dtype} does not convert to {np.dtype(newdtype)} with {casting=}")
    options = _core.options(newdtype, device, None, None, order, "CFAK")
    return _core.asarray(usm_ary, options, True if copy else None)
