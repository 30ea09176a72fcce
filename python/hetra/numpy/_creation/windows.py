"""The tapering windows of signal processing."""

import functools
import math
from collections.abc import Callable

import numpy as np

import hetra.numpy as hnp
from hetra import _core
from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base.dispatch import implements
from hetra.numpy._base.types import StaysInNumPy
from hetra.numpy._base.typing import DeviceLike
from hetra.numpy._creation.filled import new_array, new_array_options

__all__ = ["bartlett", "blackman", "hamming", "hanning", "kaiser"]


def _window(length: float, profile: Callable[[ndarray], ndarray]) -> ndarray:
    """Return `profile` at points from -1 to 1, which are exactly symmetric about 0."""
    if isinstance(length, np.longdouble):  # The window has that type too.
        raise StaysInNumPy
    length = float(length)
    if length <= 1:
        return hnp.ones(int(length == 1))
    steps = new_array(_core.arange(1 - length, length, 2.0, new_array_options(float)))
    return profile(steps / (length - 1))


def _cosine_sum(length: float, constant: float, *weights: float) -> ndarray:
    def profile(t: ndarray) -> ndarray:
        terms = (weight * hnp.cos(k * math.pi * t) for k, weight in enumerate(weights, 1))
        return sum(terms, constant)  # type: ignore[return-value]

    return _window(length, profile)


@implements(np.bartlett)
def bartlett(M: int, *, device: DeviceLike = None) -> ndarray:
    return _window(M, lambda t: 1 - abs(t))


@implements(np.blackman)
def blackman(M: int, *, device: DeviceLike = None) -> ndarray:
    return _cosine_sum(M, 0.42, 0.5, 0.08)


@implements(np.hamming)
def hamming(M: int, *, device: DeviceLike = None) -> ndarray:
    return _cosine_sum(M, 0.54, 0.46)


@implements(np.hanning)
def hanning(M: int, *, device: DeviceLike = None) -> ndarray:
    return _cosine_sum(M, 0.5, 0.5)


@functools.lru_cache(16)
def _peak(beta: float) -> float:
    return float(np.i0(beta))


@implements(np.kaiser)
def kaiser(M: int, beta: float, *, device: DeviceLike = None) -> ndarray:
    beta = float(beta)
    return _window(M, lambda t: hnp.i0(beta * hnp.sqrt(1 - t * t)) / _peak(beta))
