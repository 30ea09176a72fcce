"""Differences, integrals and interpolation of sampled functions."""

import math
import operator
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

import hetra.numpy as hnp
from hetra import _core
from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base import native
from hetra.numpy._base.arguments import as_any_array, as_array, deliver
from hetra.numpy._base.dispatch import implements
from hetra.numpy._base.primitives import primitives
from hetra.numpy._base.typing import NO_VALUE, ArrayLike, Axes, Result
from hetra.numpy._base.warnings import warn

__all__ = ["diff", "ediff1d", "gradient", "interp", "trapezoid", "unwrap"]


def _part(x: ndarray, axis: int, start: int | None, stop: int | None, step: int = 1) -> ndarray:
    """Return `x[start:stop:step]` along an axis."""
    return x[(slice(None),) * normalize_axis_index(axis, x.ndim) + (slice(start, stop, step),)]


def _as_factor(obj: ArrayLike) -> Any:
    """Return an operand in which a Python number stays weak."""
    return obj if type(obj) in (int, float, complex) else as_any_array(obj)


# Differences


@implements(np.diff)
def diff(
    a: ArrayLike,
    n: int = 1,
    axis: int = -1,
    prepend: ArrayLike = NO_VALUE,
    append: ArrayLike = NO_VALUE,
) -> Result:
    if n == 0:
        return a
    if n < 0:
        raise ValueError(f"order must be non-negative but got {n!r}")
    x = as_any_array(a)
    if x.ndim == 0:
        raise ValueError("diff requires input that is at least one dimensional")
    axis = normalize_axis_index(axis, x.ndim)
    if prepend is not NO_VALUE or append is not NO_VALUE:
        layer = (*x.shape[:axis], 1, *x.shape[axis + 1 :])
        parts = [as_any_array(part) for part in (prepend, x, append) if part is not NO_VALUE]
        x = hnp.concatenate(
            [p if p.ndim else primitives.broadcast_to(p, layer) for p in parts], axis
        )
    return primitives.diff(x, axis=axis, n=operator.index(n))


@implements(np.ediff1d)
def ediff1d(ary: ArrayLike, to_end: ArrayLike = None, to_begin: ArrayLike = None) -> Result:
    x = as_any_array(ary).reshape(-1)

    def margin(name: str, given: ArrayLike) -> list[ndarray]:
        if given is None:
            return []
        values = as_array(given).reshape(-1)
        if not np.can_cast(values.dtype, x.dtype, "same_kind"):
            raise TypeError(
                f"dtype of `{name}` must be compatible with input `ary` under the `same_kind` "
                f"rule, and {values.dtype} does not fit in {x.dtype}"
            )
        return [as_array(values, x.dtype)]

    parts = [*margin("to_begin", to_begin), x[1:] - x[:-1], *margin("to_end", to_end)]
    return parts[0] if len(parts) == 1 else x.__array_wrap__(hnp.concatenate(parts))


def _even_gradient(f: ndarray, axis: int, step: Any, edge_order: int) -> ndarray:
    result = hnp.empty_like(f)
    y, slopes = primitives.swapaxes(f, 0, axis), primitives.swapaxes(result, 0, axis)
    slopes[1:-1] = (y[2:] - y[:-2]) / (2.0 * step)
    if edge_order == 1:
        slopes[0] = (y[1] - y[0]) / step
        slopes[-1] = (y[-1] - y[-2]) / step
    else:
        slopes[0] = (-1.5 * y[0] + 2 * y[1] - 0.5 * y[2]) / step
        slopes[-1] = (0.5 * y[-3] - 2 * y[-2] + 1.5 * y[-1]) / step
    return result


def _gradient_along(f: ndarray, axis: int, spacing: Any, edge_order: int) -> ndarray:
    length = f.shape[axis]
    if length <= edge_order:
        raise ValueError(
            "Shape of array too small to calculate a numerical gradient, at least (edge_order + 1) "
            f"elements are required, and axis {axis} has {length}"
        )
    shape = getattr(spacing, "shape", ())
    if not shape:
        return _even_gradient(f, axis, spacing, edge_order)
    if len(shape) > 1:
        raise ValueError(f"distances must be either scalars or 1d, not of shape {shape}")
    if shape != (length,):
        raise ValueError(
            "when 1d, distances must match the length of the corresponding dimension, "
            f"which is {length} and not {shape[0]}"
        )
    slopes: ndarray = primitives.gradient(f, spacing, axis=axis, edge_order=edge_order)
    return slopes


@implements(np.gradient)
def gradient(f: ArrayLike, *varargs: ArrayLike, axis: Axes = None, edge_order: int = 1) -> Result:
    x = as_any_array(f)
    if x.dtype.kind in "iu":
        x = as_any_array(x, float)
    axes = range(x.ndim) if axis is None else normalize_axis_tuple(axis, x.ndim)
    spacings = [_as_factor(spacing) for spacing in varargs or (1.0,)]
    if len(spacings) == 1 and not getattr(spacings[0], "shape", ()):
        spacings *= len(axes)
    if len(spacings) != len(axes):
        raise TypeError(
            f"invalid number of arguments: give one step, or a spacing for each of {len(axes)} axes"
        )
    if edge_order not in (1, 2):
        raise ValueError(f"'edge_order' must be 1 or 2, not {edge_order!r}")
    results = tuple(
        _gradient_along(x, along, spacing, edge_order)
        for along, spacing in zip(axes, spacings, strict=True)
    )
    return results[0] if len(results) == 1 else results


