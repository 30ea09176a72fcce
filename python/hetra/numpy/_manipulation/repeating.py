"""Functions that repeat an array or its elements."""

import math
import operator

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

import hetra.numpy as hnp
from hetra import _core
from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base.arguments import as_any_array, as_array, is_on_device
from hetra.numpy._base.dispatch import implements
from hetra.numpy._base.host import to_host
from hetra.numpy._base.primitives import primitives
from hetra.numpy._base.typing import ArrayLike, Result, Shape
from hetra.numpy._manipulation.reshaping import with_rank

__all__ = ["repeat", "resize", "tile"]


def extents_of(shape: ArrayLike) -> tuple[int, ...]:
    """Return an integer, or a sequence of them, as a tuple."""
    shape = to_host(shape)
    return tuple(map(operator.index, shape if np.iterable(shape) else [shape]))


@implements(np.tile)
def tile(A: ArrayLike, reps: Shape) -> Result:
    x, counts = as_any_array(A), extents_of(reps)
    if min(counts, default=0) < 0:
        raise ValueError(f"negative dimensions are not allowed, but reps is {counts}")
    return primitives.tile(x, counts)


def _counts(repeats: ArrayLike) -> int | ndarray:
    if isinstance(repeats, ndarray) and not np.can_cast(repeats.dtype, np.intp):
        raise TypeError(
            f"Cannot cast repeats from {repeats.dtype!r} to int64 according to the rule 'safe'; "
            "convert them with astype"
        )
    if not is_on_device(repeats) and np.ndim(repeats) == 0:
        return int(repeats)
    return as_array(repeats, np.intp)


@implements(np.repeat)
def repeat(a: ArrayLike, repeats: ArrayLike, axis: int | None = None) -> Result:
    x, counts = with_rank(as_any_array(a), 1), _counts(repeats)
    if axis is None:
        x, axis = x.reshape(-1), 0
    axis = normalize_axis_index(axis, x.ndim)
    if not isinstance(counts, int) and not _core.are_within(counts, 0, np.iinfo(np.intp).max):
        raise ValueError(f"repeats may not contain negative values, such as {counts.min()}")
    return primitives.repeat(x, counts, axis=axis)


@implements(np.resize)
def resize(a: ArrayLike, new_shape: Shape) -> Result:
    flat, shape = as_any_array(a).reshape(-1), extents_of(new_shape)
    if min(shape, default=0) < 0:
        raise ValueError(f"all elements of `new_shape` must be non-negative, not {shape}")
    size = math.prod(shape)
    if size == 0 or flat.size == 0:
        return hnp.zeros_like(flat, shape=shape)
    copies = -(-size // flat.size)
    return primitives.tile(flat[:size], copies)[:size].reshape(shape)
