"""NumPy's functions that the standard lacks, and that SciPy, xarray and Dask call."""

from collections.abc import Callable, Sequence
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from hetra import _core
from hetra._core import usm_ndarray
from hetra.tensor._creation import asarray, zeros
from hetra.tensor._numpy import asnumpy
from hetra.tensor._typing import Axes, DTypeLike, NumPyArray
from hetra.tensor.linalg import cross, diagonal

__all__ = [
    "cross",
    "cumprod",
    "cumsum",
    "diag",
    "einsum",
    "gradient",
    "median",
    "pad",
    "quantile",
    "transpose",
]

Fractions: TypeAlias = float | Sequence[float] | NumPyArray | usm_ndarray
Method: TypeAlias = Literal["linear", "lower", "higher", "nearest", "midpoint"]


def _rank(x: object) -> int:
    """Return the rank, and leave it to the core to refuse what is no array."""
    return x.ndim if isinstance(x, usm_ndarray) else 0


def along_one_axis(x: usm_ndarray, axis: int | None) -> usm_ndarray:
    """Return `x`, flattened if there is no axis."""
    return _core.reshape(x, -1, "C", None) if axis is None else x


def transpose(x: usm_ndarray, /, axes: Sequence[int] | None = None) -> usm_ndarray:
    """Return a view with the axes in this order, or reversed."""
    return _core.permute_dims(x, range(_rank(x))[::-1] if axes is None else axes)


def diag(x: usm_ndarray, /, k: int = 0) -> usm_ndarray:
    """Return a view of diagonal `k` of a matrix, or a matrix with a vector on that diagonal."""
    if _rank(x) > 2:
        raise ValueError(f"diag takes a vector or a matrix, not {x.shape}; use linalg.diagonal")
    if _rank(x) != 1:
        return diagonal(x, offset=k)
    side = len(x) + abs(k)
    matrix = zeros((side, side), dtype=x.dtype, device=x.device, usm_type=x.usm_type)
    diagonal(matrix, offset=k)[...] = x
    return matrix


def cumsum(x: usm_ndarray, /, axis: int | None = None, *, dtype: DTypeLike = None) -> usm_ndarray:
    """Return the running sums along an axis, or of the flattened array."""
    return _core.cumulative_sum(along_one_axis(x, axis), axis, dtype, False, None)


def cumprod(x: usm_ndarray, /, axis: int | None = None, *, dtype: DTypeLike = None) -> usm_ndarray:
    """Return the running products along an axis, or of the flattened array."""
    return _core.cumulative_prod(along_one_axis(x, axis), axis, dtype, False, None)


def quantiles(
    function: Callable[..., usm_ndarray],
    x: usm_ndarray,
    q: Fractions,
    axis: Axes,
    method: Method,
    keepdims: bool,
) -> usm_ndarray:
    """Call one of the core's functions, which take a list, for a `q` of any shape."""
    fractions = asnumpy(q) if isinstance(q, usm_ndarray) else np.asarray(q)
    result = function(x, fractions.ravel().tolist(), axis, False, method)
    shape = result.shape[1:]
    if keepdims:
        reduced = normalize_axis_tuple(range(x.ndim) if axis is None else axis, x.ndim)
        shape = tuple(1 if i in reduced else extent for i, extent in enumerate(x.shape))
    return result.reshape(fractions.shape + shape)


def quantile(
    x: usm_ndarray,
    /,
    q: Fractions,
    axis: Axes = None,
    *,
    method: Method = "linear",
    keepdims: bool = False,
) -> usm_ndarray:
    """Return the values below which the fractions `q` of the elements lie; NaN if one is NaN.

    The axes of `q` come first. `method` says what a value between two elements becomes.
    """
    return quantiles(_core.quantile, x, q, axis, method, keepdims)


def median(x: usm_ndarray, /, axis: Axes = None, *, keepdims: bool = False) -> usm_ndarray:
    """Return the middle element, or the mean of the middle two; NaN if one is NaN."""
    return quantile(x, 0.5, axis, keepdims=keepdims)


def _two_for_each_axis(given: Any, rank: int, name: str) -> list[Any]:
    try:
        return list(np.broadcast_to(np.asarray(given, object), (rank, 2)).flat)
    except ValueError:
        raise ValueError(
            f"{name} must be a number, a pair, or {rank} pairs, not {given!r}"
        ) from None


def pad(
    x: usm_ndarray,
    /,
    pad_width: Any,
    mode: Literal["constant", "edge", "reflect", "symmetric", "wrap"] = "constant",
    *,
    constant_values: Any = False,
) -> usm_ndarray:
    """Return a copy with margins, which `mode` fills as in NumPy.

    `pad_width` and `constant_values` are each a number, a pair for before and after, or such a pair
    for each axis.
    """
    widths = _two_for_each_axis(pad_width, _rank(x), "pad_width")
    values = _two_for_each_axis(constant_values, _rank(x), "constant_values")
    return _core.pad(x, widths, values, mode)


def einsum(
    subscripts: str, /, *operands: usm_ndarray, dtype: DTypeLike = None, optimize: object = True
) -> usm_ndarray:
    """Return the sums of products that subscripts such as "ij,jk->ik" describe.

    Two operands are multiplied at a time, the pair with the smallest product first, whatever
    `optimize` says.
    """
    return _core.einsum(subscripts, operands, dtype)


def gradient(f: usm_ndarray, /, *spacings: Any, axis: Axes = None, edge_order: int = 1) -> Any:
    """Return the derivative along an axis, or a tuple of those along several or all.

    A spacing is a step or a vector of coordinates: one for each axis, or one for all. The ends get
    one-sided differences of `edge_order`, 1 or 2.
    """
    axes = range(_rank(f)) if axis is None else np.atleast_1d(axis).tolist()
    if len(spacings) <= 1:
        spacings = (spacings or (1,)) * len(axes)
    if len(spacings) != len(axes):
        raise TypeError(f"{len(axes)} axes need one spacing or as many, not {len(spacings)}")
    device = getattr(f, "device", None)
    results = tuple(
        _core.gradient(f, along, asarray(spacing, device=device), edge_order)
        for along, spacing in zip(axes, spacings, strict=True)
    )
    return results[0] if len(results) == 1 else results
