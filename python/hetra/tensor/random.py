"""Random numbers, made on the device.

A seed and a sequence of calls give the same integers and uniform numbers on every device, and the
same normal ones to within rounding. They are not the numbers that NumPy gives for that seed.
"""

import operator
import os

from hetra import _core
from hetra._core import Device, usm_ndarray
from hetra.tensor._indexing import take
from hetra.tensor._typing import DeviceLike, DTypeLike, Shape

__all__ = ["Generator", "default_rng"]


class Generator:
    """A stream of random numbers on one queue. Any thread may draw from it.

    `size` is the result's shape, by default that of the parameters. `dtype` is by default the
    device's widest real type.
    """

    def __init__(self, seed: int | None = None, *, device: DeviceLike = None) -> None:
        key = int.from_bytes(os.urandom(8)) if seed is None else operator.index(seed)
        if not 0 <= key < 2**64:
            raise ValueError(f"a seed must be from 0 to 2 ** 64 - 1, not {seed}")
        self._device = Device.create_device(device)
        self._stream = _core.Generator(key, self._device)

    @property
    def device(self) -> Device:
        """Where the numbers are made."""
        return self._device

    def random(self, size: Shape | None = None, dtype: DTypeLike = None) -> usm_ndarray:
        """Return uniform numbers from 0 up to but not including 1."""
        return _core.random(self._stream, () if size is None else size, dtype)

    def uniform(
        self,
        low: float | usm_ndarray = 0.0,
        high: float | usm_ndarray = 1.0,
        size: Shape | None = None,
        *,
        dtype: DTypeLike = None,
    ) -> usm_ndarray:
        """Return `low + (high - low) * random()`, which rounding may take to `high`."""
        return _core.uniform(self._stream, low, high, size, dtype)

    def normal(
        self,
        loc: float | usm_ndarray = 0.0,
        scale: float | usm_ndarray = 1.0,
        size: Shape | None = None,
        *,
        dtype: DTypeLike = None,
    ) -> usm_ndarray:
        """Return normal numbers with mean `loc` and standard deviation `scale`."""
        return _core.normal(self._stream, loc, scale, size, dtype)

    def integers(
        self,
        low: int,
        high: int | None = None,
        size: Shape | None = None,
        dtype: DTypeLike = "int64",
        endpoint: bool = False,
    ) -> usm_ndarray:
        """Return integers from `low` up to `high`, or from 0 up to `low`.

        The upper bound is included only with `endpoint`.
        """
        if high is None:
            low, high = 0, low
        last = operator.index(high) - (not endpoint)
        return _core.integers(self._stream, low, last, () if size is None else size, dtype)

    def permutation(self, x: int | usm_ndarray, axis: int = 0) -> usm_ndarray:
        """Return a copy of an array shuffled along an axis, or the integers below `x` shuffled."""
        if not isinstance(x, usm_ndarray):
            return _core.permutation(self._stream, x)
        length = len(_core.moveaxis(x, axis, 0))
        return take(x, _core.permutation(self._stream, length), axis=axis)


def default_rng(seed: int | Generator | None = None, *, device: DeviceLike = None) -> Generator:
    """Return a generator for a seed below 2 ** 64, or for a fresh one from the system."""
    return seed if isinstance(seed, Generator) else Generator(seed, device=device)
