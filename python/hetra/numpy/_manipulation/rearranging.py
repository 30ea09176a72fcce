"""Functions that reverse, turn and shift the elements along axes."""

import numbers
from collections.abc import Sequence

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from hetra.numpy._base.arguments import as_any_array, deliver
from hetra.numpy._base.dispatch import implements
from hetra.numpy._base.host import to_host
from hetra.numpy._base.primitives import primitives
from hetra.numpy._base.typing import ArrayLike, Axes, Result
from hetra.numpy._base.warnings import warn

__all__ = ["flip", "fliplr", "flipud", "roll", "rot90"]


@implements(np.flip)
def flip(m: ArrayLike, axis: Axes = None) -> Result:
    return deliver(primitives.flip(as_any_array(m), axis=axis))


@implements(np.flipud)
def flipud(m: ArrayLike) -> Result:
    return primitives.flip(as_any_array(m), axis=0)


@implements(np.fliplr)
def fliplr(m: ArrayLike) -> Result:
    return primitives.flip(as_any_array(m), axis=1)


@implements(np.rot90)
def rot90(m: ArrayLike, k: int = 1, axes: Sequence[int] = (0, 1)) -> Result:
    x, plane = as_any_array(m), tuple(axes)
    if len(plane) != 2:
        raise ValueError(f"len(axes) must be 2, for the plane of the rotation; got {plane}")
    first, second = (normalize_axis_index(axis, x.ndim) for axis in plane)
    if first == second:
        raise ValueError(f"Axes must be different, but {plane} names one twice")
    if not isinstance(to_host(k), numbers.Integral | np.ndarray):
        warn(
            f"k that is not an integer type has been deprecated; pass {int(k)}", DeprecationWarning
        )
    turns = int(k) % 4
    flipped = primitives.flip(x, axis=[(), second, (first, second), first][turns])
    return primitives.swapaxes(flipped, first, second) if turns % 2 else flipped


@implements(np.roll)
def roll(a: ArrayLike, shift: int | Sequence[int], axis: Axes = None) -> Result:
    x = as_any_array(a)
    if axis is None:
        return roll(x.reshape(-1), shift, 0).reshape(x.shape)
    if type(shift) is int and type(axis) is int:
        return primitives.roll(x, shift % (x.size or 1), axis=axis)
    # As objects, integers of any size stay exact.
    pairs = np.broadcast(np.array(to_host(shift), object), np.array(to_host(axis), object))
    if pairs.ndim > 1:
        raise ValueError("'shift' and 'axis' should be scalars or 1D sequences")
    shifts = [0] * x.ndim
    for step, along in pairs:
        shifts[normalize_axis_index(along, x.ndim)] += int(step)
    return primitives.roll(x, [step % (x.size or 1) for step in shifts], axis=range(x.ndim))
