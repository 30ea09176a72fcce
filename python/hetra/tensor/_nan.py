"""Reductions and scans that leave NaN out, with NumPy's names and keywords.

Where nothing else is left, a sum is 0, a product 1, and the others NaN.
"""

from hetra import _core
from hetra._core import usm_ndarray
from hetra.tensor._creation import asarray
from hetra.tensor._extras import Fractions, Method, along_one_axis, quantiles
from hetra.tensor._typing import Axes, DTypeLike

__all__ = [
    "nanargmax",
    "nanargmin",
    "nancumprod",
    "nancumsum",
    "nanmax",
    "nanmean",
    "nanmedian",
    "nanmin",
    "nanprod",
    "nanquantile",
    "nanstd",
    "nansum",
    "nanvar",
]


def _as(x: usm_ndarray, dtype: DTypeLike) -> usm_ndarray:
    return x if dtype is None else asarray(x, dtype=dtype)


def nansum(
    x: usm_ndarray, /, axis: Axes = None, *, dtype: DTypeLike = None, keepdims: bool = False
) -> usm_ndarray:
    """Return the sum of the elements that are not NaN."""
    return _core.nansum(x, axis, keepdims, None, dtype)


def nanprod(
    x: usm_ndarray, /, axis: Axes = None, *, dtype: DTypeLike = None, keepdims: bool = False
) -> usm_ndarray:
    """Return the product of the elements that are not NaN."""
    return _core.nanprod(x, axis, keepdims, None, dtype)


def nanmin(x: usm_ndarray, /, axis: Axes = None, *, keepdims: bool = False) -> usm_ndarray:
    """Return the least element that is not NaN."""
    return _core.nanmin(x, axis, keepdims, None)


def nanmax(x: usm_ndarray, /, axis: Axes = None, *, keepdims: bool = False) -> usm_ndarray:
    """Return the greatest element that is not NaN."""
    return _core.nanmax(x, axis, keepdims, None)


def nanargmin(x: usm_ndarray, /, axis: Axes = None, *, keepdims: bool = False) -> usm_ndarray:
    """Return the position of `nanmin`. It waits, and raises ValueError where all is NaN."""
    return _core.nanargmin(x, axis, keepdims, None)


def nanargmax(x: usm_ndarray, /, axis: Axes = None, *, keepdims: bool = False) -> usm_ndarray:
    """Return the position of `nanmax`. It waits, and raises ValueError where all is NaN."""
    return _core.nanargmax(x, axis, keepdims, None)


def nanmean(
    x: usm_ndarray, /, axis: Axes = None, *, dtype: DTypeLike = None, keepdims: bool = False
) -> usm_ndarray:
    """Return the mean of the elements that are not NaN."""
    return _core.nanmean(_as(x, dtype), axis, keepdims, None)


def nanvar(
    x: usm_ndarray,
    /,
    axis: Axes = None,
    *,
    dtype: DTypeLike = None,
    ddof: float = 0,
    keepdims: bool = False,
) -> usm_ndarray:
    """Return the variance of the n elements that are not NaN, dividing by `n - ddof`."""
    return _core.nanvar(_as(x, dtype), axis, keepdims, None, ddof)


def nanstd(
    x: usm_ndarray,
    /,
    axis: Axes = None,
    *,
    dtype: DTypeLike = None,
    ddof: float = 0,
    keepdims: bool = False,
) -> usm_ndarray:
    """Return the square root of `nanvar`."""
    return _core.nanstd(_as(x, dtype), axis, keepdims, None, ddof)


def nancumsum(
    x: usm_ndarray, /, axis: int | None = None, *, dtype: DTypeLike = None
) -> usm_ndarray:
    """Return `cumsum`, with NaN counted as 0."""
    return _core.nancumsum(along_one_axis(x, axis), axis, dtype, False, None)


def nancumprod(
    x: usm_ndarray, /, axis: int | None = None, *, dtype: DTypeLike = None
) -> usm_ndarray:
    """Return `cumprod`, with NaN counted as 1."""
    return _core.nancumprod(along_one_axis(x, axis), axis, dtype, False, None)


def nanquantile(
    x: usm_ndarray,
    /,
    q: Fractions,
    axis: Axes = None,
    *,
    method: Method = "linear",
    keepdims: bool = False,
) -> usm_ndarray:
    """Return the `quantile` of the elements that are not NaN."""
    return quantiles(_core.nanquantile, x, q, axis, method, keepdims)


def nanmedian(x: usm_ndarray, /, axis: Axes = None, *, keepdims: bool = False) -> usm_ndarray:
    """Return the median of the elements that are not NaN."""
    return nanquantile(x, 0.5, axis, keepdims=keepdims)
