"""Sums, products, extremes and truth along axes, with NaN or without it."""

from collections.abc import Callable
from typing import Any

import numpy as np

import hetra.numpy as hnp
from hetra import _core
from hetra.numpy._base import native
from hetra.numpy._base.arguments import as_any_array, as_array
from hetra.numpy._base.dispatch import implements
from hetra.numpy._base.typing import NO_VALUE, ArrayLike, Axes, DTypeLike, Result
from hetra.numpy._statistics.reducing import (
    ALL_NAN,
    checked_axis,
    finish,
    is_set,
    reduced_axes,
    warn_if_any,
    with_nan_as,
)
from hetra.numpy._ufuncs.folds import reduce
from hetra.numpy._ufuncs.ufunc import ufunc

__all__ = [
    "all",
    "amax",
    "amin",
    "any",
    "argmax",
    "argmin",
    "count_nonzero",
    "max",
    "min",
    "nanargmax",
    "nanargmin",
    "nanmax",
    "nanmin",
    "nanprod",
    "nansum",
    "prod",
    "ptp",
    "sum",
]


@implements(np.sum)
def sum(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: Any = None,
    keepdims: bool = NO_VALUE,
    initial: Any = NO_VALUE,
    where: Any = NO_VALUE,
) -> Result:
    return reduce(hnp.add, a, axis, dtype, out, keepdims, initial, where)


@implements(np.prod)
def prod(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: Any = None,
    keepdims: bool = NO_VALUE,
    initial: Any = NO_VALUE,
    where: Any = NO_VALUE,
) -> Result:
    return reduce(hnp.multiply, a, axis, dtype, out, keepdims, initial, where)


@implements(np.nansum)
def nansum(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: Any = None,
    keepdims: bool = NO_VALUE,
    initial: Any = NO_VALUE,
    where: Any = NO_VALUE,
) -> Result:
    x = with_nan_as(as_any_array(a), 0)
    return reduce(hnp.add, x, axis, dtype, out, keepdims, initial, where)


@implements(np.nanprod)
def nanprod(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: Any = None,
    keepdims: bool = NO_VALUE,
    initial: Any = NO_VALUE,
    where: Any = NO_VALUE,
) -> Result:
    x = with_nan_as(as_any_array(a), 1)
    return reduce(hnp.multiply, x, axis, dtype, out, keepdims, initial, where)


@implements(np.all)
def all(
    a: ArrayLike,
    axis: Axes = None,
    out: Any = None,
    keepdims: bool = NO_VALUE,
    *,
    where: Any = NO_VALUE,
) -> Result:
    return reduce(hnp.logical_and, a, axis, bool, out, keepdims, where=where)


@implements(np.any)
def any(
    a: ArrayLike,
    axis: Axes = None,
    out: Any = None,
    keepdims: bool = NO_VALUE,
    *,
    where: Any = NO_VALUE,
) -> Result:
    return reduce(hnp.logical_or, a, axis, bool, out, keepdims, where=where)


@implements(np.count_nonzero)
def count_nonzero(a: ArrayLike, axis: Axes = None, *, keepdims: bool = False) -> Result:
    x = as_array(a)
    axes = () if x.ndim == 0 and axis in (0, -1) else reduced_axes(x, axis)
    return native.as_result(_core.count_nonzero(x, axes, is_set(keepdims), None))


# Extremes


@implements(np.max, np.amax)
def max(
    a: ArrayLike,
    axis: Axes = None,
    out: Any = None,
    keepdims: bool = NO_VALUE,
    initial: Any = NO_VALUE,
    where: Any = NO_VALUE,
) -> Result:
    return reduce(hnp.maximum, a, axis, None, out, keepdims, initial, where)


@implements(np.min, np.amin)
def min(
    a: ArrayLike,
    axis: Axes = None,
    out: Any = None,
    keepdims: bool = NO_VALUE,
    initial: Any = NO_VALUE,
    where: Any = NO_VALUE,
) -> Result:
    return reduce(hnp.minimum, a, axis, None, out, keepdims, initial, where)


amax, amin = max, min


