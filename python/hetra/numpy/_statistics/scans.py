"""Running sums and products."""

from typing import Any

import numpy as np

import hetra.numpy as hnp
from hetra.numpy._base.arguments import as_any_array, as_array
from hetra.numpy._base.dispatch import implements
from hetra.numpy._base.typing import ArrayLike, DTypeLike, Result
from hetra.numpy._statistics.reducing import checked_axis, finish, with_nan_as
from hetra.numpy._ufuncs.folds import fold_type, only_out, scan
from hetra.numpy._ufuncs.ufunc import ufunc

__all__ = ["cumprod", "cumsum", "cumulative_prod", "cumulative_sum", "nancumprod", "nancumsum"]


def _running(
    op: ufunc,
    a: ArrayLike,
    axis: int | None,
    dtype: DTypeLike,
    out: Any,
    include_initial: bool = False,
) -> Result:
    source, target = as_any_array(a), only_out(out)
    x = as_array(source)
    if axis is None or x.ndim == 0:
        x = x.reshape(-1)
    along = 0 if axis is None else checked_axis(axis, x.ndim)
    totals = scan(op, x, along, fold_type(op, x, dtype, target), bool(include_initial))
    return finish(totals, source, target)


def _unflattened(x: ArrayLike, axis: int | None) -> ArrayLike:
    """The Array API's functions take no axis to mean the only one."""
    array = as_any_array(x)
    if axis is None and array.ndim > 1:
        raise ValueError(
            "For arrays which have more than one dimension ``axis`` argument is required."
        )
    return array


@implements(np.cumsum)
def cumsum(
    a: ArrayLike, axis: int | None = None, dtype: DTypeLike = None, out: Any = None
) -> Result:
    return _running(hnp.add, a, axis, dtype, out)


@implements(np.cumprod)
def cumprod(
    a: ArrayLike, axis: int | None = None, dtype: DTypeLike = None, out: Any = None
) -> Result:
    return _running(hnp.multiply, a, axis, dtype, out)


@implements(np.nancumsum)
def nancumsum(
    a: ArrayLike, axis: int | None = None, dtype: DTypeLike = None, out: Any = None
) -> Result:
    return _running(hnp.add, with_nan_as(as_any_array(a), 0), axis, dtype, out)


@implements(np.nancumprod)
def nancumprod(
    a: ArrayLike, axis: int | None = None, dtype: DTypeLike = None, out: Any = None
) -> Result:
    return _running(hnp.multiply, with_nan_as(as_any_array(a), 1), axis, dtype, out)


@implements(np.cumulative_sum)
def cumulative_sum(
    x: ArrayLike,
    /,
    *,
    axis: int | None = None,
    dtype: DTypeLike = None,
    out: Any = None,
    include_initial: bool = False,
) -> Result:
    return _running(hnp.add, _unflattened(x, axis), axis, dtype, out, include_initial)


@implements(np.cumulative_prod)
def cumulative_prod(
    x: ArrayLike,
    /,
    *,
    axis: int | None = None,
    dtype: DTypeLike = None,
    out: Any = None,
    include_initial: bool = False,
) -> Result:
    return _running(hnp.multiply, _unflattened(x, axis), axis, dtype, out, include_initial)
