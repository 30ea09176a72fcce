"""The frequencies of a spectrum's terms, and their order."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

import hetra.numpy as hnp
from hetra.numpy._base.arguments import as_array
from hetra.numpy._base.dispatch import implements
from hetra.numpy._base.primitives import primitives
from hetra.numpy._base.typing import ArrayLike, Axes, DeviceLike, Result

__all__ = ["fftfreq", "fftshift", "ifftshift", "rfftfreq"]


def _shifted(primitive: Callable[..., Any], x: ArrayLike, axes: Any) -> Result:
    array = as_array(x)
    if axes is not None:
        axes = normalize_axis_tuple(axes, array.ndim, allow_duplicate=True)
    return primitive(array, axes=axes)


@implements(np.fft.fftshift)
def fftshift(x: ArrayLike, axes: Axes = None) -> Result:
    return _shifted(primitives.fft.fftshift, x, axes)


@implements(np.fft.ifftshift)
def ifftshift(x: ArrayLike, axes: Axes = None) -> Result:
    return _shifted(primitives.fft.ifftshift, x, axes)


def _sample_count(n: Any) -> int:
    if not hasattr(n, "__index__") or operator.index(n) < 0:
        raise ValueError(f"n should be an integer that is not negative, not {n!r}")
    return operator.index(n)


@implements(np.fft.fftfreq)
def fftfreq(n: int, d: ArrayLike = 1.0, device: DeviceLike = None) -> Result:
    n = _sample_count(n)
    return ifftshift(hnp.arange(-(n // 2), (n + 1) // 2, device=device)) * (1.0 / (n * d))


@implements(np.fft.rfftfreq)
def rfftfreq(n: int, d: ArrayLike = 1.0, device: DeviceLike = None) -> Result:
    n = _sample_count(n)
    return hnp.arange(n // 2 + 1, device=device) * (1.0 / (n * d))