# Sums


@implements(np.trapezoid)
def trapezoid(y: ArrayLike, x: ArrayLike = None, dx: ArrayLike = 1.0, axis: int = -1) -> Result:
    values = as_any_array(y)
    axis = normalize_axis_index(axis, values.ndim)
    if x is None:
        widths = _as_factor(dx)
        if type(widths) in (int, float) and values.dtype.char in "fd" and values.shape[axis] > 2:
            # With one width, each inner sample counts whole, and the ends half.
            ends = _part(values, axis, None, None, values.shape[axis] - 1)
            return (hnp.sum(_part(values, axis, 1, -1), axis) + hnp.sum(ends, axis) * 0.5) * widths
    elif (points := as_any_array(x)).ndim == 1:
        widths = diff(points)[(slice(None),) + (None,) * (values.ndim - 1 - axis)]
    else:
        widths = diff(points, axis=axis - values.ndim)
    later, earlier = _part(values, axis, 1, None), _part(values, axis, None, -1)
    return hnp.sum(widths * (later + earlier) * 0.5, axis - values.ndim)


if hasattr(np, "trapz"):  # NumPy 2.4 removed it.

    @implements(vars(np)["trapz"])
    def trapz(y: ArrayLike, x: ArrayLike = None, dx: ArrayLike = 1.0, axis: int = -1) -> Result:
        warn("`trapz` is deprecated. Use `trapezoid` instead", DeprecationWarning)
        return trapezoid(y, x, dx, axis)

    __all__ += ["trapz"]


@implements(np.unwrap)
def unwrap(
    p: ArrayLike, discont: float | None = None, axis: int = -1, *, period: float = math.tau
) -> Result:
    phases = as_any_array(p)
    jumps = diff(phases, axis=axis)
    dtype = np.result_type(jumps.dtype, getattr(period, "dtype", period))
    is_whole = dtype.kind in "iu"
    half = period // 2 if is_whole else period / 2
    wrapped = (jumps + half) % period - half
    if not is_whole or period % 2 == 0:  # A jump of just half a period keeps its direction.
        wrapped = hnp.where((wrapped == -half) & (jumps > 0), half, wrapped)
    is_small = abs(jumps) < (period / 2 if discont is None else discont)
    corrections = hnp.cumsum(hnp.where(is_small, 0, wrapped - jumps), axis)
    result = hnp.array(phases, dtype, subok=True)
    _part(result, axis, 1, None)[...] = _part(phases, axis, 1, None) + corrections
    return result


# Interpolation


def _as_real(obj: ArrayLike, name: str) -> ndarray:
    x = as_array(obj)
    if x.dtype.kind == "c":
        raise TypeError(f"{name} must be real, and cannot be cast from {x.dtype} to float64")
    return as_array(x, float)


def _periodic(xp: ndarray, fp: ndarray, period: float) -> tuple[ndarray, ndarray]:
    """Return the samples of one period in order, with one of each neighbouring period."""
    phases = xp % period
    order = primitives.argsort(phases)
    xp, fp = primitives.take(phases, order), primitives.take(fp, order)
    return (
        hnp.concatenate([xp[-1:] - period, xp, xp[:1] + period]),
        hnp.concatenate([fp[-1:], fp, fp[:1]]),
    )


def _on_segments(x: ndarray, xp: ndarray, fp: ndarray) -> ndarray:
    return as_array(native.adopted(_core.interpolate_linearly(x, xp, fp), None))


@implements(np.interp)
def interp(
    x: ArrayLike,
    xp: ArrayLike,
    fp: ArrayLike,
    left: ArrayLike = None,
    right: ArrayLike = None,
    period: float | None = None,
) -> Result:
    queries, xp, fp = _as_real(x, "x"), _as_real(xp, "xp"), as_array(fp)
    fp = as_array(fp, complex if fp.dtype.kind == "c" else float)
    if xp.ndim != 1 or fp.ndim != 1:
        raise ValueError(
            f"Data points must be 1-D sequences, not of shapes {xp.shape} and {fp.shape}"
        )
    if len(xp) != len(fp):
        raise ValueError(f"fp and xp are not of the same length: {len(fp)} and {len(xp)}")
    if period == 0:
        raise ValueError("period must be a non-zero value")
    if queries.size == 0:
        return hnp.empty(queries.shape, fp.dtype)
    if xp.size == 0:
        raise ValueError("array of sample points is empty")

    if period is not None:
        queries, (xp, fp) = as_array(queries % abs(period)), _periodic(xp, fp, abs(period))
        left = right = None
    if fp.dtype.kind == "c":
        values = hnp.empty(queries.shape, fp.dtype)
        values.real, values.imag = (_on_segments(queries, xp, part) for part in (fp.real, fp.imag))
    else:
        values = _on_segments(queries, xp, fp)
    for given, is_beyond, end in ((left, operator.lt, 0), (right, operator.gt, -1)):
        if given is not None:
            outside = as_array(given).reshape(()).astype(fp.dtype, casting="same_kind")
            values = hnp.where(is_beyond(queries, xp[end]), outside, values)
    return deliver(as_array(hnp.asarray(values, order="C")))
