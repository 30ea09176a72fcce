"""Means and variances. The functions that skip NaN are the others with one more mask."""

import math
from typing import Any

import numpy as np

import hetra.numpy as hnp
from hetra import _core
from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base import native
from hetra.numpy._base.arguments import as_any_array, as_array
from hetra.numpy._base.dispatch import implements
from hetra.numpy._base.primitives import primitives
from hetra.numpy._base.types import element_type
from hetra.numpy._base.typing import NO_VALUE, ArrayLike, Axes, DType, DTypeLike, Result
from hetra.numpy._statistics.reducing import (
    NO_FREEDOM,
    aligned_weights,
    can_hold_nan,
    finish,
    fractional_type,
    is_set,
    listed_axes,
    mask_of,
    reduced_axes,
    summing_type,
    warn_if_any,
    warn_unless_positive,
)
from hetra.numpy._ufuncs.folds import fold

__all__ = ["average", "mean", "nanmean", "nanstd", "nanvar", "std", "var"]

_EMPTY = "Mean of empty slice"


class _Sample:
    """The elements that take part in a statistic, and how they are grouped."""

    def __init__(self, a: ArrayLike, axis: Axes, where: Any, *, skips_nan: bool = False) -> None:
        self.source = as_any_array(a)
        self.x = x = as_array(self.source)
        self.skips_nan = skips_nan and can_hold_nan(x)
        is_lone = self.skips_nan and x.ndim == 0 and axis in (0, -1)
        self.axes = () if is_lone else reduced_axes(x, axis)
        self.length = math.prod([x.shape[i] for i in self.axes])
        self.mask = mask_of(where)
        self.skips_only_nan = self.skips_nan and self.mask is True
        if self.mask is not True:
            self.mask = primitives.broadcast_to(self.mask, x.shape)
        if self.skips_nan:
            is_number = primitives.equal(x, x)
            self.mask = is_number if self.mask is True else as_array(self.mask & is_number)

    def requested_type(self, dtype: DTypeLike, out: Any) -> DType | None:
        """Return the type to compute in, if the caller's `dtype` or a wider `out` chooses one."""
        if dtype is None and out is None:
            return None
        for name, given in (("dtype", dtype), ("out", getattr(out, "dtype", None))):
            if self.skips_nan and given is not None and element_type(given).kind not in "fc":
                raise TypeError(f"If a is inexact, then {name} must be inexact")
        if dtype is not None:
            return element_type(dtype)
        is_wider = self.x.dtype.kind == "f" and getattr(out, "dtype", None) == np.float64
        return element_type(out.dtype) if is_wider else None

    def count(self, keepdims: bool) -> Any:
        """Return the size of each group: an int if the shape tells it, and otherwise an array."""
        if self.mask is True or self.length == 0:
            return self.length
        return primitives.count_nonzero(self.mask, axis=self.axes, keepdims=keepdims)

    def total(self, values: ndarray, dtype: DType, keepdims: bool) -> ndarray:
        """Return each group's sum of `values`, which has one for each element."""
        if values is self.x and self.skips_only_nan:
            return primitives.nansum(  # type: ignore[no-any-return]
                values, axis=self.axes, dtype=summing_type(dtype), keepdims=keepdims
            )
        return fold(hnp.add, values, self.axes, summing_type(dtype), keepdims, where=self.mask)


def _quotient(total: ndarray, divisor: Any, dtype: DType) -> ndarray:
    """Divide as arrays do: NumPy's scalars would warn of a division by zero."""
    return as_array(primitives.divide(total, divisor), dtype)


def _mean(sample: _Sample, dtype: DTypeLike, out: Any, keepdims: bool) -> Result:
    x, wanted, keepdims = sample.x, sample.requested_type(dtype, out), is_set(keepdims)
    count = sample.count(keepdims)
    if wanted is None and sample.mask is True:
        result = native.adopted(_core.mean(x, sample.axes, keepdims, None), None)
    else:
        wanted = wanted or fractional_type(x)
        result = _quotient(sample.total(x, wanted, keepdims), count, wanted)
    if sample.skips_nan and type(count) is ndarray:
        # A test of the result too has it computed in the same pass as the counts.
        warn_if_any(lambda: (count == 0) & primitives.isnan(result), _EMPTY)
    else:
        warn_unless_positive(count, _EMPTY)
    return finish(result, sample.source, out)


def _squared_deviations(sample: _Sample, dtype: DType | None, centre: Any) -> tuple[ndarray, DType]:
    """Return each element's squared distance from its group's mean, and the variance's type."""
    x, natural = sample.x, fractional_type(sample.x)
    if centre is NO_VALUE:
        working = summing_type(dtype or natural)
        centre = _quotient(sample.total(x, working, True), sample.count(True), working)
    elif type(centre) not in (int, float, complex):
        centre = as_array(centre)
        natural = natural if sample.skips_nan else np.promote_types(natural, centre.dtype)
    deviations = as_array(as_array(x, summing_type(natural)) - centre)
    squares = primitives.square(deviations.real)
    if deviations.dtype.kind == "c":
        squares += primitives.square(deviations.imag)
    return squares, dtype or np.finfo(natural).dtype


