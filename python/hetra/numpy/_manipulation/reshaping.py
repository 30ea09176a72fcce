"""Functions that change an array's shape or the order of its axes."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base.arguments import as_any_array, as_array, deliver, order_letter, stand_in
from hetra.numpy._base.dispatch import implements
from hetra.numpy._base.primitives import primitives
from hetra.numpy._base.typing import ArrayLike, Axes, Result, Shape

__all__ = [
    "atleast_1d",
    "atleast_2d",
    "atleast_3d",
    "broadcast_arrays",
    "broadcast_to",
    "expand_dims",
    "matrix_transpose",
    "moveaxis",
    "permute_dims",
    "ravel",
    "reshape",
    "rollaxis",
    "squeeze",
    "swapaxes",
    "transpose",
]


def _like(source: ArrayLike, result: ndarray) -> Result:
    """Return `result`, as an element if it has no axes and was made from one."""
    return deliver(result) if isinstance(source, np.generic) else result


def with_rank(x: ndarray, rank: int) -> ndarray:
    """Return `x` with axes of length one put first until it has at least `rank` axes."""
    return x if x.ndim >= rank else x[(None,) * (rank - x.ndim)]


@implements(np.reshape)
def reshape(a: ArrayLike, /, shape: Shape, order: str = "C", *, copy: bool | None = None) -> Result:
    x, letter = as_any_array(a), order_letter(order, "C")
    if letter == "K":
        raise ValueError("order 'K' is not permitted for reshaping")
    if letter == "A":
        letter = "F" if x.flags.fnc else "C"
    try:
        return _like(a, primitives.reshape(x, shape, order=letter, copy=copy))
    except ValueError as error:
        stand_in(x).reshape(shape)  # NumPy says what is wrong with a shape.
        if copy is False:
            raise ValueError(f"Unable to avoid creating a copy while reshaping: {error}") from None
        raise


@implements(np.ravel)
def ravel(a: ArrayLike, order: str = "C") -> ndarray:
    x, letter = as_any_array(a), order_letter(order, "C")
    if letter == "K":
        x = transpose(x, _axes_in_memory_order(x))
    elif letter == "F" or (letter == "A" and x.flags.fnc):
        x = x.T
    flat: ndarray = primitives.reshape(x, -1, copy=not x.flags.c_contiguous)
    return flat


def _axes_in_memory_order(x: ndarray) -> list[int]:
    """Return the axes from the longest stride to the shortest.

    A broadcast axis has no place in memory, so it moves only to let another pass.
    """
    steps = [abs(step) if n > 1 else 0 for n, step in zip(x.shape, x.strides, strict=True)]
    axes: list[int] = []
    for axis in reversed(range(x.ndim)):
        longer = [i for i, other in enumerate(axes) if steps[other] > steps[axis] > 0]
        axes.insert(longer[-1] + 1 if longer else 0, axis)
    return axes


# The order of the axes


@implements(np.transpose)
def transpose(a: ArrayLike, axes: Axes = None) -> Result:
    x = as_any_array(a)
    return _like(a, x.T if axes is None else primitives.permute_dims(x, axes))


permute_dims = transpose


@implements(np.matrix_transpose)
def matrix_transpose(x: ArrayLike, /) -> Result:
    array = as_any_array(x)
    if array.ndim < 2:
        raise ValueError(f"Input array must be at least 2-dimensional, but has shape {array.shape}")
    return primitives.matrix_transpose(array)


@implements(np.swapaxes)
def swapaxes(a: ArrayLike, axis1: int, axis2: int) -> Result:
    return primitives.swapaxes(as_any_array(a), axis1, axis2)


@implements(np.moveaxis)
def moveaxis(a: ArrayLike, source: int | Sequence[int], destination: int | Sequence[int]) -> Result:
    x = as_any_array(a)
    sources = normalize_axis_tuple(source, x.ndim, "source")
    destinations = normalize_axis_tuple(destination, x.ndim, "destination")
    if len(sources) != len(destinations):
        raise ValueError(
            "`source` and `destination` arguments must have the same number of elements, not "
            f"{len(sources)} and {len(destinations)}"
        )
    return primitives.moveaxis(x, sources, destinations)


@implements(np.rollaxis)
def rollaxis(a: ArrayLike, axis: int, start: int = 0) -> Result:
    x = as_any_array(a)
    axis, start = normalize_axis_index(axis, x.ndim), operator.index(start)
    if not -x.ndim <= start <= x.ndim:
        raise np.exceptions.AxisError(f"start must be from {-x.ndim} to {x.ndim}, not {start}")
    before = start + x.ndim if start < 0 else start
    return primitives.moveaxis(x, axis, before - (axis < before))


# Axes of length one


@implements(np.squeeze)
def squeeze(a: ArrayLike, axis: Axes = None) -> Result:
    x = as_any_array(a)
    if x.ndim == 0 and axis in (0, -1):
        axis = None
    return _like(a, primitives.squeeze(x, axis))


@implements(np.expand_dims)
def expand_dims(a: ArrayLike, axis: int | Sequence[int]) -> Result:
    return primitives.expand_dims(as_any_array(a), axis)


def _one_or_each(function: Callable[[ndarray], ndarray], arrays: tuple[ArrayLike, ...]) -> Result:
    results = tuple(function(as_any_array(x)) for x in arrays)
    return results[0] if len(results) == 1 else results


@implements(np.atleast_1d)
def atleast_1d(*arys: ArrayLike) -> Result:
    return _one_or_each(lambda x: with_rank(x, 1), arys)


@implements(np.atleast_2d)
def atleast_2d(*arys: ArrayLike) -> Result:
    return _one_or_each(lambda x: with_rank(x, 2), arys)


@implements(np.atleast_3d)
def atleast_3d(*arys: ArrayLike) -> Result:
    return _one_or_each(lambda x: x if x.ndim >= 3 else with_rank(x, 2)[..., None], arys)


# Broadcasting


@implements(np.broadcast_to)
def broadcast_to(array: ArrayLike, shape: Shape, subok: bool = False) -> Result:
    view = primitives.broadcast_to(as_any_array(array) if subok else as_array(array), shape)
    view.flags.writeable = False
    return view


@implements(np.broadcast_arrays)
def broadcast_arrays(*args: ArrayLike, subok: bool = False) -> tuple[Any, ...]:
    arrays = [as_any_array(x) if subok else as_array(x) for x in args]
    shape = np.broadcast_shapes(*(x.shape for x in arrays))
    return tuple(x if x.shape == shape else primitives.broadcast_to(x, shape) for x in arrays)
