"""Coordinates and indices of the points of a grid."""

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

import hetra.numpy as hnp
from hetra import _core
from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base import native
from hetra.numpy._base.arguments import (
    as_any_array,
    as_array,
    deliver,
    is_host_number,
    order_letter,
)
from hetra.numpy._base.dispatch import implements
from hetra.numpy._base.host import to_host
from hetra.numpy._base.primitives import primitives
from hetra.numpy._base.types import StaysInNumPy
from hetra.numpy._base.typing import ArrayLike, DeviceLike, DTypeLike, Result, Shape

__all__ = ["fromfunction", "indices", "ix_", "meshgrid", "ravel_multi_index", "unravel_index"]


def open_grid(vectors: Sequence[ndarray]) -> tuple[ndarray, ...]:
    """Return each vector along an axis of its own, so that they broadcast to a grid."""
    rank = len(vectors)
    return tuple(
        x.reshape([x.size if axis == own else 1 for axis in range(rank)])
        for own, x in enumerate(vectors)
    )


def dense_grid(vectors: Sequence[ndarray], dtype: DTypeLike) -> ndarray:
    """Return the broadcast `open_grid`, stacked along a first axis."""
    grid = hnp.empty((len(vectors), *map(len, vectors)), dtype)
    for axis, coordinates in enumerate(open_grid(vectors)):
        grid[axis] = coordinates
    return grid


@implements(np.meshgrid)
def meshgrid(
    *xi: ArrayLike, copy: bool = True, sparse: bool = False, indexing: str = "xy"
) -> tuple[ndarray, ...]:
    if indexing not in ("xy", "ij"):
        raise ValueError(f"Valid values for `indexing` are 'xy' and 'ij', not {indexing!r}")
    grids = open_grid([as_any_array(x) for x in xi])
    if indexing == "xy" and len(grids) > 1:
        grids = tuple(primitives.swapaxes(x, 0, 1) for x in grids)
    if not sparse:
        shape = np.broadcast_shapes(*(x.shape for x in grids))
        grids = tuple(primitives.broadcast_to(x, shape) for x in grids)
    return tuple(x.copy() for x in grids) if copy else grids


@implements(np.indices)
def indices(
    dimensions: Sequence[int],
    dtype: DTypeLike = int,
    sparse: bool = False,
    *,
    device: DeviceLike = None,
) -> Result:
    extents = [operator.index(extent) for extent in to_host(dimensions)]
    if min(extents, default=0) < 0:
        raise ValueError(f"negative dimensions are not allowed, and these are {extents}")
    vectors = [as_array(hnp.arange(extent, dtype=dtype)) for extent in extents]
    return open_grid(vectors) if sparse else dense_grid(vectors, dtype)


@implements(np.fromfunction)
def fromfunction(
    function: Callable[..., Any],
    shape: Sequence[int],
    *,
    dtype: DTypeLike = float,
    device: DeviceLike = None,
    like: ArrayLike = None,
    **kwargs: Any,
) -> Any:
    return function(*indices(shape, dtype), **kwargs)


def _cross_index(sequence: ArrayLike) -> ndarray:
    x = as_any_array(sequence)
    if x.ndim != 1:
        raise ValueError(f"Cross index must be 1 dimensional, not of shape {x.shape}")
    if x.size == 0 and not isinstance(sequence, ndarray):
        return as_array(x, np.intp)
    return primitives.nonzero(x)[0] if x.dtype.kind == "b" else x


@implements(np.ix_)
def ix_(*args: ArrayLike) -> tuple[ndarray, ...]:
    return open_grid([_cross_index(sequence) for sequence in args])


# Between flat indices and coordinates


def _as_indices(obj: ArrayLike) -> ndarray:
    x = as_array(obj)
    if x.dtype.kind in "biu":
        return as_array(x, np.intp)
    if x.size == 0 and not isinstance(obj, ndarray):
        raise TypeError(
            "indices must be integral: the provided empty sequence was taken for floats; pass "
            "array(indices, dtype=intp)"
        )
    raise TypeError(f"only int indices permitted, not {x.dtype}; convert them with astype")


def _extents_and_strides(shape: Shape, order: str) -> tuple[list[int], list[int]]:
    """Return a shape as a list, with the step of the flat index along each axis."""
    extents = [operator.index(extent) for extent in np.atleast_1d(to_host(shape)).tolist()]
    if min(extents, default=0) < 0 or math.prod(extents) > np.iinfo(np.intp).max:
        raise ValueError(f"invalid dims: {shape} is negative, or too large for an intp to count")
    letter = order_letter(order, "C")
    if letter not in "CF":
        raise ValueError(f"only 'C' or 'F' order is permitted, not {order!r}")
    faster = (extents[i + 1 :] if letter == "C" else extents[:i] for i in range(len(extents)))
    return extents, [math.prod(axes) for axes in faster]


@implements(np.unravel_index)
def unravel_index(indices: ArrayLike, shape: Shape, order: str = "C") -> tuple[Result, ...]:
    if is_host_number(indices) and not native.holds_arrays(shape):
        raise StaysInNumPy
    flat = _as_indices(indices)
    extents, strides = _extents_and_strides(shape, order)
    size = math.prod(extents)
    if not _core.are_within(flat, 0, size):
        outside = flat[(flat < 0) | (flat >= size)][0]
        raise ValueError(f"index {outside} is out of bounds for array with size {size}")
    if flat.ndim and not extents:
        raise ValueError("multiple indices are not supported for 0d arrays")
    coordinates = []
    for extent, stride in zip(extents, strides, strict=True):
        steps = flat // stride if stride > 1 else flat
        is_slowest = stride > 1 and stride * extent == size
        coordinates.append(steps if is_slowest else steps % max(extent, 1))
    return tuple(coordinates)


@implements(np.ravel_multi_index)
def ravel_multi_index(
    multi_index: ArrayLike, dims: Shape, mode: str | Sequence[str] = "raise", order: str = "C"
) -> Result:
    if not native.holds_arrays((multi_index, dims)) and all(map(is_host_number, multi_index)):
        raise StaysInNumPy
    extents, strides = _extents_and_strides(dims, order)
    coordinates = [_as_indices(x) for x in multi_index]
    if len(coordinates) != len(extents):
        raise ValueError(f"parameter multi_index must be a sequence of length {len(extents)}")
    modes = mode if isinstance(mode, list | tuple) else [mode] * len(extents)
    if len(modes) != len(extents) or not set(modes) <= {"raise", "wrap", "clip"}:
        raise ValueError(
            f"mode must be 'raise', 'wrap' or 'clip', or one for each axis, not {mode!r}"
        )
    shape = np.broadcast_shapes(*(x.shape for x in coordinates))
    if 0 in extents and 0 not in shape:
        raise ValueError(f"cannot unravel if shape has zero entries (is empty), as {dims} has")

    flat: Any = 0
    for x, extent, stride, rule in zip(coordinates, extents, strides, modes, strict=True):
        if rule != "raise":
            x = x % extent if rule == "wrap" else hnp.clip(x, 0, extent - 1)
        elif 0 not in shape and not _core.are_within(x, 0, extent):
            raise ValueError(f"invalid entry in coordinates array: one is outside the shape {dims}")
        flat = flat + (x if stride == 1 else x * stride)
    return deliver(as_array(flat))
