"""Medians and quantiles. Each group is partitioned at the few places where it is then read."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

import hetra.numpy as hnp
from hetra import _core
from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base import native
from hetra.numpy._base.arguments import as_any_array, as_array, convert, deliver, is_on_device
from hetra.numpy._base.dispatch import implements
from hetra.numpy._base.host import to_host
from hetra.numpy._base.placement import is_strict
from hetra.numpy._base.primitives import primitives
from hetra.numpy._base.types import StaysInNumPy, element_type, is_numeric
from hetra.numpy._base.typing import NO_VALUE, ArrayLike, Axes, DType, NumPyArray, Result
from hetra.numpy._base.warnings import warn
from hetra.numpy._statistics.bracketing import bracket
from hetra.numpy._statistics.estimators import ESTIMATORS, SELECTING
from hetra.numpy._statistics.reducing import (
    ALL_NAN,
    aligned_weights,
    as_rows,
    can_hold_nan,
    finish,
    fractional_type,
    is_set,
    listed_axes,
    reduced_shape,
    summing_type,
    warn_if_any,
)

__all__ = ["median", "nanmedian", "nanpercentile", "nanquantile", "percentile", "quantile"]


def _groups(x: ndarray, axes: tuple[int, ...]) -> ndarray:
    """Return a matrix with a row for each result, which holds the elements that go into it."""
    rows = as_rows(x, axes)
    return as_array(rows.reshape(len(rows), -1).T)


def _pick(rows: ndarray, index: Any) -> ndarray:
    """Return columns of `rows`. `index` is an integer, or a matrix with one row or one for each."""
    if index.ndim == 0:
        return rows[:, int(index), None]
    return as_array(primitives.take_along_axis(rows, as_array(index), axis=1, mode="clip"))


def _count(rows: ndarray, skips_nan: bool) -> Any:
    """Return how many elements of each row count: an int, or a column if that may differ.

    It is at least one, so a row of NaN alone gives its first.
    """
    if not skips_nan:
        return rows.shape[1]
    count = primitives.count_nonzero(rows == rows, axis=1, keepdims=True)
    if len(rows) > 1 or is_strict.get():
        warn_if_any(lambda: count == 0, ALL_NAN)
        return hnp.maximum(count, 1)
    if (numbers := count.item()) == 0:
        warn(ALL_NAN)
    return max(numbers, 1)


def _select(rows: ndarray, indices: list[Any], skips_nan: bool) -> tuple[list[ndarray], ndarray]:
    """Return what `_pick` would from sorted rows for each index, and a column for their NaN.

    Unless NaN is skipped, that column is NaN for each row that has one.
    """
    if is_on_device(indices[0]):
        ordered = primitives.sort(rows)
        return [_pick(ordered, index) for index in indices], ordered[:, -1:]
    ranks = np.reshape(indices, (len(indices), -1))
    if len(rows) == 1 and not is_strict.get() and (found := bracket(rows[0], ranks)):
        places = found.indices.reshape(np.shape(indices))
        greatest = primitives.max(rows, axis=1, keepdims=True)
        return [_pick(found.elements[None], index) for index in places], greatest
    last = [-1] if can_hold_nan(rows) and not skips_nan else []
    ordered = native.adopted(_core.partition(rows, ranks.ravel().tolist() + last, 1), None)
    return [_pick(ordered, index) for index in indices], ordered[:, -1:]


def _with_nan_spread(result: ndarray, last: ndarray) -> ndarray:
    """Return `result` with NaN for each row whose greatest element, in `last`, is NaN."""
    if not can_hold_nan(last):
        return result
    return as_array(primitives.where(primitives.isnan(last), last, result))


def _median(a: ArrayLike, axis: Axes, out: Any, keepdims: bool, *, skips_nan: bool) -> Result:
    source = as_any_array(a)
    x = as_array(source)
    axes, skips_nan = listed_axes(x, axis), skips_nan and can_hold_nan(x)
    if x.size == 0:
        return hnp.mean(source, axes, out=out, keepdims=keepdims)
    rows, dtype = _groups(x, axes), fractional_type(x)
    count = np.int64(0) + _count(rows, skips_nan)
    middles, last = _select(rows, [(count - 1) // 2, count // 2], skips_nan)
    low, high = (as_array(one, summing_type(dtype)) for one in middles)
    # Doubling a lone middle element could overflow.
    middle = primitives.where(low == high, low, (low + high) / 2)
    if not skips_nan:
        middle = _with_nan_spread(middle, last)
    shape = reduced_shape(x, axes, is_set(keepdims))
    return finish(as_array(middle, dtype).reshape(shape), source, out)


def _interpolate(low: ndarray, high: ndarray, share: Any) -> ndarray:
    """Start at the nearer end, so that both ends are exact and a greater share never gives less."""
    step = high - low
    if share.ndim == 0:
        share = float(share)
        return as_array(low + step * share if share < 0.5 else high - step * (1 - share))
    share = as_array(share, low.dtype)
    return as_array(hnp.where(share < 0.5, low + step * share, high - step * (1 - share)))


def _estimate(
    rows: ndarray, q: Any, method: str, dtype: DType, *, skips_nan: bool
) -> tuple[ndarray, ndarray]:
    """Return the quantiles of the rows, and the column for their NaN that `_select` gives."""
    n = count = _count(rows, skips_nan)
    if type(count) is not int:
        q = as_array(q)
        n = count.astype(q.dtype)
    position = np.maximum(ESTIMATORS[method](q, n), 0)
    whole = np.floor(position)
    index = np.minimum(whole.astype(np.intp), count - 1)
    if method in SELECTING or dtype.kind != "f":
        (element,), last = _select(rows, [index], skips_nan)
        return element, last
    neighbours, last = _select(rows, [index, np.minimum(index + 1, count - 1)], skips_nan)
    low, high = (as_array(one, summing_type(dtype)) for one in neighbours)
    return _interpolate(low, high, position - whole), last


def _weighted(ordered: ndarray, weights: ndarray, q: Any, *, skips_nan: bool) -> ndarray:
    """Return the first element of each row at which the share of the weight so far reaches `q`."""
    if (weights < 0).any():
        raise ValueError("Weights must be non-negative.")
    if skips_nan:
        weights = primitives.where(primitives.isnan(ordered), 0, weights)
    running = primitives.cumulative_sum(weights, axis=1, dtype=element_type(np.float64))
    total = running[:, -1:]
    is_usable = hnp.isfinite(total) & (total > 0)
    if skips_nan:
        is_empty = primitives.isnan(ordered[:, :1])
        warn_if_any(lambda: is_empty, ALL_NAN)
        is_usable |= is_empty
    if not is_usable.all():
        raise ValueError("Weights included NaN, inf or were all zero.")
    # Not even q = 0 stops at an element without weight.
    q = as_array(q)
    shares = as_array(primitives.where(running == 0, -1, running / total), q.dtype)
    # A bisection of all rows at once.
    index = hnp.zeros((len(ordered), q.size), np.intp)
    for bit in reversed(range((ordered.shape[1] - 1).bit_length())):
        further = index + (1 << bit)
        index = primitives.where(_pick(shares, further - 1) < q, further, index)
    return _pick(ordered, index)


def _fractions(given: NumPyArray, whole: int) -> NumPyArray:
    """Return `q` as fractions, given what stands for all elements: 1 or 100."""
    if not is_numeric(given.dtype):
        raise StaysInNumPy
    if not ((given >= 0) & (given <= whole)).all():
        name = "Quantiles" if whole == 1 else "Percentiles"
        raise ValueError(f"{name} must be in the range [0, {whole}]")
    if given.ndim > 2:
        raise ValueError(f"q must be a scalar or 1d, not of shape {given.shape}")
    fractions = np.asarray(given / whole)
    return fractions.astype(summing_type(fractions.dtype), copy=False)


@functools.cache
def _result_type(theirs: Callable[..., Any], dtype: DType, kind: type, method: str) -> DType:
    """NumPy knows best: its rule depends on how `q` was written, and on its version."""
    result: DType = theirs(np.zeros(1, dtype), kind(1), method=method).dtype
    return result


def _quantile(
    theirs: Callable[..., Any],
    a: ArrayLike,
    q: ArrayLike,
    axis: Axes,
    out: Any,
    method: str,
    keepdims: bool,
    weights: ArrayLike,
    *,
    skips_nan: bool = False,
) -> Result:
    """`theirs` is NumPy's `quantile` or `percentile`."""
    source = as_any_array(a)
    x = as_array(source)
    given = np.asarray(to_host(q))
    fractions = _fractions(given, 100 if theirs is np.percentile else 1)
    kind: Any = type(q) if type(q) in (int, float) else given.dtype.type
    dtype = element_type(_result_type(theirs, x.dtype, kind, method))
    axes = listed_axes(x, axis)
    if weights is not None:
        if method != "inverted_cdf":
            raise ValueError(f"Only method 'inverted_cdf' supports weights. Got: {method}.")
        weights = primitives.broadcast_to(aligned_weights(weights, x, axis), x.shape)
    if skips_nan and x.size == 0:
        return hnp.mean(source, axes, out=out, keepdims=keepdims)
    if any(x.shape[i] == 0 for i in axes):
        raise IndexError(f"no elements have no quantile: shape {x.shape} is empty along the axis")
    shape = (*fractions.shape, *reduced_shape(x, axes, is_set(keepdims)))
    if 0 in shape:
        return finish(hnp.empty(shape, dtype), source, out)

    rows, skips_nan = _groups(x, axes), skips_nan and can_hold_nan(x)
    row_of_q = fractions.reshape(1, -1) if fractions.ndim else fractions[()]
    if weights is None:
        result, last = _estimate(rows, row_of_q, method, dtype, skips_nan=skips_nan)
    else:
        order = primitives.argsort(rows)
        ordered, weights = _pick(rows, order), _pick(_groups(weights, axes), order)
        result, last = _weighted(ordered, weights, row_of_q, skips_nan=skips_nan), ordered[:, -1:]
    if not skips_nan:
        result = _with_nan_spread(result, last)
    # A view would keep all the sorted elements alive.
    result = convert(result.T, dtype, order="C", copy=True).reshape(shape)
    if out is None or skips_nan:
        return finish(result, source, out)
    # Unlike the other reductions, these fill `out` as a ufunc does.
    return deliver(hnp.broadcast_to(result, np.shape(out)), out)


