"""The element types that a device holds, and the signal for data of any other."""

import functools

import numpy as np

from hetra._core import SyclDevice
from hetra.numpy._base import native
from hetra.numpy._base.typing import DType, DTypeLike
from hetra.numpy._base.warnings import warn

_SINGLE = {"d": np.dtype("f"), "D": np.dtype("F")}


class StaysInNumPy(Exception):
    """An argument holds what no device does, such as strings, so NumPy gets the whole call."""


def is_numeric(dtype: DType) -> bool:
    """Return whether a device can hold such elements, once they are in its byte order."""
    return dtype.char in "?bBhHiIlLqQefdFD" and dtype.names is None


def is_held(dtype: DType) -> bool:
    """Return whether a device can hold such elements just as they are."""
    return is_numeric(dtype) and dtype.isnative


@functools.cache
def _warn_of_narrowing(device: SyclDevice) -> None:
    message = f"{device.name} has no float64, so hetra.numpy uses float32 there"
    warn(message)


def element_type(dtype: DTypeLike, device: SyclDevice | None = None) -> DType:
    """Return the type that stands for `dtype` on a device, by default the current one."""
    wanted: DType = np.dtype(dtype)
    if not is_held(wanted):
        raise StaysInNumPy
    if wanted.char in _SINGLE:
        device = device or native.current_device().sycl_device
        if not device.has_aspect_fp64:
            _warn_of_narrowing(device)
            return _SINGLE[wanted.char]
    return wanted


def optional_type(dtype: DTypeLike) -> DType | None:
    """Like `element_type`, but None stays None."""
    return None if dtype is None else element_type(dtype)