def _spread(
    sample: _Sample,
    dtype: DTypeLike,
    out: Any,
    ddof: float,
    keepdims: bool,
    centre: Any,
    correction: float,
    *,
    takes_root: bool,
) -> Result:
    if correction is not NO_VALUE:
        if ddof != 0:
            raise ValueError("ddof and correction can't be provided simultaneously.")
        ddof = correction
    x, wanted, keepdims = sample.x, sample.requested_type(dtype, out), is_set(keepdims)
    centre = NO_VALUE if centre is None else centre
    freedom = sample.count(keepdims) - float(ddof)
    if wanted is None and centre is NO_VALUE and sample.mask is True and freedom > 0:
        options = sample.axes, keepdims, None, float(ddof)
        if x.dtype.kind == "c":
            variance = _core.var(x.real, *options) + _core.var(x.imag, *options)
            plain = primitives.sqrt(variance) if takes_root else variance
        else:
            plain = (_core.std if takes_root else _core.var)(x, *options)
        return finish(native.adopted(plain, None), sample.source, out)

    warn_unless_positive(freedom, NO_FREEDOM + "." * sample.skips_nan)
    freedom = as_array(freedom)
    divisor = primitives.where(as_array(freedom > 0), freedom, math.nan if sample.skips_nan else 0)
    squares, wanted = _squared_deviations(sample, wanted, centre)
    result = _quotient(sample.total(squares, wanted, keepdims), divisor, summing_type(wanted))
    if takes_root:
        result = primitives.sqrt(as_array(result, fractional_type(result)))
    return finish(as_array(result, wanted), sample.source, out)


@implements(np.mean)
def mean(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: Any = None,
    keepdims: bool = NO_VALUE,
    *,
    where: Any = NO_VALUE,
) -> Result:
    return _mean(_Sample(a, axis, where), dtype, out, keepdims)


@implements(np.nanmean)
def nanmean(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: Any = None,
    keepdims: bool = NO_VALUE,
    *,
    where: Any = NO_VALUE,
) -> Result:
    return _mean(_Sample(a, axis, where, skips_nan=True), dtype, out, keepdims)


@implements(np.var)
def var(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: Any = None,
    ddof: float = 0,
    keepdims: bool = NO_VALUE,
    *,
    where: Any = NO_VALUE,
    mean: ArrayLike = NO_VALUE,
    correction: float = NO_VALUE,
) -> Result:
    sample = _Sample(a, axis, where)
    return _spread(sample, dtype, out, ddof, keepdims, mean, correction, takes_root=False)


@implements(np.std)
def std(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: Any = None,
    ddof: float = 0,
    keepdims: bool = NO_VALUE,
    *,
    where: Any = NO_VALUE,
    mean: ArrayLike = NO_VALUE,
    correction: float = NO_VALUE,
) -> Result:
    sample = _Sample(a, axis, where)
    return _spread(sample, dtype, out, ddof, keepdims, mean, correction, takes_root=True)


@implements(np.nanvar)
def nanvar(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: Any = None,
    ddof: float = 0,
    keepdims: bool = NO_VALUE,
    *,
    where: Any = NO_VALUE,
    mean: ArrayLike = NO_VALUE,
    correction: float = NO_VALUE,
) -> Result:
    sample = _Sample(a, axis, where, skips_nan=True)
    return _spread(sample, dtype, out, ddof, keepdims, mean, correction, takes_root=False)


@implements(np.nanstd)
def nanstd(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: Any = None,
    ddof: float = 0,
    keepdims: bool = NO_VALUE,
    *,
    where: Any = NO_VALUE,
    mean: ArrayLike = NO_VALUE,
    correction: float = NO_VALUE,
) -> Result:
    sample = _Sample(a, axis, where, skips_nan=True)
    return _spread(sample, dtype, out, ddof, keepdims, mean, correction, takes_root=True)


@implements(np.average)
def average(
    a: ArrayLike,
    axis: Axes = None,
    weights: ArrayLike = None,
    returned: bool = False,
    *,
    keepdims: bool = NO_VALUE,
) -> Result:
    source = as_any_array(a)
    x, keepdims = as_array(source), is_set(keepdims)
    axes = listed_axes(x, axis)
    if weights is None:
        result = as_array(mean(x, axes, keepdims=keepdims))
        total = as_array(math.prod(x.shape[i] for i in axes), result.dtype) if returned else None
    else:
        weights = as_any_array(weights)
        source = weights if type(source) is ndarray else source
        aligned = aligned_weights(weights, x, axis)
        dtype = element_type(np.promote_types(fractional_type(x), aligned.dtype))
        working = summing_type(dtype)
        total = fold(hnp.add, aligned, axes, working, keepdims)
        if not total.all():
            raise ZeroDivisionError("Weights sum to zero, can't be normalized")
        weighted = primitives.multiply(x, as_array(aligned, working))
        result = _quotient(fold(hnp.add, weighted, axes, working, keepdims), total, dtype)
    if not returned:
        return finish(result, source, None)
    total = primitives.broadcast_to(total, result.shape).astype(result.dtype, order="C")
    return finish(result, source, None), finish(total, source, None)
