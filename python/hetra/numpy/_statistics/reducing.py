"""What all reductions share: their axes, masks, weights and types, warnings, and the result."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base import native
from hetra.numpy._base.arguments import as_array, deliver
from hetra.numpy._base.placement import is_strict
from hetra.numpy._base.primitives import primitives
from hetra.numpy._base.types import element_type
from hetra.numpy._base.typing import NO_VALUE, ArrayLike, Axes, DType, Result
from hetra.numpy._base.warnings import warn
from hetra.numpy._ufuncs.ufunc import as_mask

ALL_NAN = "All-NaN slice encountered"
NO_FREEDOM = "Degrees of freedom <= 0 for slice"


def is_set(flag: Any) -> bool:
    """Return the value of a flag that may be left out, such as `keepdims`."""
    return flag is not NO_VALUE and bool(flag)


def mask_of(where: Any) -> Any:
    """Return a `where` argument as an array of bools, or as True if it leaves nothing out."""
    return True if where is NO_VALUE or where is True else as_mask(where)


def checked_axis(axis: Any, ndim: int) -> int:
    """Return one axis, counted from the start."""
    if type(axis) is bool:
        raise TypeError("an integer is required for the axis, not a bool")
    return normalize_axis_index(axis, ndim)


def reduced_axes(x: ndarray, axis: Any) -> tuple[int, ...]:
    """Return the axes that an integer, a tuple or None names, counted from the start."""
    if axis is None:
        return tuple(range(x.ndim))
    if not isinstance(axis, tuple):
        return (checked_axis(axis, x.ndim),)
    axes = tuple([checked_axis(one, x.ndim) for one in axis])
    if len(set(axes)) != len(axes):
        raise ValueError(f"duplicate value in 'axis': {axis}")
    return axes


def listed_axes(x: ndarray, axis: Axes) -> tuple[int, ...]:
    """Like `reduced_axes`, for the functions that take any sequence of axes."""
    return normalize_axis_tuple(range(x.ndim) if axis is None else axis, x.ndim, "axis")


def reduced_shape(x: ndarray, axes: tuple[int, ...], keepdims: bool) -> list[int]:
    """Return the shape of the result."""
    return [1 if i in axes else n for i, n in enumerate(x.shape) if keepdims or i not in axes]


def as_rows(x: ndarray, axes: tuple[int, ...]) -> ndarray:
    """Return `x` with the reduced axes joined into a first one."""
    moved = primitives.moveaxis(x, axes, tuple(range(len(axes))))
    length = math.prod(moved.shape[: len(axes)])
    return as_array(moved.reshape(length, *moved.shape[len(axes) :]))


def aligned_weights(weights: ArrayLike, x: ndarray, axis: Axes) -> ndarray:
    """Return weights that broadcast against `x`, given for each element or just along `axis`."""
    given = as_array(weights)
    if given.shape == x.shape:
        return given
    if axis is None:
        raise TypeError("Axis must be specified when shapes of a and weights differ.")
    axes = listed_axes(x, axis)
    if given.shape != (along := tuple(x.shape[i] for i in axes)):
        raise ValueError(
            "Shape of weights must be consistent with shape of a along specified axis: "
            f"pass {along} or {x.shape}, not {given.shape}"
        )
    padded = given[(..., *(None,) * (x.ndim - len(axes)))]
    return as_array(primitives.moveaxis(padded, tuple(range(len(axes))), axes))


def can_hold_nan(x: ndarray) -> bool:
    """Return whether the type of `x` has a NaN."""
    return x.dtype.kind in "fc"


def fractional_type(x: ndarray) -> DType:
    """Return the type of a statistic of `x` that need not be a whole number."""
    return x.dtype if can_hold_nan(x) else element_type(np.float64)


def summing_type(dtype: DType) -> DType:
    """Return `dtype`, but float32 for float16, in which sums and squares soon overflow."""
    return np.dtype(np.float32) if dtype.char == "e" else dtype


def with_nan_as(x: ndarray, value: float) -> ndarray:
    """Return `x` in its own class, with `value` for each NaN."""
    if not can_hold_nan(x):
        return x
    plain = as_array(x)
    replaced: ndarray = primitives.where(primitives.isnan(plain), value, plain)
    return replaced if plain is x else x.__array_wrap__(replaced)


def warn_if_any(found: Callable[[], ArrayLike], message: str) -> None:
    """Warn of what only the values show. Looking waits for the queue."""
    if is_strict.get():
        return
    truths = found()
    if truths if isinstance(truths, np.generic) else as_array(truths).any():
        warn(message)


def warn_unless_positive(count: Any, message: str) -> None:
    """Warn if `count` is not positive: a Python number from the shape, or else the values'."""
    if type(count) not in (int, float):
        warn_if_any(lambda: count <= 0, message)
    elif count <= 0:
        warn(message)


def finish(result: ndarray, source: ndarray, out: Any, *, keeps_array: bool = False) -> Result:
    """Return a reduction of `source`: cast into `out`, in its subclass, or as an element."""
    if out is not None:
        return deliver(result, out, "unsafe")
    is_element = result.ndim == 0 and not keeps_array
    if type(source) is not ndarray:
        return source.__array_wrap__(result, None, is_element)
    return native.as_result(result) if is_element else result
