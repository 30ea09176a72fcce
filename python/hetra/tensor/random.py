"""Random numbers, made on the device.

A seed and a sequence of calls give the same integers and uniform numbers on every device, and the
same normal ones to within rounding. They are not the numbers that NumPy gives for that seed.
"""

import operator
import os

from hetra import _core
from hetra._core import Device, usm_ndarray
from hetra.tensor._docs import fill_doc
from hetra.tensor._typing import DeviceLike, DTypeLike, Shape

__all__ = ["Generator", "default_rng"]


@fill_doc
class Generator:
    """A stream of random numbers on one queue. Any thread may draw from it.

    Parameters
    ----------
    seed
        An integer from 0 to `2**64 - 1`, or None for a fresh one from the system.
    device
        Where the numbers are made, as in `hetra.tensor.asarray`. None is the default device.

    Raises
    ------
    ValueError
        If `seed` is out of range.
    {bad_device}

    Examples
    --------
    A seed gives the same integers on every device:

    >>> import hetra.tensor as ht
    >>> here, there = ht.random.Generator(7, device="host"), ht.random.Generator(7)
    >>> here.integers(100, size=3).tolist() == there.integers(100, size=3).tolist()
    True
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

    @fill_doc
    def random(self, size: Shape | None = None, dtype: DTypeLike = None) -> usm_ndarray:
        """Return uniform numbers from 0 up to but not including 1.

        Parameters
        ----------
        size
            The shape of the result. None gives an array with no axes.
        {dtype}

        Returns
        -------
        usm_ndarray
            A new array on the generator's device.

        Raises
        ------
        TypeError
            If `dtype` is not a real floating-point type.

        Examples
        --------
        >>> import hetra.tensor as ht
        >>> print(ht.random.default_rng(0).random(3, dtype="float32").round(4))
        [0.6005 0.7534 0.9847]
        """
        return _core.random(self._stream, () if size is None else size, dtype)

    @fill_doc
    def uniform(
        self,
        low: float | usm_ndarray = 0.0,
        high: float | usm_ndarray = 1.0,
        size: Shape | None = None,
        *,
        dtype: DTypeLike = None,
    ) -> usm_ndarray:
        """Return `low + (high - low) * random()`, which rounding may take to `high`.

        Parameters
        ----------
        low, high
            The bounds: numbers, or arrays on the generator's queue that broadcast to `size`.
        size
            The shape of the result. By default it is the one to which the bounds broadcast.
        {dtype}

        Returns
        -------
        usm_ndarray
            A new array on the generator's device.

        Raises
        ------
        TypeError
            If a bound is complex, or `dtype` is not a real floating-point type.
        ValueError
            If the bounds do not broadcast to `size`.
        {two_queues}

        Examples
        --------
        >>> import hetra.tensor as ht
        >>> print(ht.random.default_rng(0).uniform(-10, 10, 3, dtype="float32").round(2))
        [2.01 5.07 9.69]
        """
        return _core.uniform(self._stream, low, high, size, dtype)

    @fill_doc
    def normal(
        self,
        loc: float | usm_ndarray = 0.0,
        scale: float | usm_ndarray = 1.0,
        size: Shape | None = None,
        *,
        dtype: DTypeLike = None,
    ) -> usm_ndarray:
        """Return normal numbers with mean `loc` and standard deviation `scale`.

        Parameters
        ----------
        loc, scale
            Numbers, or arrays on the generator's queue that broadcast to `size`.
        size
            The shape of the result. By default it is the one to which `loc` and `scale` broadcast.
        {dtype}

        Returns
        -------
        usm_ndarray
            A new array on the generator's device.

        Raises
        ------
        TypeError
            If `loc` or `scale` is complex, or `dtype` is not a real floating-point type.
        ValueError
            If `scale` is a negative number, or the arrays do not broadcast to `size`.
        {two_queues}

        Examples
        --------
        >>> import hetra.tensor as ht
        >>> x = ht.random.default_rng(0).normal(5, 2, size=100_000)
        >>> print(f"{ht.mean(x):.1f} {ht.std(x):.1f}")
        5.0 2.0
        """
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

        Parameters
        ----------
        low
            The least integer, or the upper bound if `high` is left out.
        high
            The upper bound.
        size
            The shape of the result. None gives an array with no axes.
        dtype
            An integer type.
        endpoint
            Whether the upper bound is included.

        Returns
        -------
        usm_ndarray
            A new array on the generator's device.

        Raises
        ------
        ValueError
            If the range is empty, or does not fit `dtype`.
        TypeError
            If a bound is not an integer, or `dtype` is not an integer type.

        Examples
        --------
        >>> import hetra.tensor as ht
        >>> print(ht.random.default_rng(0).integers(1, 6, size=8, endpoint=True))
        [4 5 6 1 4 1 5 3]
        """
        if high is None:
            low, high = 0, low
        last = operator.index(high) - (not endpoint)
        return _core.integers(self._stream, low, last, () if size is None else size, dtype)

    @fill_doc
    def permutation(self, x: int | usm_ndarray, axis: int = 0) -> usm_ndarray:
        """Return a copy of an array shuffled along an axis, or the integers below `x` shuffled.

        Parameters
        ----------
        x
            An array on the generator's queue, or a count.
        axis
            The axis of an array to shuffle along. What lies at each position moves as a whole.

        Returns
        -------
        usm_ndarray
            A new array.

        Raises
        ------
        ValueError
            If the count is negative.
        {bad_axis}
        {two_queues}

        Examples
        --------
        >>> import hetra.tensor as ht
        >>> print(ht.random.default_rng(0).permutation(5))
        [3 0 4 1 2]
        """
        if not isinstance(x, usm_ndarray):
            return _core.permutation(self._stream, x)
        return _core.shuffled(self._stream, x, axis)


@fill_doc
def default_rng(seed: int | Generator | None = None, *, device: DeviceLike = None) -> Generator:
    """Return a generator of random numbers.

    Parameters
    ----------
    seed
        An integer from 0 to `2**64 - 1`, None for a fresh one from the system, or a generator.
    device
        Where the numbers are made, as in `hetra.tensor.asarray`. None is the default device.

    Returns
    -------
    Generator
        A new generator. If `seed` is one, it is returned as it is, whatever `device` says.

    Raises
    ------
    ValueError
        If `seed` is out of range.
    {bad_device}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> rng = ht.random.default_rng(42)
    >>> print(rng.integers(10, size=4), rng.integers(10, size=4))
    [3 9 1 8] [4 2 9 7]
    """
    return seed if isinstance(seed, Generator) else Generator(seed, device=device)