@implements(np.ptp)
def ptp(a: ArrayLike, axis: Axes = None, out: Any = None, keepdims: bool = NO_VALUE) -> Result:
    x, keepdims = as_any_array(a), is_set(keepdims)
    return hnp.subtract(max(x, axis, keepdims=keepdims), min(x, axis, keepdims=keepdims), out=out)


if hasattr(np, "minmax"):  # Since NumPy 2.6.
    __all__ += ["minmax"]

    @implements(vars(np)["minmax"])
    def minmax(
        a: ArrayLike,
        axis: Axes = None,
        out: Any = None,
        keepdims: bool = NO_VALUE,
        initial: Any = NO_VALUE,
        where: Any = NO_VALUE,
    ) -> tuple[Result, Result]:
        if not isinstance(out, tuple | None):
            raise TypeError(
                "'out' must be a tuple of arrays: one for the minimum, one for the maximum"
            )
        outs = (None, None) if out is None else out
        initials = initial if isinstance(initial, tuple) else (initial, initial)
        if len(outs) != 2 or len(initials) != 2:
            raise ValueError(
                "a tuple for 'out' or 'initial' must have one entry for each of 2 results"
            )
        x = as_any_array(a)
        if outs[0] is not None:  # It may overlap `x`, which the second reduction still reads.
            x = x.copy()
        least, most = (
            extreme(x, axis, target, keepdims, start, where)
            for extreme, target, start in zip((min, max), outs, initials, strict=True)
        )
        return least, most


def _extreme_number(op: ufunc, a: ArrayLike, axis: Axes, *options: Any) -> Result:
    result = reduce(op, a, axis, None, *options)
    warn_if_any(lambda: result != result, ALL_NAN)
    return result


@implements(np.nanmax)
def nanmax(
    a: ArrayLike,
    axis: Axes = None,
    out: Any = None,
    keepdims: bool = NO_VALUE,
    initial: Any = NO_VALUE,
    where: Any = NO_VALUE,
) -> Result:
    return _extreme_number(hnp.fmax, a, axis, out, keepdims, initial, where)


@implements(np.nanmin)
def nanmin(
    a: ArrayLike,
    axis: Axes = None,
    out: Any = None,
    keepdims: bool = NO_VALUE,
    initial: Any = NO_VALUE,
    where: Any = NO_VALUE,
) -> Result:
    return _extreme_number(hnp.fmin, a, axis, out, keepdims, initial, where)


# Their positions


def _position(
    primitive: Callable[..., Any], a: ArrayLike, axis: int | None, out: Any, keepdims: bool
) -> Result:
    x = as_any_array(a)
    if axis is not None:
        axis = checked_axis(axis, x.ndim or 1)
    if x.ndim == 0:
        axis = None
    if (x.size if axis is None else x.shape[axis]) == 0:
        name = primitive.__name__.removeprefix("nan")
        raise ValueError(f"attempt to get {name} of an empty sequence: the shape is {x.shape}")
    if out is not None and not np.can_cast(getattr(out, "dtype", object), np.intp):
        raise TypeError("out receives positions, so it must be an array of integers that fit intp")
    found = native.adopted(primitive(x, axis, is_set(keepdims), None), None)
    return finish(found, x if found.ndim else found, out)


@implements(np.argmax)
def argmax(
    a: ArrayLike, axis: int | None = None, out: Any = None, *, keepdims: bool = NO_VALUE
) -> Result:
    return _position(_core.argmax, a, axis, out, keepdims)


@implements(np.argmin)
def argmin(
    a: ArrayLike, axis: int | None = None, out: Any = None, *, keepdims: bool = NO_VALUE
) -> Result:
    return _position(_core.argmin, a, axis, out, keepdims)


@implements(np.nanargmax)
def nanargmax(
    a: ArrayLike, axis: int | None = None, out: Any = None, *, keepdims: bool = NO_VALUE
) -> Result:
    return _position(_core.nanargmax, a, axis, out, keepdims)


@implements(np.nanargmin)
def nanargmin(
    a: ArrayLike, axis: int | None = None, out: Any = None, *, keepdims: bool = NO_VALUE
) -> Result:
    return _position(_core.nanargmin, a, axis, out, keepdims)