@implements(np.median)
def median(
    a: ArrayLike,
    axis: Axes = None,
    out: Any = None,
    overwrite_input: bool = False,
    keepdims: bool = False,
) -> Result:
    return _median(a, axis, out, keepdims, skips_nan=False)


@implements(np.nanmedian)
def nanmedian(
    a: ArrayLike,
    axis: Axes = None,
    out: Any = None,
    overwrite_input: bool = False,
    keepdims: bool = NO_VALUE,
) -> Result:
    return _median(a, axis, out, keepdims, skips_nan=True)


@implements(np.quantile)
def quantile(
    a: ArrayLike,
    q: ArrayLike,
    axis: Axes = None,
    out: Any = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: ArrayLike = None,
) -> Result:
    return _quantile(np.quantile, a, q, axis, out, method, keepdims, weights)


@implements(np.percentile)
def percentile(
    a: ArrayLike,
    q: ArrayLike,
    axis: Axes = None,
    out: Any = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: ArrayLike = None,
) -> Result:
    return _quantile(np.percentile, a, q, axis, out, method, keepdims, weights)


@implements(np.nanquantile)
def nanquantile(
    a: ArrayLike,
    q: ArrayLike,
    axis: Axes = None,
    out: Any = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = NO_VALUE,
    *,
    weights: ArrayLike = None,
) -> Result:
    return _quantile(np.quantile, a, q, axis, out, method, keepdims, weights, skips_nan=True)


@implements(np.nanpercentile)
def nanpercentile(
    a: ArrayLike,
    q: ArrayLike,
    axis: Axes = None,
    out: Any = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = NO_VALUE,
    *,
    weights: ArrayLike = None,
) -> Result:
    return _quantile(np.percentile, a, q, axis, out, method, keepdims, weights, skips_nan=True)
